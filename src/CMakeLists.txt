# The three libraries. A file's folder decides which one it joins:
#
#     libmote_gl    device/, and every folder named gpu/
#     libmote_io    io/, backend/native/, and the C emitter that only the native back end calls
#     libmote       all the rest. It needs only libc.

set(gl_pattern "^device/|/gpu/")
set(io_pattern "^(io/|backend/native/|compiler/emit/c_)")

# Sets `result` to the files below this folder that match a glob and a regular expression.
function(mote_find_sources result glob pattern)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${glob})
  list(FILTER files INCLUDE REGEX "${pattern}")
  set(${result} ${files} PARENT_SCOPE)
endfunction()

function(mote_add_core)
  mote_find_sources(sources *.c .)
  list(FILTER sources EXCLUDE REGEX "${gl_pattern}|${io_pattern}")
  mote_add_library(mote "An engine for millions of particles and crowd agents" SOURCES ${sources})

  file(GLOB builtins CONFIGURE_DEPENDS compiler/glsl/library/*.glsl)
  file(GLOB operators CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/ops/*/*.glsl collide/parts/*.glsl solvers/*/*.glsl solvers/*/parts/*.glsl
    render/parts/*.glsl)
  mote_embed(mote source base/embedded.h mote_embedded_library ${builtins})
  mote_embed(mote source base/embedded.h mote_embedded_operators ${operators})

  # clang-tidy goes through a file once for each of its commands. To it, these copies are the same
  # lines as the scalar ones, and it meets their headers in the tests.
  if(TARGET mote_sse2)
    set_property(TARGET mote_sse2 mote_avx2 PROPERTY EXPORT_COMPILE_COMMANDS OFF)
  endif()

  # The one flag that a host gets: the inline maths of the public headers must not be contracted.
  target_compile_options(mote PUBLIC ${MOTE_EXACT_FLAG})
  target_link_libraries(mote PUBLIC ${MOTE_MATH_LIBRARY})

  if(UNIX AND NOT MOTE_CPU_WASM)
    find_package(Threads REQUIRED)
    target_link_libraries(mote PRIVATE ${CMAKE_THREAD_LIBS_INIT})
    mote_needs_flags(mote ${CMAKE_THREAD_LIBS_INIT})
  endif()
endfunction()

# Adds a rarer format to `sources`, `packages` and `formats` if its packages are there, or else
# leaves its files out. MOTE_NAME may be ON, OFF or AUTO.
macro(mote_optional_format name files)
  set(MOTE_${name} AUTO CACHE STRING "Read ${name} files, with ${ARGN}: ON, OFF or AUTO")
  set(is_usable OFF)
  if(MOTE_${name})
    pkg_check_modules(${name}_PACKAGES QUIET ${ARGN})
    set(is_usable ${${name}_PACKAGES_FOUND})
  endif()
  if("${files}" MATCHES "\\.cpp" AND NOT CMAKE_CXX_COMPILER)
    set(is_usable OFF)
  endif()

  if(is_usable)
    list(APPEND packages ${ARGN})
    list(APPEND formats MOTE_HAS_${name})
  elseif(MOTE_${name} AND NOT MOTE_${name} STREQUAL "AUTO")
    message(FATAL_ERROR "MOTE_${name} needs pkg-config's ${ARGN}, and a compiler for ${files}")
  else()
    message(STATUS "MOTE_${name} is left out: it needs pkg-config's ${ARGN}")
    list(REMOVE_ITEM sources ${files})
  endif()
endmacro()

function(mote_add_io)
  mote_find_sources(sources "*.c;*.cpp" "${io_pattern}")
  if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/posix/")
  else()
    list(FILTER sources EXCLUDE REGEX "/windows/")
  endif()

  set(packages yaml-0.1 libpng zlib jansson)
  mote_optional_format(JPEG io/image/jpeg_read.c libjpeg libexif)
  mote_optional_format(HDR io/image/hdr_read.c stb)
  mote_optional_format(EXR "io/image/exr_read.c;io/image/openexr.cpp;io/image/openexr_write.cpp" OpenEXR)
  mote_optional_format(TMX io/map/tmx.c expat)
  mote_optional_format(DRACO io/mesh/gltf/draco.cpp draco)
  mote_optional_format(FBX io/mesh/fbx.c assimp)
  mote_optional_format(SOUND io/audio/decode.c sndfile)
  mote_optional_format(FONTS io/image/freetype.c raqm freetype2 fontconfig)

  mote_add_library(mote_io "Scenes, point clouds, meshes, images and video for mote"
    SOURCES ${sources} USES mote PACKAGES ${packages})
  target_compile_definitions(mote_io PRIVATE ${formats})

  # What the system's layer, iconv and the C++ files need, so that a C compiler can do the linking.
  set(needs ${CMAKE_DL_LIBS})
  if(WIN32 OR APPLE)
    list(APPEND needs iconv)
  endif()
  if("${sources}" MATCHES "\\.cpp")
    list(GET CMAKE_CXX_IMPLICIT_LINK_LIBRARIES 0 runtime)
    list(APPEND needs ${runtime})
  endif()
  list(TRANSFORM needs PREPEND -l)
  target_link_libraries(mote_io PRIVATE ${needs} ${CMAKE_THREAD_LIBS_INIT})
  mote_needs_flags(mote_io ${needs})

  # Generated C is written with these, and with all that they include.
  file(GLOB headers CONFIGURE_DEPENDS
    ${PROJECT_SOURCE_DIR}/include/mote/base.h ${PROJECT_SOURCE_DIR}/include/mote/kernel.h
    base/common.h base/simd/dispatch.h base/simd/lanes*.h
    math/elementary.h math/fast_sine.h math/hash.h
    compiler/ir/budget.h compiler/ir/compute.h compiler/ir/ops.h compiler/emit/c_support.h)
  mote_embed(mote_io source base/embedded.h mote_embedded_kernel_headers ${headers})
endfunction()

function(mote_add_gl)
  set(MOTE_OPENGL AUTO CACHE STRING "Give libmote_gl an OpenGL device: ON, OFF, or AUTO if it is found")
  set(packages epoxy)
  if(MOTE_OPENGL)
    pkg_check_modules(OPENGL_PACKAGES QUIET epoxy egl)
  endif()
  if(NOT MOTE_OPENGL OR NOT OPENGL_PACKAGES_FOUND)
    set(packages "")
  endif()

  if(NOT packages AND MOTE_OPENGL AND NOT MOTE_OPENGL STREQUAL "AUTO")
    message(FATAL_ERROR "MOTE_OPENGL needs these pkg-config packages: epoxy, egl")
  elseif(NOT packages AND NOT TARGET wgpu_native)
    set(level FATAL_ERROR)
    if(MOTE_GL STREQUAL "AUTO")
      set(level STATUS)
    endif()
    message(${level} "MOTE_GL is left out: it needs epoxy and egl, or wgpu-native")
    return()
  endif()

  mote_find_sources(sources *.c "${gl_pattern}")
  if(NOT packages)
    list(FILTER sources EXCLUDE REGEX "^device/gl/")
  endif()
  if(NOT TARGET wgpu_native)
    list(FILTER sources EXCLUDE REGEX "/webgpu/")
  endif()
  mote_add_library(mote_gl "Sims and drawing on a GPU for mote"
    SOURCES ${sources} USES mote PACKAGES ${packages})

  if(packages)
    target_compile_definitions(mote_gl PRIVATE MOTE_HAS_OPENGL)
  endif()
  if(TARGET wgpu_native)
    target_compile_definitions(mote_gl PRIVATE MOTE_HAS_WEBGPU)
    target_link_libraries(mote_gl PRIVATE $<BUILD_INTERFACE:wgpu_native>)
    mote_needs_flags(mote_gl -lwgpu_native)
  endif()

  mote_find_sources(shaders "*.glsl;*.comp;*.wgsl"
    "${gl_pattern}|^render/(geometry/|lighting/|tone_curves)")
  list(TRANSFORM shaders PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  mote_embed(mote_gl source device/shader_text.h mote_embedded_shaders ${shaders})
endfunction()

mote_add_core()
if(MOTE_IO)
  mote_add_io()
endif()
if(MOTE_GL)
  include(${PROJECT_SOURCE_DIR}/cmake/webgpu.cmake)
  mote_add_gl()
endif()
