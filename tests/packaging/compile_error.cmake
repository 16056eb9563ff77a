execute_process(
  COMMAND ${CXX} -std=c++20 -fsyntax-only -I${INCLUDE} -D${CASE} ${CMAKE_CURRENT_LIST_DIR}/compile_error.cpp
  ERROR_VARIABLE output)
string(REGEX MATCHALL "error: " errors "${output}")
list(LENGTH errors count)
if(NOT count EQUAL 1 OR NOT output MATCHES "error: [^\n]*${MESSAGE}")
  message(FATAL_ERROR "Expected one error, '${MESSAGE}', and got:\n${output}")
endif()
