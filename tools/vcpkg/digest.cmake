# vcpkg's cache goes by the port's own files, and not by the checkout that the port installs. So the
# port holds a digest of that. `cmake -P tools/vcpkg/digest.cmake` brings it up to date. With
# ONLY_CHECK, this fails if it isn't.
get_filename_component(checkout "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
file(GLOB_RECURSE installed RELATIVE "${checkout}" "${checkout}/include/*" "${checkout}/tools/cmake/*"
  "${checkout}/tools/debuggers/*" "${checkout}/tools/stance/*")
list(FILTER installed EXCLUDE REGEX "__pycache__|/[.]")
list(SORT installed)
set(hashes "")
foreach(path IN LISTS installed ITEMS CMakeLists.txt LICENSE)
  file(SHA256 "${checkout}/${path}" hash)
  string(APPEND hashes "${hash} ${path}\n")
endforeach()
string(SHA256 digest "${hashes}")

set(kept_in "${CMAKE_CURRENT_LIST_DIR}/stance/checkout.sha256")
if(NOT ONLY_CHECK)
  file(WRITE "${kept_in}" "${digest}\n")
endif()
file(STRINGS "${kept_in}" kept)
if(NOT kept STREQUAL digest)
  message(FATAL_ERROR "Stance's checkout has changed, but its vcpkg port hasn't, so vcpkg's cache would mix the two up. "
    "Run: cmake -P \"${CMAKE_CURRENT_LIST_FILE}\"")
endif()
