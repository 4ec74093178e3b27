// What both renderers' canvases share: the backdrop behind a picture, and the trails that it keeps
// from frame to frame.
//
// Each frame, the trails fade by the time that has passed, and each point paints a stroke along the
// way that it has come. Both go by time, so the frame rate does not change the picture.
#pragma once

#include "render/drawing.h"
#include "render/image_pass.h"

// The uniforms of parts/rescale.glsl.
typedef struct rescale_arguments {
    mote_vec4 gain, bias;
} rescale_arguments;

#define RESCALE_PASS (&(image_pass_desc){"parts/rescale.glsl", sizeof(rescale_arguments), NULL})

// Whether the background may differ from pixel to pixel.
static inline bool has_backdrop(const mote_drawing *drawing) {
    return drawing->frame.backdrop.width > 0 || drawing->draw_list->multiplies;
}

static inline bool keeps_trails(const mote_drawing *drawing) {
    return has_trails(&drawing->settings.style) && drawing->draw_list->batches.count > 0;
}

// Starts a frame's backdrop from the fitted image, or from the background's colour.
static inline rescale_arguments backdrop_arguments(const mote_geometry *frame) {
    return frame->backdrop.width > 0 ? (rescale_arguments){.gain = {1, 1, 1, 1}}
                                     : (rescale_arguments){.bias = frame->background};
}

// Fills a picture's pixels with a backdrop, in rows from the top.
MOTE_PRIVATE_API void mote_fit_backdrop(const mote_texture *image, int width, int height,
                                        mote_vec4 *pixels);

// Of the last frame that a canvas was brought up to. It starts zeroed.
typedef struct trail_clock {
    bool has_started;
    double time;
    view eye;
} trail_clock;

// Follows mote_aim_drawing, and returns the share of the trails to keep. If there are strokes to
// paint, it sets the drawing's `stroke`, so that its next update makes those instead of a frame.
MOTE_PRIVATE_API float mote_advance_trails(trail_clock *clock, mote_drawing *drawing,
                                           const mote_sim *sim);
