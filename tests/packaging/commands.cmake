# For the scripts that build a game in the folder WORK.

function(run)
  execute_process(COMMAND ${ARGV} WORKING_DIRECTORY ${WORK} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# The command's output must match, and it must fail exactly if `fails` is true.
function(expect fails pattern)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${WORK} RESULT_VARIABLE code OUTPUT_VARIABLE said ERROR_VARIABLE said)
  if(NOT said MATCHES "${pattern}" OR (code AND NOT fails) OR (fails AND NOT code))
    message(FATAL_ERROR "Expected '${pattern}' from ${ARGN}, which gave ${code}:\n${said}")
  endif()
  set(said "${said}" PARENT_SCOPE)
endfunction()
