// The deck: the cards of all layers, in the order in which they are drawn.
#pragma once

#include "render/settings.h"

typedef struct deck deck;

// A layer that is drawn as cards.
typedef struct suit {
    const layer *part;
    int texture;
    float area; // that an opaque card shades, over its squared size
} suit;

// Lists the textures in `frame`, and with `keeps_dots` the layers that need no cards. NULL if the
// allocator refuses.
deck *mote_deck_create(arena *memory, const mote_effect *effect, const shot *plan, bool keeps_dots,
                       mote_geometry *frame);
void mote_deck_destroy(deck *cards);

// NULL past the last.
const suit *mote_deck_suit(const deck *cards, int index);
bool mote_deck_is_sorted(const deck *cards);

// The most cards that a frame can have.
int mote_deck_capacity(const deck *cards);

// Sets the frame's cards, under its light.
void mote_deal_cards(deck *cards, const mote_sim *sim, const lens *through, mote_geometry *frame);
