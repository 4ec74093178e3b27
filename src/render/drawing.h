// What a drawing holds.
#pragma once

#include "render/deck.h"
#include "render/solids.h"

struct mote_drawing {
    arena memory; // holds the drawing itself
    const mote_effect *effect;
    shot plan;
    deck *cards;
    solids *opaque;
    mote_geometry frame;
    lens through; // that the frame was made for
};
