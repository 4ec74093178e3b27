// Draws a run's frames: on the sim's GPU if it has one, and else on the CPU.
#pragma once

#include "cli.h"

#include "mote/render.h"

// Start with it zeroed. Once it is open, it has one of the two. A run that exports the camera
// may add `on_cpu` to `on_gpu`.
typedef struct frame_renderer {
    mote_renderer *on_cpu;
    struct mote_gl_renderer *on_gpu;
} frame_renderer;

bool open_frame_renderer(frame_renderer *renderer, const session *s, const mote_renderer_desc *desc,
                         mote_error *error);
void close_frame_renderer(frame_renderer *renderer);

const mote_passes *render_passes(const frame_renderer *renderer, const mote_sim *sim,
                                 unsigned which, double fps, mote_error *error);

// With `on_gpu`. The first does not wait; the second gives the oldest picture, or NULL on a
// failure.
bool request_picture(const frame_renderer *renderer, const mote_sim *sim, mote_error *error);
const mote_image *collect_picture(const frame_renderer *renderer, mote_error *error);

// Draws a picture only for the trails that it leaves.
bool paint_trails(const frame_renderer *renderer, const mote_sim *sim, mote_error *error);
