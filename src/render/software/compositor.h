// Blends cards into the framebuffer.
#pragma once

#include "render/geometry/draw_list.h"
#include "render/software/framebuffer.h"

typedef struct compositor compositor;

// For cards with the list's textures. NULL if memory runs out.
compositor *mote_compositor_create(arena *memory, const draw_list *list);
void mote_compositor_destroy(compositor *self);

// Makes room for that many cards.
bool mote_compositor_reserve(compositor *self, int capacity);

// For mote_reserve_scratch.
size_t mote_compositor_scratch_size(const hdr_framebuffer *framebuffer);

// Blends the cards over level 0, except where the framebuffer's depths hide them. The framebuffer
// must have its `coverage` plane.
void mote_composite(compositor *self, hdr_framebuffer *framebuffer, const view *eye,
                    const mote_card *cards, int count);
