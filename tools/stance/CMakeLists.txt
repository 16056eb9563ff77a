if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.21...3.31)
  project(stance_tool LANGUAGES CXX)
  include(../cmake/get-package.cmake)
endif()
include(program.cmake)

stance_get_package(nlohmann_json GIT https://github.com/nlohmann/json.git TAG v3.11.3 HEADERS single_include
  DEBIAN nlohmann-json3-dev CONDA nlohmann_json=3.11.3)
stance_get_package(CLI11 GIT https://github.com/CLIUtils/CLI11.git TAG v2.4.2 HEADERS include
  DEBIAN libcli11-dev CONDA cli11=2.4.2)

stance_tool_program(stance_tool stance main.cpp arguments.cpp lsp/server.cpp lsp/stdio.cpp play/session.cpp)
foreach(package nlohmann_json::nlohmann_json CLI11::CLI11)
  target_link_libraries(stance_tool PRIVATE ${package})
  # Their warnings aren't ours, even if the game builds them.
  target_include_directories(stance_tool SYSTEM PRIVATE $<TARGET_PROPERTY:${package},INTERFACE_INCLUDE_DIRECTORIES>)
endforeach()
