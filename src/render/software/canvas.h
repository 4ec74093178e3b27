// The software renderer's backdrop and trails: see render/canvas.h.
#pragma once

#include "render/canvas.h"
#include "render/software/compositor.h"

// It starts zeroed, and holds only what the drawing needs.
typedef struct canvas {
    arena memory;
    image_pass *replace, *over;
    planar_image fitted; // the backdrop's image
    hdr_framebuffer trails;
    trail_clock clock;
} canvas;

// For this framebuffer, which has its planes, and is given its `backdrop`. False if memory runs
// out.
bool mote_canvas_create(canvas *self, const mote_drawing *drawing, hdr_framebuffer *framebuffer);
void mote_canvas_release(canvas *self);

void mote_fade_trails(canvas *self, float kept);

// Paints the draw list's strokes. The solids that hide them are those last drawn in `framebuffer`.
void mote_paint_trails(canvas *self, compositor *cards, const mote_drawing *drawing,
                       const hdr_framebuffer *framebuffer);

// Lays the backdrop behind the solids, tints both with the cards that multiply, and lays the trails
// over them.
void mote_draw_canvas(const canvas *self, compositor *cards, const mote_drawing *drawing,
                      hdr_framebuffer *framebuffer);
