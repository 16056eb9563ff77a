function(stance_test_tool name)
  stance_test_program(tool_${name} stance_tool IN ${data} ${ARGN})
endfunction()

stance_test_tool(version ARGS --version MATCH "^stance ${PROJECT_VERSION}\n$")
stance_test_tool(help ARGS run --help MATCH "--seed.*expect")
stance_test_tool(no_file ARGS check EXIT 2 MATCH "FILE is required")
stance_test_tool(bad_option ARGS check frozen_1.fsm --rate 5 EXIT 2 MATCH "not expected.*--rate")
stance_test_tool(bad_rate ARGS run frozen_1.fsm --rate=fast EXIT 2 MATCH "--rate")
stance_test_tool(check ARGS check quirks.fsm frozen_1.fsm
  MATCH "quirks.fsm: ok, 4 states and 6 rules. it needs [0-9]+ bytes for each agent\nfrozen_1.fsm: ok, 6 states and 7 rules")
stance_test_tool(check_size ARGS check frozen_1_1.fsm MATCH "13 rules. it needs 148 bytes for each agent\n")
stance_test_tool(check_variant ARGS check ${PROJECT_SOURCE_DIR}/examples/arena/boss_duelist.fsm --names boss.names
  --strict MATCH "ok, 11 states")
stance_test_tool(check_actions ARGS check frozen_1_1.fsm --names boss.names EXIT 1 MATCH "binds no action named 'Count'")
stance_test_tool(run_boss ARGS run ${PROJECT_SOURCE_DIR}/examples/arena/boss.fsm --names boss.names
  INPUT ${data}/run_boss.txt OUTPUT ${data}/run_boss.expected)
stance_test_tool(check_faults ARGS check faults.fsm . frozen_1.fsm EXIT 1
  OUTPUT ${data}/faults.expected)
stance_test_tool(check_missing ARGS check nowhere.fsm EXIT 1 MATCH "no such file. looked for .*data.nowhere.fsm")
stance_test_tool(check_warning ARGS check dead_rule.fsm MATCH "3:1: warning: .*: ok")
stance_test_tool(check_strict ARGS check dead_rule.fsm --strict EXIT 1 MATCH "3:1: warning")
stance_test_tool(check_unknown_guards ARGS check fallback.fsm MATCH "never fire, unless a guard refuses")
stance_test_tool(check_guards ARGS check fallback.fsm --names guarded.names --strict MATCH "^fallback.fsm: ok")
stance_test_tool(check_names ARGS check quirks.fsm --names quirks.names EXIT 1
  MATCH "^quirks.fsm:9:1: error: the game binds no trigger or event named 'LoseTarget'. did you mean 'LostTarget'.\n[^:]*$")
stance_test_tool(check_bad_names ARGS check quirks.fsm --names quirks.fsm EXIT 1 MATCH "expected one name")
stance_test_tool(run ARGS run frozen_1.fsm INPUT ${data}/run.txt EXIT 1 OUTPUT ${data}/run.expected)
stance_test_tool(run_debug ARGS run ${PROJECT_SOURCE_DIR}/examples/arena/boss.fsm --seed 4
  INPUT ${data}/run_debug.txt EXIT 1 OUTPUT ${data}/run_debug.expected)
stance_test_tool(run_expect ARGS run slam.fsm INPUT ${data}/run_expect.txt EXIT 1 OUTPUT ${data}/run_expect.expected)

stance_test_tool(run_setup ARGS run setup.fsm INPUT ${data}/run_setup.txt EXIT 1 OUTPUT ${data}/run_setup.expected)
stance_test_tool(run_player ARGS run ${PROJECT_SOURCE_DIR}/examples/player/player.fsm --names player.names
  INPUT ${data}/run_player.txt EXIT 1 OUTPUT ${data}/run_player.expected)

# Each case is a graph file, with a script in its "#> " lines. A whole game's is also played
# at other frame rates.
file(GLOB_RECURSE cases CONFIGURE_DEPENDS ${data}/cases/*.fsm)
list(FILTER cases EXCLUDE REGEX "[.]inc[.]fsm$")  # Those are only included or extended.
foreach(case IN LISTS cases)
  get_filename_component(name ${case} NAME_WE)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${case})
  file(STRINGS ${case} script REGEX "^#>")
  list(TRANSFORM script REPLACE "^#> ?" "")
  list(JOIN script "\n" script)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/${name}.script "${script}\n")
  stance_test_tool(case_${name} ARGS run ${case} INPUT ${CMAKE_CURRENT_BINARY_DIR}/${name}.script)
  if(case MATCHES /games/)
    foreach(rate 24 144)
      stance_test_tool(case_${name}_at_${rate}_hz ARGS run ${case} --rate ${rate} INPUT ${CMAKE_CURRENT_BINARY_DIR}/${name}.script)
    endforeach()
  endif()
endforeach()
stance_test_tool(check_included ARGS check --strict cases/moves.inc.fsm MATCH "ok, 2 templates and no states")
file(GLOB games ${data}/cases/games/*.fsm)
stance_test_tool(games_have_no_lint ARGS check --strict ${games} MATCH ": ok")

stance_test_tool(run_bad_seed ARGS run frozen_1.fsm --seed -1 EXIT 2 MATCH "--seed")
stance_test_tool(lint_traps ARGS check lint/traps.fsm OUTPUT ${data}/lint/traps.expected)
stance_test_tool(lint_strict ARGS check --strict lint/traps.fsm EXIT 1 MATCH "not-final")
file(GLOB example_graphs ${PROJECT_SOURCE_DIR}/examples/*/*.fsm)
stance_test_tool(lint_cries_no_wolf ARGS check --strict lint/look_alikes.fsm ${example_graphs} MATCH ": ok")
stance_test_tool(run_bad_start ARGS run frozen_1.fsm --start Daed EXIT 1 MATCH "did you mean 'Dead'")
stance_test_tool(graph ARGS graph frozen_1.fsm MATCH "^flowchart LR\n.*subgraph")
stance_test_tool(graph_dot ARGS graph frozen_1.fsm --format dot MATCH "^digraph .*subgraph cluster")
stance_test_tool(graph_faults ARGS graph faults.fsm EXIT 1 MATCH "faults.fsm:2:13")

find_package(Python3 QUIET)
if(Python3_FOUND AND NOT CMAKE_CROSSCOMPILING)
  foreach(name lint lsp play upgrade)
    add_test(NAME tool_${name} COMMAND Python3::Interpreter -B -X utf8 ${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py $<TARGET_FILE:stance_tool>)
  endforeach()
endif()

if(EXISTS /dev/full AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME tool_graph_to_a_full_disk WORKING_DIRECTORY ${data}
    COMMAND sh -c "'$<TARGET_FILE:stance_tool>' graph frozen_1.fsm >/dev/full; echo exit $?")
  set_tests_properties(tool_graph_to_a_full_disk PROPERTIES PASS_REGULAR_EXPRESSION "could not be written\nexit 1")
endif()

find_program(DOT dot)
if(DOT AND UNIX)
  add_test(NAME graphviz_reads_the_diagram WORKING_DIRECTORY ${data}
    COMMAND sh -c "'$<TARGET_FILE:stance_tool>' graph frozen_1.fsm --format dot | '${DOT}' -Tsvg")
  set_tests_properties(graphviz_reads_the_diagram PROPERTIES
    PASS_REGULAR_EXPRESSION ">.[0-9]. Below.25.5. &amp. !X</text>" FAIL_REGULAR_EXPRESSION "Warning|Error")
  foreach(name aborts drops-arrows)
    add_test(NAME graphviz_${name}_no_more WORKING_DIRECTORY ${data} COMMAND sh -c
      "dot=$('$<TARGET_FILE:stance_tool>' graph graphviz-${name}.fsm --format dot) &&
       test $(echo \"$dot\" | grep -c ' -> .*label=') = $(echo \"$dot\" | '${DOT}' -Tsvg | grep -c 'class=.edge')")
  endforeach()
endif()

set(rules "[Hub]\n")
foreach(i RANGE 500)
  string(APPEND rules "[S${i}]\nDone > Hub\n")
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/wide.fsm "${rules}")
add_test(NAME tool_graph_too_large_for_mermaid COMMAND stance_tool graph wide.fsm)
set_tests_properties(tool_graph_too_large_for_mermaid PROPERTIES PASS_REGULAR_EXPRESSION "has 501 and .*--format dot")

find_program(GDB gdb)
if(GDB AND CMAKE_SYSTEM_NAME STREQUAL Linux AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # Runs NAME.gdb on NAME.cpp. What gdb prints must match the other arguments, joined.
  function(stance_test_gdb test name)
    add_executable(${name} ${name}.cpp)
    stance_own_target(${name})
    target_compile_options(${name} PRIVATE -g -O0)
    add_test(NAME ${test} COMMAND ${GDB} -nx -batch -x ${PROJECT_SOURCE_DIR}/tools/debuggers/stance_gdb.py
      -x ${CMAKE_CURRENT_SOURCE_DIR}/${name}.gdb $<TARGET_FILE:${name}>)
    string(CONCAT expected ${ARGN})
    set_tests_properties(${test} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
  endfunction()

  stance_test_gdb(gdb_printers debuggee
    "= in Idle for 1.5 s\n.*= in Stride::Fast .Walk. for 0 s\n.*= Stride::Slow, 0.25 s left\n"
    ".*brain = in state 2, at the top level for 0.5 s.*\"Patrol.Legs and Patrol.Gun\".*\"Ammo = 8\""
    ".*#0  Walk::OnEnterState.*walk \\? 0 : 1.\n[0-9]+\t}")
  stance_test_gdb(gdb_names_and_helpers debuggee_helpers
    "= in Flinch for 0 s, only asking about Idle. before that Run for 0 s, Idle for 2 s\n"
    ".*= in Open for 0 s\n.*= in Unnamed for 0 s\n.*= in Told for 0 s\n"
    ".*= Run, 0.5 s left. Idle, 0.25 s left\n.*= 0.125 s\n"
    ".*= 2 logged, following. last Run -> Flinch: Allowed\n")
endif()
