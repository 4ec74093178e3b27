// The deck: the cards of all layers, in the order in which they are drawn.
#pragma once

#include "render/geometry/ribbons.h"
#include "render/settings.h"

// A layer that is drawn as cards.
typedef struct suit {
    const layer *part;
    int texture;
    float area; // that an opaque card shades, over its squared size
} suit;

typedef struct draw_list {
    const mote_context *context;
    LIST(suit) suits;
    LIST(mote_texture) textures;
    LIST(mote_dots) dots;
    bool is_sorted;
    struct volume *shadows;
    struct splat_cloud *clouds;

    // A slot for each point of each suit. Pages that no frame reaches are never touched.
    int capacity;
    mote_card *slots, *dealt;
    float *depths;
    uint32_t *ranks;
    ribbon_room room;
    int dealt_count;
} draw_list;

// Lists the textures in `frame`, and with `keeps_dots` the layers that need no cards. NULL if the
// allocator refuses.
draw_list *mote_draw_list_create(arena *memory, const mote_effect *effect,
                                 const render_settings *plan, bool keeps_dots,
                                 mote_geometry *frame);
void mote_draw_list_destroy(draw_list *cards);

// Sets the frame's cards, under its light.
void mote_deal_cards(draw_list *cards, const mote_sim *sim, const lens *through,
                     mote_geometry *frame);
