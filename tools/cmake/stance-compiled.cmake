# Defines stance::compiled: graph/, compiled once as a static library. It is built only if something
# links it. An installed Stance holds the source too, so it is built with the game's own compiler
# and flags.
function(stance_add_compiled_library source)
  add_library(stance_compiled STATIC EXCLUDE_FROM_ALL ${source})
  target_link_libraries(stance_compiled PUBLIC stance::stance)
  target_compile_definitions(stance_compiled PUBLIC STANCE_COMPILED)
  # So that a game may link it into a shared library.
  set_target_properties(stance_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_SCAN_FOR_MODULES OFF)
  # Imported, so that an engine which links it can be exported without it.
  add_library(stance::compiled INTERFACE IMPORTED GLOBAL)
  target_link_libraries(stance::compiled INTERFACE stance_compiled)
endfunction()
