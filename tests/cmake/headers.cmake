# The headers under a studio's flags, and the errors that mistakes get.

option(STANCE_TEST_CXX23 "Also compile the headers as C++23" OFF)
foreach(standard 20 23)
  if(standard EQUAL 20 OR STANCE_TEST_CXX23)
    add_executable(studio_build_${standard} packaging/studio_build.cpp)
    stance_own_target(studio_build_${standard})
    stance_without_exceptions(studio_build_${standard})
    target_compile_features(studio_build_${standard} PRIVATE cxx_std_${standard})
    add_test(NAME studio_build_${standard} COMMAND studio_build_${standard})
  endif()
endforeach()

if(NOT MSVC)
  add_test(NAME compile_errors COMMAND ${CMAKE_COMMAND} -DCXX=${CMAKE_CXX_COMPILER} -DCXX_ID=${CMAKE_CXX_COMPILER_ID}
    -DSYSROOT=${CMAKE_OSX_SYSROOT} -DINCLUDE=${PROJECT_SOURCE_DIR}/include -P ${CMAKE_CURRENT_SOURCE_DIR}/packaging/mistakes.cmake)
endif()
