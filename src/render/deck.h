// The deck: the cards of all layers, in the order in which they are drawn.
#pragma once

#include "render/shot.h"

typedef struct deck deck;

// Lists the textures in `frame`, and with `keeps_dots` the layers that need no cards. NULL if the
// allocator refuses.
deck *mote_deck_create(arena *memory, const mote_effect *effect, const shot *plan, bool keeps_dots,
                       mote_geometry *frame);
void mote_deck_destroy(deck *cards);

// The most cards that a frame can have.
int mote_deck_capacity(const deck *cards);

// Sets the frame's cards, under its light.
void mote_deal_cards(deck *cards, const mote_sim *sim, const lens *through, mote_geometry *frame);
