# Defines stance::tool, which names the stance command, and stance_check_graphs. This file is
# installed with the command's source beside it, as in a checkout.

# Defines the executable `imported`, such as stance::tool, which is built when something first needs it.
# Its source is in `folder`, below tools/stance, and `config` is its build type. It is a CMake project of
# its own, so it runs on this machine even if the game is for another, and the game's flags don't reach
# it. Further arguments configure that project.
function(stance_add_program_on_demand imported file_name folder include_dir config)
  get_filename_component(root ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../stance ABSOLUTE)
  string(REPLACE "::" "_" name ${imported})
  set(build ${CMAKE_CURRENT_BINARY_DIR}/${name}_build)
  set(program ${build}/${file_name})
  if(CMAKE_HOST_WIN32)
    string(APPEND program .exe)
  endif()
  set(options "")
  if(NOT CMAKE_CROSSCOMPILING)
    # With CXX="ccache g++", the compiler is ccache, and g++ is its first argument.
    separate_arguments(compiler NATIVE_COMMAND "${CMAKE_CXX_COMPILER_ARG1}")
    list(PREPEND compiler ${CMAKE_CXX_COMPILER})
    string(REPLACE ";" "$<SEMICOLON>" compiler "${compiler}")
    string(REPLACE ";" "$<SEMICOLON>" prefixes "${CMAKE_PREFIX_PATH}")
    set(options -G ${CMAKE_GENERATOR} -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM}
      -DCMAKE_CXX_COMPILER=${compiler} -DCMAKE_PREFIX_PATH=${prefixes})
  endif()
  set(unset CXX CXXFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE MAKEFLAGS MAKELEVEL)
  list(TRANSFORM unset PREPEND --unset=)
  set(cmake ${CMAKE_COMMAND} -E env ${unset} ${CMAKE_COMMAND})
  file(GLOB_RECURSE sources ${root}/*pp ${include_dir}/stance/*pp)
  add_custom_command(OUTPUT ${program}
    COMMAND ${cmake} -S ${root}/${folder} -B ${build} --no-warn-unused-cli -DSTANCE_INCLUDE_DIR=${include_dir}
      -DCMAKE_BUILD_TYPE=${config} ${options} ${ARGN}
    COMMAND ${cmake} --build ${build} --parallel 4 --config=${config}
    COMMAND ${CMAKE_COMMAND} -E touch_nocreate ${program}
    DEPENDS ${sources} COMMENT "Building ${imported}" VERBATIM)
  add_custom_target(${name}_on_demand DEPENDS ${program})
  stance_import_program(${imported} ${program})
  add_dependencies(${imported} ${name}_on_demand)
endfunction()

function(stance_import_program imported path)
  add_executable(${imported} IMPORTED GLOBAL)
  set_target_properties(${imported} PROPERTIES IMPORTED_LOCATION ${path})
endfunction()

# Defines what stance_check_graphs runs, and stance::tool unless there is one.
function(stance_add_programs include_dir)
  # The build type None adds no flags, so it compiles fastest. A generator such as Visual Studio lacks it.
  get_property(is_multi_config GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(plain None)
  if(is_multi_config OR CMAKE_HOST_WIN32)
    set(plain Debug)
  endif()
  stance_add_program_on_demand(stance::check stance_check build_check ${include_dir} ${plain})
  if(TARGET stance::tool)
    return()
  endif()
  # The game's packages serve only the game's build type.
  set(config "$<IF:$<BOOL:$<CONFIG>>,$<CONFIG>,${plain}>")
  set(download ON)
  if(FETCHCONTENT_FULLY_DISCONNECTED OR (DEFINED STANCE_DOWNLOAD AND NOT STANCE_DOWNLOAD))
    set(download OFF)
  endif()
  stance_add_program_on_demand(stance::tool stance . ${include_dir} ${config} -DSTANCE_DOWNLOAD=${download})
endfunction()

# stance_check_graphs(TARGET FILES file... [NAMES list] [STRICT])
# Checks the files as `stance check` does, before the target is built, if one, its base or the list has changed.
# An error fails the build, and with STRICT so does a warning. Paths are from the calling folder.
function(stance_check_graphs target)
  cmake_parse_arguments(PARSE_ARGV 1 arg STRICT NAMES FILES)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "stance_check_graphs: there is no target named '${target}'. Add it first.")
  endif()
  if(NOT DEFINED arg_FILES OR DEFINED arg_UNPARSED_ARGUMENTS OR DEFINED arg_KEYWORDS_MISSING_VALUES)
    message(FATAL_ERROR "Write stance_check_graphs(${target} FILES file... [NAMES list] [STRICT]).")
  endif()

  set(files "")
  foreach(file IN LISTS arg_FILES)
    get_filename_component(file ${file} ABSOLUTE)
    list(APPEND files ${file})
  endforeach()
  set(inputs ${files})
  set(names -)
  if(DEFINED arg_NAMES)
    get_filename_component(names ${arg_NAMES} ABSOLUTE)
    list(APPEND inputs ${names})
  endif()

  set(check ${target}_graphs)
  while(TARGET ${check})
    string(APPEND check _more)
  endwhile()
  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/${check}.checked)
  add_custom_command(OUTPUT ${stamp}
    COMMAND stance::check ${stamp} $<IF:$<BOOL:${arg_STRICT}>,strict,lenient> ${names} ${files}
    DEPENDS $<TARGET_FILE:stance::check> ${inputs} DEPFILE ${stamp}.d
    COMMENT "Checking the graph files of ${target}" VERBATIM)
  add_custom_target(${check} DEPENDS ${stamp})
  add_dependencies(${target} ${check})
endfunction()
