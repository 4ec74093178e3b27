// A minimal crowd for your own arrays. Each frame, count agents into a density grid, solve for
// pressure, build a velocity field and move the agents along it.
//
//     mote_flow_clear(&grid);
//     mote_flow_splat_many(context, &grid, x, y, NULL, count, &error);
//     mote_flow_excess(&grid, 2.5f);
//     mote_flow_solve(&grid, 2);
//     mote_flow_steer(&grid, base_x, base_y, speed, 1);
//     mote_flow_advance(context, &grid, x, y, count, seconds, &error);
//
// This is the cheapest way to make a swarm spread out. It has no walls or pathfinding, and agents
// jitter and pile up at their goal. For a full crowd, use mote/crowd.h.
#ifndef MOTE_FLOW_H
#define MOTE_FLOW_H

#include "mote/base.h"
#include "mote/math/vec2.h"

// Cell (column c, row r) covers [c, c + 1) x [r, r + 1), times `cell`, and its values belong to its
// centre. A position off the grid counts as the nearest one on it.
typedef struct mote_flow_grid {
    int width, height; // from 2 to 4096
    float cell;        // the side of a cell, in the units of positions

    // Arrays that you allocate, each of width x height elements, row after row.
    float *density; // agents in each cell
    float *excess;
    float *pressure;
    mote_vec2 *velocity;
} mote_flow_grid;

// Checks a grid, and explains any problem in `error`. The functions below that take no mote_error
// do nothing and return false or zero if the grid is invalid, an array is NULL, or an amount,
// limit, speed or weight is not finite.
MOTE_API bool mote_flow_check(const mote_flow_grid *grid, mote_error *error);

// Zeroes the density and the pressure.
MOTE_API bool mote_flow_clear(const mote_flow_grid *grid);

// Adds to the density of the cell that holds `position`.
MOTE_API bool mote_flow_splat(const mote_flow_grid *grid, mote_vec2 position, float amount);

// Sets each cell's excess to max(density - limit, 0).
MOTE_API bool mote_flow_excess(const mote_flow_grid *grid, float limit);

// Runs Gauss-Seidel sweeps of pressure = (sum of the four neighbours + excess) / 4, starting from
// the current pressure. Border cells are left unchanged.
MOTE_API bool mote_flow_solve(const mote_flow_grid *grid, int iterations);

// Sets each cell's velocity to speed * normalize(base - pressure_weight * pressure gradient), or to
// zero if that vector is zero. `base_x` and `base_y` hold, for each cell, the direction in which
// its agents want to go.
MOTE_API bool mote_flow_steer(const mote_flow_grid *grid, const float *base_x, const float *base_y,
                              float speed, float pressure_weight);

typedef enum mote_flow_reading {
    MOTE_FLOW_BILINEAR, // the velocity, blended from the four nearest cells
    MOTE_FLOW_NEAREST,  // the velocity of the cell
    MOTE_FLOW_GRADIENT, // the cell's pressure gradient, per cell, by central differences
} mote_flow_reading;

// Samples the velocity or the pressure gradient at a position.
MOTE_API mote_vec2 mote_flow_sample(const mote_flow_grid *grid, mote_flow_reading reading,
                                    mote_vec2 position);

// Batches
//
// These use SIMD, and give the same bits as the single calls. The arrays need no padding.

// mote_flow_splat for `count` positions. NULL `amounts` means all 1. Non-finite amounts are
// skipped.
MOTE_API bool mote_flow_splat_many(const mote_context *context, const mote_flow_grid *grid,
                                   const float *x, const float *y, const float *amounts, int count,
                                   mote_error *error);

// mote_flow_sample for `count` positions.
MOTE_API bool mote_flow_sample_many(const mote_context *context, const mote_flow_grid *grid,
                                    mote_flow_reading reading, const float *x, const float *y,
                                    int count, float *out_x, float *out_y, mote_error *error);

// Moves each position by `seconds` times the bilinear velocity there.
MOTE_API bool mote_flow_advance(const mote_context *context, const mote_flow_grid *grid, float *x,
                                float *y, int count, float seconds, mote_error *error);

#endif
