# Finds wgpu-native as the target wgpu_native. `scripts/packages webgpu` puts it in build/webgpu.

set(MOTE_WEBGPU AUTO CACHE STRING "Give libmote_gl a WebGPU device: ON, OFF, or AUTO if it is found")
if(NOT MOTE_WEBGPU)
  return()
endif()

find_library(MOTE_WGPU_LIBRARY wgpu_native HINTS ${PROJECT_SOURCE_DIR}/build/webgpu/lib)
find_path(MOTE_WGPU_HEADERS wgpu.h HINTS ${PROJECT_SOURCE_DIR}/build/webgpu/include PATH_SUFFIXES webgpu)

if(MOTE_WGPU_LIBRARY AND MOTE_WGPU_HEADERS)
  add_library(wgpu_native SHARED IMPORTED GLOBAL)
  set_target_properties(wgpu_native PROPERTIES IMPORTED_LOCATION ${MOTE_WGPU_LIBRARY}
    IMPORTED_NO_SONAME ON INTERFACE_INCLUDE_DIRECTORIES ${MOTE_WGPU_HEADERS})
elseif(MOTE_WEBGPU STREQUAL "AUTO")
  message(STATUS "MOTE_WEBGPU is left out: it needs wgpu-native 27")
else()
  message(FATAL_ERROR "MOTE_WEBGPU needs wgpu-native 27; run scripts/packages webgpu")
endif()
