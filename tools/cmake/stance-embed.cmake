# Defines stance_embed_graphs. Run as a script, this file turns one graph file into C++.

if(CMAKE_SCRIPT_MODE_FILE)
  # As numbers, since no kind of string literal keeps every byte on every compiler.
  function(stance_array name hex)
    string(REPEAT "." 64 line)
    string(REGEX REPLACE "(${line})" "\\1\n" hex "${hex}")
    string(REGEX REPLACE "([0-9a-f][0-9a-f])" "0x\\1," numbers "${hex}")
    set(${name} "static const unsigned char ${name}[] = {\n${numbers}0};" PARENT_SCOPE)
  endfunction()

  include("${INPUT}")
  string(HEX "${path}" hex)
  stance_array(kPath "${hex}")
  file(READ "${source}" hex HEX)
  stance_array(kBytes "${hex}")
  file(WRITE "${OUTPUT}" "{\n${kPath}\n${kBytes}\nif (path == View(kPath)) return View(kBytes);\n}\n")
  return()
endif()

# Gives a target the header and the source that all its calls share. Sets `folder` to where they are.
function(stance_prepare_embedding target)
  string(MD5 id "${target}")
  string(SUBSTRING ${id} 0 12 id)
  get_target_property(binary_dir ${target} BINARY_DIR)
  set(folder "${binary_dir}/stance-graphs/${id}")
  set(folder "${folder}" PARENT_SCOPE)
  get_target_property(is_prepared ${target} STANCE_EMBEDDED_PARTS)
  if(is_prepared)
    return()
  endif()

  # Each target has a namespace of its own, so several may be linked into one program.
  file(CONFIGURE OUTPUT "${folder}/stance_graphs.hpp" @ONLY CONTENT [[
// Made by stance_embed_graphs, for @target@.
#pragma once

#include <stance/graph/embedded_reader.hpp>

namespace stance {
inline namespace embedded_@id@ {

std::optional<std::string_view> FindEmbedded(std::string_view path);

/// For `Bindings::SetFileReader`. It serves each embedded file by its path as it was given.
inline constexpr EmbeddedReader ReadEmbedded{&FindEmbedded};

}  // namespace embedded_@id@
}  // namespace stance
]])
  file(CONFIGURE OUTPUT "${folder}/stance_graphs.cpp" @ONLY CONTENT [[
// Made by stance_embed_graphs, for @target@.
#include "stance_graphs.hpp"

namespace stance {
inline namespace embedded_@id@ {

template <std::size_t kSize>
static std::string_view View(const unsigned char (&bytes)[kSize]) {
  return {reinterpret_cast<const char*>(bytes), kSize - 1};
}

std::optional<std::string_view> FindEmbedded(std::string_view path) {
#include "parts.inc"
  return std::nullopt;
}

}  // namespace embedded_@id@
}  // namespace stance
]])
  file(GENERATE OUTPUT "${folder}/parts.inc" CONTENT "$<TARGET_PROPERTY:${target},STANCE_EMBEDDED_PARTS>")
  target_sources(${target} PRIVATE "${folder}/stance_graphs.cpp")
  # A scan for modules would read the parts before they are made.
  set_source_files_properties("${folder}/stance_graphs.cpp" TARGET_DIRECTORY ${target}
    PROPERTIES CXX_SCAN_FOR_MODULES OFF)
  target_include_directories(${target} PRIVATE "${folder}")
endfunction()

# stance_embed_graphs(TARGET FILES file...)
# Puts the files in the target, again whenever one changes. Its sources may then include
# <stance_graphs.hpp>, whose stance::ReadEmbedded serves each by its path as given here. Paths are
# from the calling folder. Further calls add more files.
function(stance_embed_graphs target)
  if(NOT TARGET ${target})
    message(FATAL_ERROR "stance_embed_graphs: there is no target named '${target}'. Add it first.")
  endif()
  get_target_property(type ${target} TYPE)
  if(type MATCHES "INTERFACE_LIBRARY|UTILITY")
    message(FATAL_ERROR "stance_embed_graphs: '${target}' compiles nothing. Name a program or a library that does.")
  endif()
  if(ARGC LESS 3 OR NOT "${ARGV1}" STREQUAL "FILES")
    message(FATAL_ERROR "Write stance_embed_graphs(${target} FILES file...).")
  endif()
  stance_prepare_embedding(${target})

  # No path goes through a list or a command line, which would take some characters for their own.
  set(parts "")
  math(EXPR last "${ARGC} - 1")
  foreach(index RANGE 2 ${last})
    set(path "${ARGV${index}}")
    cmake_path(NORMAL_PATH path)
    cmake_path(ABSOLUTE_PATH path NORMALIZE OUTPUT_VARIABLE source)
    string(MD5 id "${path}")
    string(SUBSTRING ${id} 0 12 id)
    get_target_property(earlier ${target} STANCE_EMBEDDED_${id})
    if("${earlier}" STREQUAL "${source}")
      continue()
    elseif(NOT "${earlier}" MATCHES "-NOTFOUND$")
      message(FATAL_ERROR "stance_embed_graphs: in '${target}', the path '${path}' would mean both "
        "'${earlier}' and '${source}'. Embed both from a folder above them.")
    endif()
    set_property(TARGET ${target} PROPERTY STANCE_EMBEDDED_${id} "${source}")
    set_property(TARGET ${target} APPEND_STRING PROPERTY STANCE_EMBEDDED_PARTS "#include \"${id}.inc\"\n")

    set(part "${folder}/${id}")
    file(CONFIGURE OUTPUT "${part}.cmake" @ONLY
      CONTENT "set(path [=====[@path@]=====])\nset(source [=====[@source@]=====])\n")
    string(REPLACE ";" "\\;" dependency "${source}")
    if(CMAKE_HOST_UNIX AND source MATCHES "[;:|%=*?<>\\\"]")  # A makefile can't name these.
      set(dependency "${part}.link")
      file(CREATE_LINK "${source}" "${dependency}" SYMBOLIC)
    endif()
    add_custom_command(OUTPUT "${part}.inc"
      COMMAND "${CMAKE_COMMAND}" "-DINPUT=${part}.cmake" "-DOUTPUT=${part}.inc" -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS "${part}.cmake" "${CMAKE_CURRENT_FUNCTION_LIST_FILE}" "${dependency}"
      COMMENT "Embedding a graph file in ${target}" VERBATIM)
    list(APPEND parts "${part}.inc")
  endforeach()

  # A target of their own, as the one that compiles them may be from another folder.
  set(embedding ${target}_embedded_graphs)
  while(TARGET ${embedding})
    string(APPEND embedding _more)
  endwhile()
  add_custom_target(${embedding} DEPENDS ${parts})
  add_dependencies(${target} ${embedding})
endfunction()
