stance_test_program(quick_start quick_start OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/../docs_README/1.expected)
add_test(NAME quick_start_is_the_readme_snippet COMMAND ${CMAKE_COMMAND} -E compare_files --ignore-eol
  ${PROJECT_SOURCE_DIR}/examples/quick_start.cpp ${CMAKE_CURRENT_BINARY_DIR}/../docs_README/1.cpp)
stance_test_program(nested_machine nested_machine OUTPUT ${data}/nested_machine.expected)
stance_test_program(hero hero OUTPUT ${data}/hero.expected)
stance_test_program(hero_bad_script hero ARGS hero_bad.txt IN ${data} EXIT 1
  OUTPUT ${data}/hero_bad.expected)
stance_test_program(hero_missing_script hero ARGS nowhere.txt EXIT 1 MATCH "nowhere.txt: can't be read")
stance_test_program(guards guards OUTPUT ${data}/guards.expected)
stance_test_program(guards_bad_file guards ARGS faults.fsm IN ${data} EXIT 1 MATCH "faults.fsm:2:13: ")
stance_test_program(rollback_duel rollback_duel MATCH "[1-9] rollbacks.*Both sides agree")
if(TARGET entt_saves)
  stance_test_program(entt_saves entt_saves MATCH "tick 40: the 1.0 s fuse ends\ntick 70: the 1.5 s")
endif()

add_executable(arena_tests arena_test.cpp)
stance_catch_target(arena_tests)
target_include_directories(arena_tests PRIVATE ${PROJECT_SOURCE_DIR}/examples)
target_link_libraries(arena_tests PRIVATE checked_graph)
