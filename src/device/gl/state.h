// Saves the part of a host's OpenGL state that drawing depends on, and puts it back.
#pragma once

#include "device/device.h"

#include <epoxy/gl.h>

#define DRAW_TEXTURE_UNITS 16 // that OpenGL 3.3 promises a fragment shader
#define MAX_SWITCHES 32

typedef struct raster_state {
    GLboolean switches[MAX_SWITCHES];
    GLint pixel_stores[12];
    GLint viewport[4], polygon_mode[2], front_face, culled_face, clip_origin, clip_depth;
    GLboolean blends, color_mask[4], depth_mask;
    GLint blend_factors[4], blend_equations[2], depth_function;
    GLfloat blend_color[4];
    GLdouble depth_range[2];
} raster_state;

typedef struct draw_state {
    gpu_scope scope;
    raster_state raster;
    GLint program, vertex_array, draw_framebuffer, read_framebuffer, indirect_buffer, buffers[3];
    int unit_count;
    GLint active_texture, textures[DRAW_TEXTURE_UNITS][3], samplers[DRAW_TEXTURE_UNITS];
} draw_state;

// Enters the device, and turns off all blending, tests and masks. Drawing may then change
// what the struct holds, on the first `unit_count` texture units and the first draw buffer.
bool mote_enter_drawing(mote_gl *gl, int unit_count, draw_state *saved, mote_error *error);
void mote_leave_drawing(const draw_state *saved);

// Enables blending, with this equation and these factors for both colour and alpha.
void mote_set_blend(const mote_gl *gl, GLint equation, GLint source_factor, GLint target_factor);
