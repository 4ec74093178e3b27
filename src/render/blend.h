// The sweep behind compositor.c: blends one card into a band of rows, behind what is there.
#pragma once

#include "base/dispatch.h"
#include "mote/drawing.h"
#include "render/film.h"

#define CARD_BAND 16 // rows

// Each row has four runs of `stride` floats: red, green and blue light, and what is still clear.
typedef struct card_band {
    int top;
    int stride;
    float *rows;
    const float *depths; // of the solids, from the picture's first row; NULL if there are none
} card_band;

// A value that is linear in a pixel's place.
typedef struct ramp {
    float x, y, constant;
} ramp;

// One frame of one level of a mipmap, and its share in the blend of up to four.
typedef struct texel_tap {
    const mote_vec4 *texels;
    int width, height;
    float weight;
} texel_tap;

// A card in the picture. On it, `along` runs from 0 to 1 and `across` from -1 to 1.
typedef struct placed_card {
    const mote_card *card;
    pixel_box box;
    bool is_flat;

    // A parallelogram, in perspective. Ramps start at the box's corner, and are over `divisor`.
    ramp along, across, divisor;

    // Any other card: its ends, in pixels. Each is a line that the next card of a ribbon shares.
    mote_vec2 middles[2], sides[2];

    float depth, depth_along, depth_across;
    texel_tap taps[4];
    int tap_count; // 0 for the soft spot
} placed_card;

typedef void blend_function(const placed_card *placed, const card_band *band);

LANES_DECLARE(blend_function, mote_blend_card);
