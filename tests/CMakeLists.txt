include(cmake/catch2.cmake)
include(cmake/docs.cmake)
include(cmake/program.cmake)
find_package(Threads)
set(data ${CMAKE_CURRENT_SOURCE_DIR}/data)

# graph/, compiled once for all the tests, with its checks of its own invariants.
add_library(checked_graph STATIC ${PROJECT_SOURCE_DIR}/include/stance/compiled.cpp)
stance_own_target(checked_graph)
target_compile_definitions(checked_graph PUBLIC STANCE_COMPILED STANCE_DETAIL_CHECK_INVARIANTS)

function(stance_catch_target target)
  stance_own_target(${target})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_compile_definitions(${target} PRIVATE STANCE_TEST_DATA="${data}/")
  target_link_libraries(${target} PRIVATE stance_catch2)
  if(Threads_FOUND AND NOT EMSCRIPTEN)
    target_link_libraries(${target} PRIVATE Threads::Threads)
  endif()
  add_test(NAME ${target} COMMAND ${target})
endfunction()

# Joined into a few files, as the headers take longer to compile than the tests.
file(GLOB fsm_sources CONFIGURE_DEPENDS fsm/*.cpp)
file(GLOB graph_sources CONFIGURE_DEPENDS graph/*.cpp support/*.cpp inspect/inspect_test.cpp
  inspect/change_log_test.cpp inspect/tick_recorder_test.cpp)
add_executable(unit_tests core/time_test.cpp ${fsm_sources} ${graph_sources})
set_target_properties(unit_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${fsm_sources} PROPERTIES UNITY_GROUP fsm)
set_source_files_properties(${graph_sources} PROPERTIES UNITY_GROUP graph)
stance_catch_target(unit_tests)
target_link_libraries(unit_tests PRIVATE checked_graph)

if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_compile_definitions(unit_tests PRIVATE STANCE_TEST_SANITIZED)  # They lose track of fibers.
endif()

# Apart, because it replaces operator new, as sanitizers do too.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  add_executable(allocation_tests allocation_test.cpp)
  stance_catch_target(allocation_tests)
  target_link_libraries(allocation_tests PRIVATE checked_graph)
endif()

if(NOT EMSCRIPTEN)
  add_library(plugin MODULE shared_library/plugin.cpp)
  stance_own_target(plugin)
  add_executable(shared_library_tests shared_library/host_test.cpp)
  stance_catch_target(shared_library_tests)
  set_target_properties(plugin shared_library_tests PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
  set_target_properties(shared_library_tests PROPERTIES ENABLE_EXPORTS ON)
  target_compile_definitions(shared_library_tests PRIVATE PLUGIN="$<TARGET_FILE:plugin>")
  target_link_libraries(shared_library_tests PRIVATE ${CMAKE_DL_LIBS})
  add_dependencies(shared_library_tests plugin)
endif()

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

include(${PROJECT_SOURCE_DIR}/examples/arena/imgui.cmake)
if(TARGET stance_imgui)
  add_executable(imgui_tests inspect/imgui_test.cpp)
  stance_catch_target(imgui_tests)
  target_link_libraries(imgui_tests PRIVATE stance_imgui)
endif()

option(STANCE_TEST_UNITS_ONLY "Leave out the tests of docs, examples, tools and packaging" OFF)
if(STANCE_TEST_UNITS_ONLY)
  return()
endif()

file(GLOB pages CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/docs/*.md)
list(FILTER pages EXCLUDE REGEX /docs/README.md)  # An index, whose name would clash.
foreach(page IN LISTS pages)
  stance_test_page(${page})
endforeach()

add_subdirectory(packaging)
if(STANCE_BUILD_TOOL)
  add_subdirectory(tools)
endif()
if(STANCE_BUILD_EXAMPLES)
  add_subdirectory(examples)
endif()
