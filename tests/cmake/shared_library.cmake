# A program and a plugin, each with its own copy of the headers.

add_library(plugin MODULE shared_library/plugin.cpp)
stance_own_target(plugin)
add_executable(shared_library_tests shared_library/host_test.cpp)
stance_catch_target(shared_library_tests)
set_target_properties(plugin shared_library_tests PROPERTIES CXX_VISIBILITY_PRESET hidden VISIBILITY_INLINES_HIDDEN ON)
set_target_properties(shared_library_tests PROPERTIES ENABLE_EXPORTS ON)
target_compile_definitions(shared_library_tests PRIVATE PLUGIN="$<TARGET_FILE:plugin>")
target_link_libraries(shared_library_tests PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(shared_library_tests plugin)
