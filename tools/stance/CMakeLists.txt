add_executable(stance_tool main.cpp)
stance_own_target(stance_tool)
stance_without_exceptions(stance_tool)
# The generator expression keeps a multi-config generator from adding a folder such as Release.
set_target_properties(stance_tool PROPERTIES OUTPUT_NAME stance
  RUNTIME_OUTPUT_DIRECTORY $<1:${CMAKE_CURRENT_BINARY_DIR}>)
if(MINGW)
  target_link_options(stance_tool PRIVATE -municode)
endif()
