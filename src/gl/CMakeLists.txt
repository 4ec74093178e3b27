# libmote_gl: the GPU executor, and drawing with OpenGL.

mote_optional_part(MOTE_GL epoxy egl)

file(GLOB sources CONFIGURE_DEPENDS *.c)
mote_add_library(mote_gl "Sims and drawing on a GPU for mote"
  SOURCES ${sources} USES mote PACKAGES epoxy)

file(GLOB compute_texts CONFIGURE_DEPENDS shaders/*.comp shaders/*.glsl)
mote_embed(mote_gl source gl/shader_text.h mote_embedded_shaders ${compute_texts})

file(GLOB draw_texts CONFIGURE_DEPENDS draw/*.glsl)
if(draw_texts)
  mote_embed(mote_gl source base/error.h mote_embedded_draw_shaders ${draw_texts})
endif()
