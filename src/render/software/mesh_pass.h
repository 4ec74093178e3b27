// Draws a frame's solids on the film: lit, and hiding what is behind them.
#pragma once

#include "render/drawing.h"
#include "render/software/framebuffer.h"
#include "render/sprite_set.h"

typedef struct figures figures;

// NULL if the allocator refuses.
figures *mote_figures_create(arena *memory, const mote_drawing *drawing);
void mote_figures_destroy(figures *drawn);

// For mote_reserve_scratch.
size_t mote_figures_scratch_size(const figures *drawn, const hdr_framebuffer *canvas);

// The film must be blank, and have both its planes.
void mote_draw_figures(figures *drawn, hdr_framebuffer *canvas);

// After that, gives dots an alpha of 0 where their centres are hidden, until the next call.
void mote_hide_dots(figures *drawn, const hdr_framebuffer *canvas, sprite_set *dots);
