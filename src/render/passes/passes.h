// A compositor's passes for depth, normals and motion. Both renderers have them drawn here, on the
// CPU: a copy of the drawing goes through the software rasterisers with data in place of colours.
#pragma once

#include "render/drawing.h"

typedef struct pass_renderer pass_renderer;

typedef struct pass_request {
    mote_drawing *drawing; // that has just drawn `color`
    const mote_sim *sim;
    mote_image color;
    bool has_host_camera; // which counts as still
    unsigned passes;
    double fps;
} pass_request;

MOTE_PRIVATE_API bool mote_check_passes(unsigned passes, double fps, mote_error *error);

// Makes `*kept` if it is needed, and NULL or of another size. The result points into that.
MOTE_PRIVATE_API bool mote_draw_passes(pass_renderer **kept, const pass_request *request,
                                       mote_passes *result, mote_error *error);
MOTE_PRIVATE_API void mote_pass_renderer_destroy(pass_renderer *self);
