# stance_test_program(NAME TARGET [ARGS ...] [IN folder] [INPUT file] [EXIT code]
#                     [OUTPUT file] [OUTPUT_IF_ANY file] [MATCH regex])
# Runs a program as a user would, and checks its exit code and what it prints. A program that
# succeeds must print nothing to stderr, where misuse goes. Included, this file defines the
# function; run as a script, it is the test.

if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(stance_test_program name target)
    cmake_parse_arguments(PARSE_ARGV 2 arg "" "IN;INPUT;EXIT;OUTPUT;OUTPUT_IF_ANY;MATCH" ARGS)
    add_test(NAME ${name} WORKING_DIRECTORY ${arg_IN} COMMAND ${CMAKE_COMMAND}
      "-DCOMMAND=${CMAKE_CROSSCOMPILING_EMULATOR};$<TARGET_FILE:${target}>;${arg_ARGS}"
      -DINPUT=${arg_INPUT} -DEXIT=${arg_EXIT} -DOUTPUT=${arg_OUTPUT} "-DMATCH=${arg_MATCH}"
      -DOUTPUT_IF_ANY=${arg_OUTPUT_IF_ANY} -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE})
  endfunction()
  return()
endif()

if(INPUT)
  set(input INPUT_FILE ${INPUT})
endif()
if(NOT EXIT)
  set(EXIT 0)
endif()
if(EXISTS "${OUTPUT_IF_ANY}")
  set(OUTPUT ${OUTPUT_IF_ANY})
endif()
execute_process(COMMAND ${COMMAND} ${input}
  RESULT_VARIABLE code OUTPUT_VARIABLE out ERROR_VARIABLE err ENCODING UTF8)
message("${out}${err}")

if(NOT code STREQUAL EXIT)
  message(FATAL_ERROR "The exit code is ${code}, not ${EXIT}.")
elseif(code EQUAL 0 AND NOT err STREQUAL "")
  message(FATAL_ERROR "It succeeded, but printed to stderr.")
elseif(NOT MATCH STREQUAL "" AND NOT "${out}${err}" MATCHES "${MATCH}")
  message(FATAL_ERROR "The output doesn't match: ${MATCH}")
elseif(OUTPUT)
  file(READ ${OUTPUT} expected)
  if(NOT "${out}${err}" STREQUAL expected)
    message(FATAL_ERROR "The output differs from ${OUTPUT}")
  endif()
endif()
