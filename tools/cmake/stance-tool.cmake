# Defines stance::tool, which names the stance command, and stance_check_graphs. This file is
# installed with the command's source beside it, as in a checkout.

# Builds the command when something first needs it. That is a CMake project of its own, so it runs on
# this machine even if the game is for another, and the game's flags don't reach it.
function(stance_add_tool_on_demand include_dir)
  get_filename_component(source ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../stance ABSOLUTE)
  set(build ${CMAKE_CURRENT_BINARY_DIR}/stance-tool)
  set(tool ${build}/stance)
  if(CMAKE_HOST_WIN32)
    string(APPEND tool .exe)
  endif()
  if(CMAKE_CROSSCOMPILING)
    set(for_host ${CMAKE_COMMAND} -E env --unset=CXX --unset=CXXFLAGS --unset=LDFLAGS --unset=CMAKE_TOOLCHAIN_FILE)
    set(options "")
  else()
    set(for_host ${CMAKE_COMMAND} -E env --unset=CXXFLAGS)
    string(REPLACE ";" "$<SEMICOLON>" prefixes "${CMAKE_PREFIX_PATH}")
    set(options -G ${CMAKE_GENERATOR} -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}
      -DCMAKE_CXX_COMPILER=${CMAKE_CXX_COMPILER} -DCMAKE_PREFIX_PATH=${prefixes})
  endif()
  file(GLOB_RECURSE sources ${source}/*pp ${include_dir}/stance/*pp)
  add_custom_command(OUTPUT ${tool}
    COMMAND ${for_host} ${CMAKE_COMMAND} -S ${source} -B ${build} -DSTANCE_INCLUDE_DIR=${include_dir}
      --no-warn-unused-cli ${options}
    COMMAND ${CMAKE_COMMAND} -E env --unset=MAKEFLAGS --unset=MAKELEVEL
      ${CMAKE_COMMAND} --build ${build} --parallel 4
    COMMAND ${CMAKE_COMMAND} -E touch_nocreate ${tool}
    DEPENDS ${sources} COMMENT "Building the stance command" VERBATIM)
  add_custom_target(stance_tool_on_demand DEPENDS ${tool})
  stance_import_tool(${tool})
  add_dependencies(stance::tool stance_tool_on_demand)
endfunction()

function(stance_import_tool path)
  add_executable(stance::tool IMPORTED GLOBAL)
  set_target_properties(stance::tool PROPERTIES IMPORTED_LOCATION ${path})
endfunction()

# stance_check_graphs(TARGET FILES file... [NAMES list] [STRICT])
# Runs `stance check` before the target is built, whenever a file, its base or the list has changed.
# An error fails the build, and with STRICT so does a warning. Paths are from the calling folder.
function(stance_check_graphs target)
  cmake_parse_arguments(PARSE_ARGV 1 arg STRICT NAMES FILES)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "stance_check_graphs: there is no target named '${target}'. Add it first.")
  endif()
  if(NOT DEFINED arg_FILES OR DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "Write stance_check_graphs(${target} FILES file... [NAMES list] [STRICT]).")
  endif()

  set(inputs "")
  foreach(file IN LISTS arg_FILES arg_NAMES)
    get_filename_component(file ${file} ABSOLUTE)
    list(APPEND inputs ${file})
  endforeach()
  set(arguments ${inputs})
  if(DEFINED arg_NAMES)
    list(INSERT arguments -1 --names)
  endif()
  if(arg_STRICT)
    list(APPEND arguments --strict)
  endif()

  set(check ${target}_graphs)
  while(TARGET ${check})
    string(APPEND check _more)
  endwhile()
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${check}.checked)
  add_custom_command(OUTPUT ${stamp}
    COMMAND stance::tool check ${arguments} --stamp ${stamp}
    DEPENDS $<TARGET_FILE:stance::tool> ${inputs} DEPFILE ${stamp}.d
    COMMENT "Checking the graph files of ${target}" VERBATIM)
  add_custom_target(${check} DEPENDS ${stamp})
  add_dependencies(${target} ${check})
endfunction()
