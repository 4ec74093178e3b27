file(GLOB sources CONFIGURE_DEPENDS *.c)
mote_add_library(mote_io "Scenes, point clouds, meshes, images and video for mote"
  SOURCES ${sources} USES mote PACKAGES yaml-0.1 assimp zlib)

list(TRANSFORM CMAKE_DL_LIBS PREPEND -l OUTPUT_VARIABLE dl)
target_link_libraries(mote_io PRIVATE ${dl})
mote_needs_flags(mote_io ${dl})
