// The SIMD loops behind compositor.c: blending a band's cards, front to back.
#pragma once

#include "base/simd/dispatch.h"
#include "render/geometry/round_spots.h"
#include "render/software/framebuffer.h"
#include "render/software/mipmap.h"
#include "render/software/projector.h"

#define CARD_BAND 16 // rows

// A lower transmittance counts as opaque, so that the cards behind it cost almost nothing.
#define OPAQUE (1.0f / 4096)

// Each row has four runs of `stride` floats: red, green and blue light, and transmittance. If the
// framebuffer keeps matter apart, three more runs hold the matter's light.
typedef struct card_band {
    int top;
    int width, height; // in pixels of the picture
    int stride;
    int pitch; // floats from one row to the next
    float *rows;
    const float *depths; // of the solids, from the picture's first row; NULL if there are none
    bool multiplies;     // the first three runs then hold the share of each colour that is absorbed
} card_band;

#define MATTER_RUN 4

// A value that is linear in a pixel's position.
typedef struct plane_equation {
    float x, y, constant;
} plane_equation;

// A value that is linear along a card.
typedef struct card_slope {
    float start, rise;
} card_slope;

typedef enum card_form {
    FORM_FLAT, // a parallelogram
    FORM_STRIP,
    FORM_FACE, // a triangle, whose edges are multisampled
} card_form;

// A card set up for rasterising. On the card, `along` runs from 0 to 1 and `across` from -1 to 1.
typedef struct card_setup {
    pixel_box box;
    card_form form;
    int first_run; // of the three that its light goes to

    // A parallelogram, in perspective. The planes start at the box's corner; `along` and `across`
    // are divided by `divisor`. For a face, `across` is divided by `along`.
    plane_equation along, across, divisor;

    // Any other card: its ends, in pixels. Each is a line that the next card of a ribbon shares.
    mote_vec2 middles[2], sides[2];

    card_slope color[4];
    card_slope lengthwise; // 2 u - 1
    card_slope blur;
    card_slope depth;
    float depth_across;
    float hardness; // 1 over the card's softness
    texel_tap taps[4];
    int tap_count; // 0 for the soft spot
    bool repeats;  // along the card

    // For a face, or a tile that hides: its opacity, and the base-2 logarithm of what it lets
    // through. Else 0.
    float opacity, log_transmittance;
} card_setup;

// The bands that a card overlaps: their count in the high bits, and the first band in the low.
typedef uint32_t band_range;
#define BAND_BITS 16
#define NOT_A_SPOT 1 // as a range: it has no bands, but is not 0

// In a tall picture, 2 to the power of `sharing` bands share each row of bits or bin of spots.
#define MAX_BAND_GROUPS 256

static inline uint32_t first_group(band_range range, int sharing) {
    return (range & ((1 << BAND_BITS) - 1)) >> sharing;
}

// The range must have bands.
static inline uint32_t last_group(band_range range, int sharing) {
    return ((range & ((1 << BAND_BITS) - 1)) + (range >> BAND_BITS) - 1) >> sharing;
}

typedef void card_blender(const card_setup *setup, const card_band *band);
LANES_DECLARE(card_blender, mote_blend_card);

typedef struct spot_functions {
    // Gives each spot's range, or NOT_A_SPOT. It rounds `count` up to a multiple of its lanes.
    void (*find_ranges)(const framebuffer_level *level, const round_spot *spots, int count,
                        band_range *ranges);

    // The spots of both have their places counted from pixel 0. The rest is as in card_setup.
    void (*blend)(const round_spot *spot, float depth, float hardness, int first_run,
                  const card_band *band);
} spot_functions;

LANES_DECLARE(const spot_functions, mote_spot_functions);
