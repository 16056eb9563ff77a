# Every public header compiles alone, and they link together, with no exceptions or RTTI.
set(root ${PROJECT_SOURCE_DIR}/include)
file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.hpp)
list(FILTER headers EXCLUDE REGEX /detail/)  # tests/toolchains does those.
list(REMOVE_ITEM headers stance/inspect/imgui.hpp)  # imgui_tests includes it first.
foreach(header IN LISTS headers)
  string(MAKE_C_IDENTIFIER ${header} name)
  file(CONFIGURE OUTPUT ${name}.cpp CONTENT "#include <${header}>\n")
  list(APPEND alone ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
endforeach()
add_executable(headers_alone consumer/main.cpp ${alone})
stance_own_target(headers_alone)
stance_without_exceptions(headers_alone)
add_test(NAME headers_alone COMMAND headers_alone)

add_test(NAME includes_run_one_way COMMAND ${CMAKE_COMMAND} -DINCLUDE=${root}
  -P ${CMAKE_CURRENT_SOURCE_DIR}/includes.cmake)

foreach(manifest vcpkg/stance/vcpkg.json vscode/package.json playground/package.json)
  file(READ ${PROJECT_SOURCE_DIR}/tools/${manifest} json)
  string(JSON version GET "${json}" version)
  if(NOT version STREQUAL PROJECT_VERSION)
    message(SEND_ERROR "tools/${manifest} has version ${version}, and core/config.hpp has ${PROJECT_VERSION}.")
  endif()
endforeach()

find_package(Python3 QUIET)
if(Python3_FOUND)
  # The single header, with no other of Stance's in reach: header-only, and then compiled once.
  set(single ${CMAKE_CURRENT_BINARY_DIR}/single/stance.hpp)
  file(GLOB_RECURSE parts CONFIGURE_DEPENDS ${root}/*.hpp)
  set(script ${PROJECT_SOURCE_DIR}/tools/single_header.py)
  add_custom_command(OUTPUT ${single} COMMAND Python3::Interpreter ${script} ${single} DEPENDS ${script} ${parts} VERBATIM)
  add_custom_target(single_header DEPENDS ${single})
  file(CONFIGURE OUTPUT single_implementation.cpp CONTENT "#define STANCE_IMPLEMENTATION\n#include <stance.hpp>\n")
  add_executable(single_header_only single_header.cpp)
  add_executable(single_header_compiled single_header.cpp ${CMAKE_CURRENT_BINARY_DIR}/single_implementation.cpp)
  target_compile_definitions(single_header_compiled PRIVATE STANCE_COMPILED)
  foreach(target single_header_only single_header_compiled)
    add_dependencies(${target} single_header)
    target_compile_features(${target} PRIVATE cxx_std_20)
    target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/single)
    add_test(NAME ${target} COMMAND ${target})
  endforeach()
endif()

if(CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(way fetch_content add_subdirectory find_package engine)
  add_test(NAME consumer_${way} COMMAND ${CMAKE_COMMAND} -DWAY=${way} -DSOURCE=${PROJECT_SOURCE_DIR}
    -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${way} -DCXX=${CMAKE_CXX_COMPILER}
    "-DGENERATOR=${CMAKE_GENERATOR}" -P ${CMAKE_CURRENT_SOURCE_DIR}/consumer.cmake)
endforeach()
add_test(NAME embedding COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
  -DWORK=${CMAKE_CURRENT_BINARY_DIR}/embedding -DCXX=${CMAKE_CXX_COMPILER}
  "-DGENERATOR=${CMAKE_GENERATOR}" -P ${CMAKE_CURRENT_SOURCE_DIR}/embedding.cmake)
add_test(NAME get_package COMMAND ${CMAKE_COMMAND} -DSOURCE=${PROJECT_SOURCE_DIR}
  -DWORK=${CMAKE_CURRENT_BINARY_DIR}/get_package -P ${CMAKE_CURRENT_SOURCE_DIR}/get_package.cmake)
add_test(NAME vcpkg_port_has_this_checkouts_digest COMMAND ${CMAKE_COMMAND} -DONLY_CHECK=ON
  -P ${PROJECT_SOURCE_DIR}/tools/vcpkg/digest.cmake)

# A game builds this by itself. Here it gets the warnings and the lints.
add_subdirectory(${PROJECT_SOURCE_DIR}/tools/stance/build_check build_check)
