// A short form of the commonest card, which the software renderer blends with no setup.
#pragma once

#include "base/simd/dispatch.h"
#include "mote/drawing.h"
#include "render/camera/view.h"

#define CARD_WORDS ((int)(sizeof(mote_card) / sizeof(float)))

// A larger one gains more from skipping what is hidden than it loses in setup.
#define LARGEST_SPOT_RADIUS 16 // pixels

// A small, round soft spot of one colour.
typedef struct round_spot {
    float x, y;    // in pixels, to the right of and below the picture's centre
    float radius;  // in pixels; 0 for any other card
    int32_t index; // for the renderer: its place in the order of drawing
    float color[4];
} round_spot;

// For gathering and scattering a lane for each of consecutive cards or spots.
static const int32_t card_starts[MAX_LANES] = {0,
                                               CARD_WORDS,
                                               2 * CARD_WORDS,
                                               3 * CARD_WORDS,
                                               4 * CARD_WORDS,
                                               5 * CARD_WORDS,
                                               6 * CARD_WORDS,
                                               7 * CARD_WORDS};
static const int32_t spot_starts[MAX_LANES] = {0, 8, 16, 24, 32, 40, 48, 56};

// Fills a spot for each card. It may read and write up to MAX_LANES too many.
typedef void spot_finder(const frame_camera *lens, const mote_card *cards, int count,
                         round_spot *spots);
LANES_DECLARE(spot_finder, mote_find_round_spots);
