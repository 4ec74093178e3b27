// The sweeps behind compositor.c: finding a band's cards, and blending each behind what is there.
#pragma once

#include "base/simd/dispatch.h"
#include "render/software/framebuffer.h"
#include "render/software/mipmap.h"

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

// A value that is linear along a card.
typedef struct slope {
    float start, rise;
} slope;

// One frame of one level of a mipmap, and its share in the blend of up to four.
typedef struct texel_tap {
    const texel_patch *planes[2];
    float width, height;
    float weight;
} texel_tap;

// A card in the picture. On it, `along` runs from 0 to 1 and `across` from -1 to 1.
typedef struct placed_card {
    pixel_box box;
    bool is_flat;

    // A parallelogram, in perspective. Ramps start at the box's corner, and are over `divisor`.
    ramp along, across, divisor;

    // Any other card: its ends, in pixels. Each is a line that the next card of a ribbon shares.
    mote_vec2 middles[2], sides[2];

    slope color[4];
    slope lengthwise; // 2 u - 1
    slope blur;
    slope depth;
    float depth_across;
    float hardness; // 1 over the card's softness
    texel_tap taps[4];
    int tap_count; // 0 for the soft spot
} placed_card;

// The bands that a card meets: their number, above the first of them.
typedef uint32_t band_range;
#define BAND_BITS 16

#define PICK_GROUP 32 // cards

typedef struct blend_sweeps {
    // A bit for each card of a group that meets the band.
    uint32_t (*pick)(const band_range *group, int band);
    void (*blend)(const placed_card *placed, const card_band *band);
} blend_sweeps;

LANES_DECLARE(const blend_sweeps, mote_blend_sweeps);
