// Saves the part of a host's OpenGL state that drawing depends on, and puts it back.
#pragma once

#include "device/drawing.h"

#include <epoxy/gl.h>

#define MAX_SWITCHES 32

typedef struct raster_state {
    GLboolean switches[MAX_SWITCHES];
    GLint pixel_stores[12];
    GLint viewport[4], polygon_mode[2], front_face, culled_face, clip_origin, clip_depth;
    GLboolean blends, color_mask[4], depth_mask;
    GLint blend_factors[4], blend_equations[2], depth_function;
    GLdouble depth_range[2];
} raster_state;

typedef struct draw_state {
    raster_state raster;
    GLint vertex_array, draw_framebuffer, read_framebuffer, indirect_buffer, buffers[3];
    GLint active_texture, textures[GPU_MAX_TEXTURES][3], samplers[GPU_MAX_TEXTURES];
} draw_state;

static inline bool has_clip_control(const mote_gl *gl) {
    return gl->info.version >= 45;
}

// Also turns off all blending, tests and masks. Drawing may then change what the struct holds, on
// the first draw buffer.
void mote_save_draw_state(const mote_gl *gl, draw_state *saved);
void mote_restore_draw_state(const mote_gl *gl, const draw_state *saved);

// For both colour and alpha.
void mote_set_blend(const mote_gl *gl, GLint source_factor, GLint target_factor);
