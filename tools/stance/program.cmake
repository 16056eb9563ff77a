# What the stance command and a build's check share. Each is part of Stance's own build, or a project
# by itself when a game needs it.
include_guard(GLOBAL)

function(stance_tool_program target file_name)
  add_executable(${target} ${ARGN} ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/entry.cpp)
  if(COMMAND stance_own_target)
    stance_own_target(${target})
  else()
    target_compile_features(${target} PRIVATE cxx_std_20)
    target_include_directories(${target} PRIVATE ${STANCE_INCLUDE_DIR})
    target_compile_options(${target} PRIVATE "$<$<BOOL:${MSVC}>:/utf-8;/bigobj>")
  endif()
  # The generator expression keeps a multi-config generator from adding a folder such as Release.
  set_target_properties(${target} PROPERTIES OUTPUT_NAME ${file_name} CXX_SCAN_FOR_MODULES OFF
    RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
  if(MINGW)
    target_compile_options(${target} PRIVATE -Wa,-mbig-obj)
    target_link_options(${target} PRIVATE -municode)
  endif()
endfunction()
