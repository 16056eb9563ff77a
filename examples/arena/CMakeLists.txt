include(imgui.cmake)
find_package(SDL2 CONFIG QUIET)
set(OpenGL_GL_PREFERENCE GLVND)
find_package(OpenGL QUIET)

# A package has only the back ends that it was built with.
if(STANCE_IMGUI_IS_PACKAGE AND SDL2_FOUND AND OPENGL_FOUND)
  find_package(imgui CONFIG QUIET)
  try_compile(has_backends ${CMAKE_CURRENT_BINARY_DIR}/probe ${CMAKE_CURRENT_SOURCE_DIR}/backends_probe.cpp
    LINK_LIBRARIES imgui::imgui SDL2::SDL2 OpenGL::GL CXX_STANDARD 20)
endif()

if(NOT SDL2_FOUND OR NOT OPENGL_FOUND OR NOT TARGET stance_imgui OR STANCE_IMGUI_BACKENDS STREQUAL NOTFOUND
   OR (STANCE_IMGUI_IS_PACKAGE AND NOT has_backends))
  string(CONCAT advice "The arena example needs SDL2, OpenGL and Dear ImGui with its back ends for those two. On Debian or Ubuntu, install "
    "pkg-config, libsdl2-dev and libimgui-dev. Elsewhere, install SDL2 and set IMGUI_DIR to a checkout. Then configure again.")
  message(STATUS "${advice}")
  add_custom_target(run_arena COMMAND ${CMAKE_COMMAND} -E echo "${advice}" COMMAND ${CMAKE_COMMAND} -E false VERBATIM)
  return()
endif()

stance_example(arena main.cpp)
if(STANCE_IMGUI_BACKENDS)
  add_library(arena_backends STATIC ${STANCE_IMGUI_BACKENDS})
  target_link_libraries(arena_backends PRIVATE stance_imgui SDL2::SDL2 OpenGL::GL)
  target_link_libraries(arena PRIVATE arena_backends)
endif()
target_link_libraries(arena PRIVATE stance::compiled stance_imgui SDL2::SDL2 OpenGL::GL)
