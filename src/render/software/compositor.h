// Blends cards into the framebuffer.
#pragma once

#include "render/geometry/draw_list.h"
#include "render/software/framebuffer.h"

typedef struct compositor compositor;

// For cards with the list's textures. NULL if memory runs out.
compositor *mote_compositor_create(arena *memory, const draw_list *list);
void mote_compositor_destroy(compositor *self);

// Makes room for all the cards that the list has room for.
bool mote_compositor_reserve(compositor *self, const draw_list *list);

// For mote_reserve_scratch.
size_t mote_compositor_scratch_size(const hdr_framebuffer *framebuffer);

// Cards from the back to the front.
typedef struct card_queue {
    const mote_card *cards;
    int count;
    const sort_entry *order; // whose items are their indices
    const round_spot *spots; // one for each of `cards`, or NULL
    bool multiplies;         // they tint the light and the `backdrop`, and hide nothing
} card_queue;

// Those of a list's latest frame that multiply, or the others.
static inline card_queue queue_of(const draw_list *list, bool multiplies) {
    const sort_entry *order = list->scratch.order;
    int tints = count_multiplying(order, list->ordered_count);
    return (card_queue){list->slots, multiplies ? tints : list->ordered_count - tints,
                        multiplies ? order : order + tints, multiplies ? NULL : found_spots(list),
                        multiplies};
}

// Blends the cards over level 0, except where the framebuffer's depths hide them. The framebuffer
// must have its `coverage` plane.
void mote_composite(compositor *self, hdr_framebuffer *framebuffer, const view *eye,
                    card_queue queue);
