// Agents sorted into square bins, for contacts, for queries, and to keep neighbours close in
// memory.
#pragma once

#include "base/memory.h"
#include "solvers/crowd/navigation/nav_grid.h"

typedef struct bins {
    mote_vec2 corner; // metres
    float per_side;
    int columns, rows;

    int32_t *starts; // where each bin begins in `order`, row after row, and then the end
    int32_t *order;  // the agents' rows, by bin
    int32_t *keys;   // the bin of each row
} bins;

// Sparse agents get larger bins, so that a sort's time follows the agents and not the map.
#define BINS_PER_AGENT 2
#define SPARE_BINS 16

static inline int max_bins(int agents) {
    return BINS_PER_AGENT * agents + SPARE_BINS;
}

bool mote_bins_init(bins *grid, int capacity, arena *memory);

// Lays bins of at least `side` metres over the part of the map that has agents, and sorts them in.
// If there are `radii`, discs above `widest` go into one more bin, after all others.
void mote_bins_sort(bins *grid, const nav_grid *map, const float *x, const float *y, int count,
                    float side, const float *radii, float widest);

// Where the wide discs begin in `order`, and then where they end.
static inline const int32_t *first_wide(const bins *grid) {
    return grid->starts + grid->columns * grid->rows;
}

// What lies outside the bins counts as in the nearest one.
static inline int bin_column(const bins *grid, float x) {
    return (int)mote_clamp((x - grid->corner.x) * grid->per_side, 0, (float)(grid->columns - 1));
}

static inline int bin_row(const bins *grid, float y) {
    return (int)mote_clamp((y - grid->corner.y) * grid->per_side, 0, (float)(grid->rows - 1));
}
