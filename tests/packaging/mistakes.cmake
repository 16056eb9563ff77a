# Compiles mistakes.cpp, and expects the errors in its comments and no others.
set(source ${CMAKE_CURRENT_LIST_DIR}/mistakes.cpp)
execute_process(COMMAND ${CXX} -std=c++20 -fsyntax-only -I${INCLUDE} -DMISTAKES ${source} ERROR_VARIABLE output)
string(REPLACE ";" "," output "${output}")
string(REGEX MATCHALL "error: [^\n]*" errors "${output}")

file(STRINGS ${source} comments REGEX "// error: ")
foreach(comment IN LISTS comments)
  string(REGEX REPLACE ".*// error: " "" words "${comment}")
  if(NOT errors MATCHES "${words}")
    message(FATAL_ERROR "No error says '${words}':\n${output}")
  endif()
endforeach()

list(LENGTH comments expected)
list(LENGTH errors count)
if(NOT count EQUAL expected)
  message(FATAL_ERROR "Expected ${expected} errors, and got ${count}:\n${output}")
endif()
