# libmote_io: files, and the C generator, which only `bake` and the native back end call.

file(GLOB sources CONFIGURE_DEPENDS *.c ../codegen/c_*.c)
mote_add_library(mote_io "Scenes, point clouds, meshes, images and video for mote"
  SOURCES ${sources} USES mote PACKAGES yaml-0.1 assimp libpng libdeflate)

list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl)
target_link_libraries(mote_io PRIVATE ${dl})
mote_needs_flags(mote_io ${dl})

# Generated C is written with these, and with all that they include.
set(headers ../include/mote/base.h ../include/mote/kernel.h base/common.h base/dispatch.h
  base/lanes*.h math/elementary.h math/fast_sine.h math/hash.h ir/budget.h ir/compute.h ir/ops.h
  codegen/c_support.h)
list(TRANSFORM headers PREPEND ${PROJECT_SOURCE_DIR}/src/)
file(GLOB headers CONFIGURE_DEPENDS ${headers})
mote_embed(mote_io source base/embedded.h mote_embedded_kernel_headers ${headers})
