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
stance_plain_example(guards guards/main.cpp)
stance_plain_example(player player/main.cpp)
stance_plain_example(rollback_duel rollback_duel.cpp)

find_package(EnTT QUIET)
if(EnTT_FOUND AND NOT EMSCRIPTEN)
  find_package(Threads REQUIRED)
  stance_example(squad squad/main.cpp)
  target_link_libraries(squad PRIVATE EnTT::EnTT Threads::Threads)
else()
  message(STATUS "The squad example is left out. It needs EnTT.")
endif()

add_subdirectory(arena)
