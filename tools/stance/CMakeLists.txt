# Part of Stance's own build, or a project by itself when a game needs stance::tool.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.21...3.31)
  project(stance_tool LANGUAGES CXX)
  include(../cmake/get-package.cmake)
endif()

stance_get_package(nlohmann_json GIT https://github.com/nlohmann/json.git TAG v3.11.3
  DEBIAN nlohmann-json3-dev CONDA nlohmann_json=3.11.3)
stance_get_package(CLI11 GIT https://github.com/CLIUtils/CLI11.git TAG v2.4.2
  DEBIAN libcli11-dev CONDA cli11=2.4.2)

add_executable(stance_tool main.cpp arguments.cpp lsp/server.cpp lsp/stdio.cpp play/session.cpp)
if(COMMAND stance_own_target)
  stance_own_target(stance_tool)
else()
  target_compile_features(stance_tool PRIVATE cxx_std_20)
  target_include_directories(stance_tool PRIVATE ${STANCE_INCLUDE_DIR})
  target_compile_options(stance_tool PRIVATE "$<$<BOOL:${MSVC}>:/utf-8;/bigobj>")
endif()
foreach(package nlohmann_json::nlohmann_json CLI11::CLI11)  # Headers, whose warnings aren't ours.
  target_include_directories(stance_tool SYSTEM PRIVATE $<TARGET_PROPERTY:${package},INTERFACE_INCLUDE_DIRECTORIES>)
endforeach()
# The generator expression keeps a multi-config generator from adding a folder such as Release.
set_target_properties(stance_tool PROPERTIES OUTPUT_NAME stance
  RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
if(MINGW)
  target_link_options(stance_tool PRIVATE -municode)
endif()
