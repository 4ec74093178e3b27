// The draw list: the cards of all layers, in the order in which they are drawn.
#pragma once

#include "render/geometry/ribbons.h"
#include "render/settings.h"

// A layer that is drawn as cards.
typedef struct card_batch {
    const render_layer *layer;
    int texture;
    float area;   // shadowed by an opaque card, over its squared size
    bool is_tile; // its sprites fill their cards, and may abut
} card_batch;

typedef struct draw_list {
    const mote_context *context;
    LIST(card_batch) batches;
    LIST(mote_texture) textures;
    LIST(mote_dots) dots;
    bool is_sorted;
    struct volume *shadows;
    struct splat_cloud *clouds;

    // A slot for each particle of each batch. Pages that no frame reaches are never touched.
    int capacity;
    mote_card *slots, *ordered;
    float *depths;
    uint32_t *ranks;
    ribbon_scratch scratch;
    int ordered_count;
} draw_list;

static inline bool is_tile_texture(const draw_list *list, int texture) {
    for (int i = 0; i < list->batches.count; i++)
        if (list->batches.items[i].texture == texture)
            return list->batches.items[i].is_tile;
    return false;
}

// Lists the textures in `frame`, and with `keeps_dots` the layers that are drawn as dots instead of
// cards. NULL if memory runs out.
draw_list *mote_draw_list_create(arena *memory, const mote_effect *effect,
                                 const render_settings *settings, bool keeps_dots,
                                 mote_geometry *frame);
void mote_draw_list_destroy(draw_list *list);

// Makes room for that many points of each system. No frame can be built until this has succeeded.
bool mote_draw_list_reserve(draw_list *list, const int *capacities);

// Builds the frame's cards, lit by the frame's light, and sorts them if any are alpha blended.
void mote_draw_list_build(draw_list *list, const mote_sim *sim, const frame_camera *lens,
                          mote_geometry *frame);
