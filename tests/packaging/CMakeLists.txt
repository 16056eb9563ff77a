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

if(CMAKE_CROSSCOMPILING)
  return()
endif()

foreach(way fetch_content add_subdirectory find_package engine)
  add_test(NAME consumer_${way} COMMAND ${CMAKE_COMMAND} -DWAY=${way} -DSOURCE=${PROJECT_SOURCE_DIR}
    -DWORK=${CMAKE_CURRENT_BINARY_DIR}/${way} -DCXX=${CMAKE_CXX_COMPILER}
    "-DGENERATOR=${CMAKE_GENERATOR}" -P ${CMAKE_CURRENT_SOURCE_DIR}/consumer.cmake)
endforeach()
