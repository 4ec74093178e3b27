// Agents sorted into square bins, for contacts, for queries, and to keep neighbours close in
// memory.
#pragma once

#include "base/memory.h"
#include "mote/math/shapes.h"
#include "solvers/crowd/navigation/nav_grid.h"
#include "solvers/crowd/vectors.h"

typedef struct bins {
    mote_vec2 corner; // metres
    float per_side;
    int columns, rows;

    int32_t *starts; // where each bin begins in `order`, row after row, and then the end
    int32_t *order;  // the agents' rows, by bin
    int32_t *keys;   // the bin of each row
    int32_t *dealt;  // scratch
} bins;

// Sparse agents get larger bins, so that a sort's time follows the agents and not the map.
#define BINS_PER_AGENT 2
#define SPARE_BINS 16

static inline int max_bins(int agents) {
    return BINS_PER_AGENT * agents + SPARE_BINS;
}

bool mote_bins_init(bins *grid, int capacity, arena *memory);

// The arrays are padded to a multiple of MAX_LANES.
typedef struct bin_input {
    const float *x, *y;
    int count;
    float side; // of a bin, at least, in metres

    // If there are `radii`, discs above `widest` go into one more bin, after all others.
    const float *radii;
    float widest;
} bin_input;

// Lays bins over the part of the map that has agents, and sorts them in.
void mote_bins_sort(const mote_context *context, bins *grid, const nav_grid *map, bin_input in);

// Each works on the rows from `start` to `end`.
typedef struct bin_sweeps {
    void (*bound)(const bin_input *in, int start, int end, mote_aabb2 *box); // widens `box`
    void (*find_keys)(const bins *grid, const bin_input *in, int start, int end);
} bin_sweeps;

LANES_DECLARE(const bin_sweeps, mote_bin_sweeps);

// Where the wide discs begin in `order`, and then where they end.
static inline const int32_t *first_wide(const bins *grid) {
    return grid->starts + grid->columns * grid->rows;
}

// What lies outside the bins counts as in the nearest one.
FORCE_INLINE vint bin_along(vfloat at, float corner, float per_side, int count) {
    vfloat scaled = vf_mul(vf_sub(at, vf_set(corner)), vf_set(per_side));
    return vf_to_int(vf_clamp(scaled, vf_set(0), vf_set((float)(count - 1))));
}

static inline int bin_column(const bins *grid, float x) {
    return (int)mote_clamp((x - grid->corner.x) * grid->per_side, 0, (float)(grid->columns - 1));
}

static inline int bin_row(const bins *grid, float y) {
    return (int)mote_clamp((y - grid->corner.y) * grid->per_side, 0, (float)(grid->rows - 1));
}
