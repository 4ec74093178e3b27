// The draw list: the cards of all layers, in the order in which they are drawn.
#pragma once

#include "render/geometry/depth_order.h"
#include "render/geometry/faces.h"
#include "render/geometry/grid_layers.h"
#include "render/geometry/plexus.h"
#include "render/geometry/ribbons.h"
#include "render/geometry/round_spots.h"
#include "render/settings.h"

// A layer that is drawn as cards.
typedef struct card_batch {
    const render_layer *layer;
    int texture;
    float area;   // shadowed by an opaque card, over its squared size
    bool is_tile; // its sprites fill their cards, and may abut
    int bokeh;    // as in card_layer
} card_batch;

static inline int slots_per_point(const card_batch *batch) {
    return batch->layer->style->kind == STYLE_PLEXUS ? batch->layer->style->lines : 1;
}

// Only sprites and streaks paint trails.
static inline bool has_cards_for(const card_batch *batch, const frame_camera *lens) {
    return lens->paint == 0 || batch->layer->style->kind <= STYLE_STREAKS;
}

// Where cards are built. Each array needs MAX_LANES spare slots at its end.
typedef struct card_slots {
    mote_card *cards;
    float *depths; // 0 for a slot with no card
    uint32_t *ranks;
} card_slots;

static inline card_slots slots_from(card_slots all, int first) {
    return (card_slots){all.cards + first, all.depths + first, all.ranks + first};
}

typedef struct draw_list {
    mote_context *context;
    LIST(card_batch) batches;
    LIST(mote_texture) textures;
    int skin_count;                        // the first textures, which are those of solids
    LIST(const render_layer *) dot_layers; // one for each of `dots`
    LIST(mote_dots) dots;
    bool is_sorted;
    bool multiplies, has_plexus; // as any batch does
    int bokeh_sides, bokeh;      // the camera's, and the texture once a batch needs it

    // Set by a renderer that follows `scratch.order` itself. A frame's cards are then all the
    // slots.
    bool leaves_slots;

    // Set by a renderer that blends `spots`; and if it needs no card for a slot that has one.
    bool finds_spots, skips_cards;

    // The first slots. Their texture is MOTE_NO_TEXTURE if no solid can be translucent.
    face_list faces;
    grid_layers grids; // whose textures are the last

    // A slot for each face, each card of a grid, and each particle of each batch. Pages that no
    // frame reaches are never touched.
    int capacity;
    mote_card *slots, *ordered;
    round_spot *spots; // NULL if no batch can have any
    float *depths;
    uint32_t *ranks;
    ribbon_scratch scratch;
    plexus_scratch plexus;
    int ordered_count;
} draw_list;

// Of the latest frame, counted from the back.
static inline mote_card *drawn_card(const draw_list *list, int index) {
    return &list->slots[sort_item(list->scratch.order[index])];
}

// One for each slot of the latest frame, or NULL.
static inline round_spot *found_spots(const draw_list *list) {
    return list->finds_spots ? list->spots : NULL;
}

static inline bool may_have_cards(const draw_list *list) {
    return list->batches.count > 0 || list->textures.count > list->skin_count;
}

static inline bool is_tile_texture(const draw_list *list, int texture) {
    for (int i = 0; i < list->batches.count; i++)
        if (list->batches.items[i].texture == texture)
            return list->batches.items[i].is_tile;
    return false;
}

// Lists the textures in `frame`, and with `keeps_dots` the layers that are drawn as dots instead of
// cards. NULL if memory runs out.
draw_list *mote_draw_list_create(arena *memory, const mote_effect *effect,
                                 const render_settings *settings, const solids *meshes,
                                 bool keeps_dots, mote_geometry *frame);
void mote_restyle_dots(draw_list *list);
void mote_draw_list_destroy(draw_list *list);

// For when the host has made something translucent. Dots become cards, so reserve room again.
bool mote_draw_list_begin_sorting(arena *memory, draw_list *list, const render_settings *settings);

// Makes room for `faces.room` faces, and that many points of each system. No frame can be built
// until this has succeeded.
bool mote_draw_list_reserve(draw_list *list, const int *capacities);

// Builds the cards of the sim's particles, unsorted, in slots_per_point for each of each batch.
// Returns the number of slots.
int mote_draw_list_fill(const draw_list *list, const mote_sim *sim, const frame_camera *lens,
                        const lighting *lights, card_slots to);

// Adds the other cards to the faces, and sorts all if any are alpha
// blended.
void mote_draw_list_build(draw_list *list, const mote_sim *sim, const frame_camera *lens,
                          const lighting *lights, mote_geometry *frame);
