# Provides Catch2::Catch2WithMain, or stance::catch2 for version 2, from the first source that works: an installed copy, GitHub,
# Debian's package, or conda-forge's. None needs root, and downloads stay in the build folder.
# The tests build with Catch2 2.13 and 3.

set(STANCE_CATCH2_GIT https://github.com/catchorg/Catch2.git CACHE STRING "Where to clone Catch2")
set(STANCE_CATCH2_HEADER "" CACHE FILEPATH "Catch2 2.13's catch.hpp, which suits any toolchain")
set(catch2_version 3.6.0)
set(catch2_dir ${CMAKE_BINARY_DIR}/catch2)

function(stance_unpack_debian_catch2)
  file(MAKE_DIRECTORY ${catch2_dir}/lists/partial)
  set(apt apt-get -qq -o Dir::State::Lists=${catch2_dir}/lists -o Dir::Cache=${catch2_dir})
  set(quietly WORKING_DIRECTORY ${catch2_dir} OUTPUT_QUIET ERROR_QUIET TIMEOUT 180)
  execute_process(COMMAND ${apt} update ${quietly})
  execute_process(COMMAND ${apt} download catch2 ${quietly})
  execute_process(COMMAND ${apt} download libcatch2-dev ${quietly})  # Its name from Debian 13 on.
  file(GLOB packages ${catch2_dir}/*.deb)
  foreach(package IN LISTS packages)
    execute_process(COMMAND dpkg-deb --extract ${package} . ${quietly})
  endforeach()
  file(REMOVE_RECURSE ${catch2_dir}/lists)
endfunction()

macro(stance_find_catch2)
  find_package(Catch2 QUIET PATHS ${catch2_dir}/usr ${catch2_dir}/conda)
endmacro()

if(NOT STANCE_CATCH2_HEADER)
  stance_find_catch2()
  if(NOT Catch2_FOUND AND NOT EXISTS ${CMAKE_BINARY_DIR}/_deps/catch2-src/CMakeLists.txt)
    execute_process(COMMAND git ls-remote --exit-code ${STANCE_CATCH2_GIT} v${catch2_version}
      RESULT_VARIABLE unreachable OUTPUT_QUIET ERROR_QUIET TIMEOUT 20)
  endif()
  if(NOT Catch2_FOUND AND NOT unreachable)
    message(STATUS "Catch2: cloning ${STANCE_CATCH2_GIT}")
    include(FetchContent)
    FetchContent_Declare(Catch2
      GIT_REPOSITORY ${STANCE_CATCH2_GIT} GIT_TAG v${catch2_version} GIT_SHALLOW ON)
    set(CMAKE_CXX_STANDARD 20)
    FetchContent_MakeAvailable(Catch2)
    get_target_property(includes Catch2 INTERFACE_INCLUDE_DIRECTORIES)
    set_target_properties(Catch2 PROPERTIES INTERFACE_SYSTEM_INCLUDE_DIRECTORIES "${includes}")
    return()
  endif()
  if(NOT Catch2_FOUND)
    message(STATUS "Catch2: trying Debian's package")
    stance_unpack_debian_catch2()
    stance_find_catch2()
  endif()
  if(NOT Catch2_FOUND)
    message(STATUS "Catch2: trying conda-forge's package")
    find_program(STANCE_CONDA NAMES micromamba mamba conda)
    execute_process(COMMAND ${STANCE_CONDA} create -q -y -p ${catch2_dir}/conda
      --override-channels -c conda-forge catch2=${catch2_version} OUTPUT_QUIET TIMEOUT 300)
    stance_find_catch2()
  endif()
  if(NOT Catch2_FOUND)
    message(FATAL_ERROR "Catch2 is not installed and could not be downloaded. Install version 2.13 "
      "or 3, or configure with -DSTANCE_BUILD_TESTS=OFF.")
  endif()
  if(Catch2_VERSION VERSION_GREATER_EQUAL 3)
    return()
  endif()
  get_target_property(includes Catch2::Catch2 INTERFACE_INCLUDE_DIRECTORIES)
  list(GET includes 0 includes)
  set(STANCE_CATCH2_HEADER ${includes}/catch2/catch.hpp)
endif()

# Version 2 is one header. It is copied, so that a cross compiler sees no other header of the host.
configure_file(${STANCE_CATCH2_HEADER} ${catch2_dir}/include/catch2/catch.hpp COPYONLY)
file(CONFIGURE OUTPUT ${catch2_dir}/main.cpp
  CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
add_library(stance_catch2 STATIC ${catch2_dir}/main.cpp)
target_include_directories(stance_catch2 SYSTEM PUBLIC ${catch2_dir}/include)
target_compile_definitions(stance_catch2 PUBLIC STANCE_TEST_CATCH2_V2)
target_compile_features(stance_catch2 PUBLIC cxx_std_20)
add_library(stance::catch2 ALIAS stance_catch2)
