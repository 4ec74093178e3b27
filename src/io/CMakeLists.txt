file(GLOB sources CONFIGURE_DEPENDS *.c)
mote_add_library(mote_io "Scenes, point clouds, meshes, images and video for mote"
  SOURCES ${sources} USES mote PACKAGES yaml-0.1 assimp zlib)
