// Visits the discs near each lane's agent, in an order that is the same for any number of lanes.
#pragma once

#include "solvers/crowd/solver.h"
#include "solvers/crowd/vectors.h"

typedef struct nearby {
    const bins *grid;
    vint left, right;   // columns of bins; `right` is the first that is left out
    vint row, last_row; // of bins
    vint most;          // discs from a row, so that a crush costs a bounded time
    vint self, at, end; // discs
    bool has_seen_wide;
} nearby;

// Four times what a bin holds at the density limit, and some more.
static inline uint32_t most_in_bins(const crowd_solver *solver, int count) {
    float side = 1 / solver->grid.per_side;
    return 16 + (uint32_t)MIN(4 * (float)count * side * side * solver->desc.max_density, 1000);
}

// Covers every disc whose edge may be within `reach` of `centre`.
FORCE_INLINE nearby find_nearby(const crowd_solver *solver, vint self, vpoint centre,
                                vfloat reach) {
    const bins *grid = &solver->grid;
    vfloat range = vf_add(reach, vf_set(solver->usual_radius));
    nearby it = {.grid = grid, .self = self, .at = vi_set(0), .end = vi_set(0)};
    it.left = bin_along(vf_sub(centre.x, range), grid->corner.x, grid->per_side, grid->columns);
    it.right = bin_along(vf_add(centre.x, range), grid->corner.x, grid->per_side, grid->columns);
    it.right = vi_add(it.right, vi_set(1));
    it.row = bin_along(vf_sub(centre.y, range), grid->corner.y, grid->per_side, grid->rows);
    it.last_row = bin_along(vf_add(centre.y, range), grid->corner.y, grid->per_side, grid->rows);
    it.most = vi_mul(vi_sub(it.right, it.left), vi_set(most_in_bins(solver, 1)));
    return it;
}

FORCE_INLINE bool open_row(nearby *it) {
    const bins *grid = it->grid;
    vint has_row = vi_not(vi_less(it->last_row, it->row));
    if (vi_any(has_row)) {
        vint first_bin = vi_mul(vi_min(it->row, it->last_row), vi_set((uint32_t)grid->columns));
        it->at = vi_gather(grid->starts, vi_add(first_bin, it->left));
        it->end = vi_gather(grid->starts, vi_add(first_bin, it->right));
        it->end = vi_and(has_row, vi_min(it->end, vi_add(it->at, it->most)));
        it->row = vi_add(it->row, vi_set(1));
        return true;
    }

    if (it->has_seen_wide)
        return false;
    it->at = vi_set((uint32_t)first_wide(grid)[0]);
    it->end = vi_set((uint32_t)first_wide(grid)[1]);
    it->has_seen_wide = true;
    return true;
}

// A lane that has no disc this time gets its own.
FORCE_INLINE bool next_nearby(nearby *it, vint *other) {
    while (!vi_any(vi_less(it->at, it->end)))
        if (!open_row(it))
            return false;

    *other = vi_select(vi_less(it->at, it->end), it->at, it->self);
    it->at = vi_add(it->at, vi_set(1));
    return true;
}

FORCE_INLINE void gather_quads_of(const float *quads, vint discs, vfloat parts[4]) {
    int32_t starts[LANE_COUNT];
    vi_store(starts, vi_shift_left(discs, 2));
    vf_gather_quads(quads, starts, parts);
}
