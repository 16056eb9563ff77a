cmake_minimum_required(VERSION 3.21...3.31)

file(STRINGS include/stance/core/config.hpp stance_version REGEX "define STANCE_VERSION_")
string(REGEX MATCHALL "[0-9]+" stance_version "${stance_version}")
list(JOIN stance_version . stance_version)
project(stance VERSION ${stance_version} LANGUAGES CXX
        DESCRIPTION "State machines for games")

option(STANCE_BUILD_TESTS "Build Stance's tests" ${PROJECT_IS_TOP_LEVEL})
option(STANCE_BUILD_EXAMPLES "Build Stance's examples" ${PROJECT_IS_TOP_LEVEL})
option(STANCE_BUILD_TOOL "Build the stance command, for designers" ${PROJECT_IS_TOP_LEVEL})
option(STANCE_INSTALL "Install Stance, as an engine that embeds and exports it must" ${PROJECT_IS_TOP_LEVEL})

add_library(stance INTERFACE)
add_library(stance::stance ALIAS stance)
target_compile_features(stance INTERFACE cxx_std_20)
target_include_directories(stance INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)

include(tools/cmake/stance-compiled.cmake)
stance_add_compiled_library(${PROJECT_SOURCE_DIR}/include/stance/compiled.cpp)

# For Stance's own programs. None of it reaches a consumer.
function(stance_own_target target)
  target_link_libraries(${target} PRIVATE stance::stance)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF)
  if(MSVC)
    target_compile_options(${target} PRIVATE /W4 /utf-8 /bigobj $<$<CONFIG:Debug>:/JMC>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  else()
    target_compile_options(${target} PRIVATE
      -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wold-style-cast)
  endif()
endfunction()

function(stance_without_exceptions target)
  if(NOT MSVC)
    target_compile_options(${target} PRIVATE -fno-exceptions -fno-rtti)
  endif()
endfunction()

if(STANCE_BUILD_TOOL OR STANCE_BUILD_TESTS)
  include(tools/cmake/get-package.cmake)
endif()
include(tools/cmake/stance-embed.cmake)
include(tools/cmake/stance-tool.cmake)
if(STANCE_BUILD_TOOL)
  add_subdirectory(tools/stance)
endif()
if(STANCE_BUILD_TOOL AND NOT CMAKE_CROSSCOMPILING)
  add_executable(stance::tool ALIAS stance_tool)
endif()
stance_add_programs(${PROJECT_SOURCE_DIR}/include)
if(STANCE_BUILD_TESTS)  # First, so that the examples compile beside the unit tests, which take longest.
  enable_testing()
  add_subdirectory(tests)
endif()
if(STANCE_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()

if(STANCE_INSTALL)
  include(GNUInstallDirs)
  include(CMakePackageConfigHelpers)
  set(package_dir ${CMAKE_INSTALL_DATADIR}/cmake/stance)
  write_basic_package_version_file(stance-config-version.cmake
    COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
  configure_package_config_file(tools/cmake/stance-config.cmake.in stance-config.cmake
    INSTALL_DESTINATION ${package_dir} PATH_VARS CMAKE_INSTALL_INCLUDEDIR CMAKE_INSTALL_DATADIR CMAKE_INSTALL_BINDIR)
  install(TARGETS stance EXPORT stance INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(EXPORT stance NAMESPACE stance:: FILE stance-targets.cmake DESTINATION ${package_dir})
  install(FILES ${PROJECT_BINARY_DIR}/stance-config.cmake ${PROJECT_BINARY_DIR}/stance-config-version.cmake
    tools/cmake/stance-compiled.cmake DESTINATION ${package_dir})
  install(DIRECTORY include/ DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  install(DIRECTORY tools/debuggers tools/stance DESTINATION ${CMAKE_INSTALL_DATADIR}/stance PATTERN __pycache__ EXCLUDE)
  install(FILES tools/cmake/stance-embed.cmake tools/cmake/stance-tool.cmake tools/cmake/get-package.cmake
    DESTINATION ${CMAKE_INSTALL_DATADIR}/stance/cmake)
  if(STANCE_BUILD_TOOL)
    install(TARGETS stance_tool OPTIONAL)  # The headers install without a build.
    install(CODE [[
      if(NOT EXISTS "$<TARGET_FILE:stance_tool>")
        message(WARNING "The stance command is not installed, as it has not been built. To have it, run "
          "cmake --build and install again. Without it, a game that uses stance::tool builds its own.")
      endif()]])
  endif()
  install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DOCDIR})
endif()
