// The SIMD loops behind compositor.c: blending a band's cards, front to back.
#pragma once

#include "base/simd/dispatch.h"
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

// A small, round soft spot of one colour, which is the commonest card and needs no setup.
typedef struct round_spot {
    float x, y, radius; // in pixels; the radius is 0 for any other card
    float depth;
    float color[4];
} round_spot;

typedef void card_blender(const card_setup *setup, const card_band *band);
LANES_DECLARE(card_blender, mote_blend_card);

typedef struct spot_functions {
    // Fills a spot for each card, given as its first float's index from `cards`, and the range of
    // each that is round. There are MAX_LANES of each.
    void (*find)(const projector *to_screen, const framebuffer_level *level, const mote_card *cards,
                 const int32_t *starts, round_spot *spots, band_range *ranges);

    // `hardness` and `first_run` are as in card_setup.
    void (*blend)(const round_spot *spot, float hardness, int first_run, const card_band *band);
} spot_functions;

LANES_DECLARE(const spot_functions, mote_spot_functions);
