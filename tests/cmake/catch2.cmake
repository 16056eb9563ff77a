# Provides stance_catch2, which has a main. The tests build with Catch2 2.13 and 3.
stance_get_package(Catch2 GIT https://github.com/catchorg/Catch2.git TAG v3.6.0
  DEBIAN catch2 libcatch2-dev CONDA catch2=3.6.0)

get_target_property(catch2_type Catch2::Catch2 TYPE)
if(catch2_type STREQUAL INTERFACE_LIBRARY)  # Version 2 is one header.
  file(CONFIGURE OUTPUT catch2_main.cpp CONTENT "#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>\n")
  add_library(stance_catch2 STATIC ${CMAKE_CURRENT_BINARY_DIR}/catch2_main.cpp)
  target_link_libraries(stance_catch2 PUBLIC Catch2::Catch2)
  target_compile_definitions(stance_catch2 PUBLIC STANCE_TEST_CATCH2_V2)
  target_compile_features(stance_catch2 PUBLIC cxx_std_20)
else()
  add_library(stance_catch2 INTERFACE)
  target_link_libraries(stance_catch2 INTERFACE Catch2::Catch2WithMain)
  target_include_directories(stance_catch2 SYSTEM INTERFACE $<TARGET_PROPERTY:Catch2::Catch2,INTERFACE_INCLUDE_DIRECTORIES>)
endif()
