// Copies a chunk of sorted cards' round spots into a bin for each band, which can then read its own
// straight through.
#pragma once

#include "render/software/blend.h"
#include "render/sort.h"

#define SORTED_CHUNK 4096 // cards
#define MOST_SPOT_BANDS (2 * LARGEST_SPOT_RADIUS / CARD_BAND + 1)

typedef struct spot_bins {
    round_spot spots[MOST_SPOT_BANDS * SORTED_CHUNK]; // whose places are counted from pixel 0
    int starts[MAX_BAND_GROUPS + 8];                  // each bin ends where the next starts
} spot_bins;

typedef struct spot_source {
    const spot_functions *functions;
    const framebuffer_level *level;
    const round_spot *spots;
    const sort_entry *order; // of `count` of them, from the back
    int count;
    int sharing;
} spot_source;

// For each card of a chunk.
typedef struct spot_scratch {
    round_spot spots[SORTED_CHUNK];
    band_range ranges[SORTED_CHUNK];
} spot_scratch;

// Chunks and indices are counted from the front. It leaves the ranges in `scratch`.
void mote_bin_spots(const spot_source *from, int chunk, spot_scratch *scratch, spot_bins *bins);
