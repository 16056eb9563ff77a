function(stance_example name)
  add_executable(${name} ${ARGN})
  stance_own_target(${name})
  add_custom_target(run_${name} COMMAND ${name} USES_TERMINAL)
endfunction()

# These need only a compiler, and are built as many games are: with no exceptions or RTTI.
function(stance_plain_example name)
  stance_example(${name} ${ARGN})
  stance_without_exceptions(${name})
endfunction()

stance_plain_example(quick_start quick_start.cpp)
stance_plain_example(hero hero/main.cpp)
stance_plain_example(nested_machine nested_machine.cpp)
