// The entries of OpenGL's gpu_drawing_api.
#pragma once

#include "device/drawing_api.h"
#include "device/gl/opengl.h"

static inline void bind_texture(const gpu_texture *texture, int unit) {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(texture->layers > 0    ? GL_TEXTURE_2D_ARRAY
                  : texture->samples > 0 ? GL_TEXTURE_2D_MULTISAMPLE
                                         : GL_TEXTURE_2D,
                  (GLuint)texture->handle);
}

// OpenGL takes an offset into a buffer so.
static inline void *as_pointer(size_t offset) {
    return (void *)offset; // NOLINT(performance-no-int-to-ptr)
}

// textures.c

bool mote_opengl_create_texture(mote_gl *gl, gpu_texture *texture);
void mote_opengl_delete_texture(mote_gl *gl, const gpu_texture *texture);
void mote_opengl_upload_texels(mote_gl *gl, const gpu_texture *to, gpu_texels from);
void mote_opengl_copy_to_texture(mote_gl *gl, const gpu_texture *to, int first_row,
                                 mote_gl_range from);
void mote_opengl_copy_from_texture(mote_gl *gl, mote_gl_range to, const gpu_texture *from);
bool mote_opengl_borrow(mote_gl *gl, const mote_gl_target *host, gpu_texture *color,
                        gpu_texture *depths, mote_error *error);
