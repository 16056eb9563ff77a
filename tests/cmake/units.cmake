# The unit tests.

# Joined into a few files, as the headers take longer to compile than the tests.
file(GLOB fsm_sources CONFIGURE_DEPENDS fsm/*.cpp)
file(GLOB graph_sources CONFIGURE_DEPENDS graph/*.cpp support/*.cpp inspect/inspect_test.cpp
  inspect/change_log_test.cpp inspect/tick_recorder_test.cpp inspect/trace_test.cpp)
add_executable(unit_tests core/time_test.cpp ${fsm_sources} ${graph_sources})
set_target_properties(unit_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${fsm_sources} PROPERTIES UNITY_GROUP fsm)
set_source_files_properties(${graph_sources} PROPERTIES UNITY_GROUP graph)
stance_catch_target(unit_tests "~[model]")
add_test(NAME model_test COMMAND unit_tests "[model]")  # As long as the rest, so it runs beside them.
target_link_libraries(unit_tests PRIVATE stance::compiled)

if(CMAKE_CXX_FLAGS MATCHES -fsanitize)
  target_compile_definitions(unit_tests PRIVATE STANCE_TEST_SANITIZED)  # They lose track of fibers.
endif()

# Apart, because it replaces operator new, as sanitizers do too.
if(NOT CMAKE_CXX_FLAGS MATCHES -fsanitize)
  add_executable(allocation_tests allocation_test.cpp)
  stance_catch_target(allocation_tests)
  target_link_libraries(allocation_tests PRIVATE stance::compiled)
endif()

include(${PROJECT_SOURCE_DIR}/examples/arena/imgui.cmake)
if(TARGET stance_imgui)
  add_executable(imgui_tests inspect/imgui_test.cpp)
  stance_catch_target(imgui_tests)
  target_link_libraries(imgui_tests PRIVATE stance::compiled stance_imgui)
endif()
