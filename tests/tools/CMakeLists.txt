function(stance_test_tool name)
  stance_test_program(tool_${name} stance_tool IN ${data} ${ARGN})
endfunction()

stance_test_tool(version ARGS --version MATCH "^stance ${PROJECT_VERSION}\n$")
stance_test_tool(help ARGS run --help MATCH "stance check FILE")
stance_test_tool(no_file ARGS check EXIT 2 MATCH "name a graph file")
stance_test_tool(bad_option ARGS check frozen_1.fsm --rate 5 EXIT 2 MATCH "no option '--rate'")
stance_test_tool(bad_rate ARGS run frozen_1.fsm --rate=fast EXIT 2 MATCH "--rate takes a number")
stance_test_tool(check ARGS check quirks.fsm frozen_1.fsm
  MATCH "quirks.fsm: ok, 4 states and 6 rules\nfrozen_1.fsm: ok, 6 states and 7 rules")
stance_test_tool(check_faults ARGS check faults.fsm nowhere.fsm . frozen_1.fsm EXIT 1
  OUTPUT ${data}/faults.expected)
stance_test_tool(check_warning ARGS check dead_rule.fsm MATCH "3:1: warning: .*: ok")
stance_test_tool(check_strict ARGS check dead_rule.fsm --strict EXIT 1 MATCH "3:1: warning")
stance_test_tool(check_names ARGS check quirks.fsm --names quirks.names EXIT 1
  MATCH "^quirks.fsm:9:1: the game binds no trigger or event named 'LoseTarget'. did you mean 'LostTarget'.\n[^:]*$")
stance_test_tool(check_bad_names ARGS check quirks.fsm --names quirks.fsm EXIT 1 MATCH "expected one name")
stance_test_tool(run ARGS run frozen_1.fsm INPUT ${data}/run.txt EXIT 1 OUTPUT ${data}/run.expected)
stance_test_tool(run_bad_start ARGS run frozen_1.fsm --start Daed EXIT 1 MATCH "did you mean 'Dead'")
