# Compiles mistakes.cpp, and expects the errors in its comments and no others.
set(source ${CMAKE_CURRENT_LIST_DIR}/mistakes.cpp)
if(CXX_ID MATCHES Clang)
  set(all_errors -ferror-limit=0)
endif()
if(SYSROOT)
  set(sysroot -isysroot ${SYSROOT})
endif()
execute_process(COMMAND ${CXX} ${sysroot} -std=c++20 -fsyntax-only ${all_errors} -I${INCLUDE} -DMISTAKES ${source} ERROR_VARIABLE output
  ENCODING UTF8)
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

# As C++17, a header's first error says what is wrong.
file(GLOB_RECURSE headers RELATIVE ${INCLUDE} ${INCLUDE}/*.hpp)
list(FILTER headers EXCLUDE REGEX "/detail/|imgui")
foreach(header IN LISTS headers)
  execute_process(COMMAND ${CXX} ${sysroot} -std=c++17 -fsyntax-only -Wfatal-errors -I${INCLUDE}
    -include ${header} -xc++ ${CMAKE_CURRENT_LIST_DIR}/empty.cpp ERROR_VARIABLE output ENCODING UTF8)
  if(output MATCHES "error: [^\n]*" AND NOT CMAKE_MATCH_0 MATCHES "needs C..20")
    message(SEND_ERROR "As C++17, the first error of ${header} doesn't ask for C++20:\n${output}")
  endif()
endforeach()
