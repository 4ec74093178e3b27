// A crowd in five calls a frame, over the caller's own arrays: density, pressure, velocity field.
//
//     mote_flow_clear(&grid);
//     mote_flow_splat_many(context, &grid, x, y, NULL, count, &error);
//     mote_flow_excess(&grid, 2.5f);
//     mote_flow_solve(&grid, 2);
//     mote_flow_steer(&grid, base_x, base_y, speed, 1);
//     mote_flow_advance(context, &grid, x, y, count, seconds, &error);
//
// This is the cheapest way to make a swarm spread out. It has no walls and no paths, and a crowd
// shakes and overfills at its goal. mote/crowd.h has none of those faults.
#ifndef MOTE_FLOW_H
#define MOTE_FLOW_H

#include "mote/base.h"
#include "mote/math/vec2.h"

// Cell (column c, row r) covers [c, c + 1) x [r, r + 1), times `cell`, and its values belong to its
// centre. A position off the grid counts as the nearest one on it.
typedef struct mote_flow_grid {
    int width, height; // from 2 to 4096
    float cell;

    // The caller's, each with width x height elements, row after row.
    float *density; // agents in each cell
    float *excess;
    float *pressure;
    mote_vec2 *velocity;
} mote_flow_grid;

// Says what is wrong with a grid. Given such a grid, a NULL array or a non-finite amount, limit,
// speed or weight, the calls that take no mote_error change nothing, and give false or zero.
MOTE_API bool mote_flow_check(const mote_flow_grid *grid, mote_error *error);

// Zeroes the density and the pressure.
MOTE_API bool mote_flow_clear(const mote_flow_grid *grid);

// Adds to the density of the cell that holds `position`.
MOTE_API bool mote_flow_splat(const mote_flow_grid *grid, mote_vec2 position, float amount);

// excess = max(density - limit, 0).
MOTE_API bool mote_flow_excess(const mote_flow_grid *grid, float limit);

// Gauss-Seidel sweeps of pressure = (its four neighbours + excess) / 4, from the pressure as it is.
// The cells at the edge are left alone.
MOTE_API bool mote_flow_solve(const mote_flow_grid *grid, int iterations);

// velocity = speed x normalize(base - pressure_weight x the pressure's gradient), or zero if that
// has no direction. `base_x` and `base_y` give each cell the direction in which its agents want to
// go.
MOTE_API bool mote_flow_steer(const mote_flow_grid *grid, const float *base_x, const float *base_y,
                              float speed, float pressure_weight);

typedef enum mote_flow_reading {
    MOTE_FLOW_BILINEAR, // the velocity, blended from the four nearest cells
    MOTE_FLOW_NEAREST,  // the velocity of the cell
    MOTE_FLOW_GRADIENT, // of the pressure at the cell, per cell, by central differences
} mote_flow_reading;

MOTE_API mote_vec2 mote_flow_sample(const mote_flow_grid *grid, mote_flow_reading reading,
                                    mote_vec2 position);

// Batches
//
// Each gives the same bits as the single calls would, in vector code. The arrays need no padding.

// NULL `amounts` are all 1. One that is not finite is left out.
MOTE_API bool mote_flow_splat_many(const mote_context *context, const mote_flow_grid *grid,
                                   const float *x, const float *y, const float *amounts, int count,
                                   mote_error *error);

MOTE_API bool mote_flow_sample_many(const mote_context *context, const mote_flow_grid *grid,
                                    mote_flow_reading reading, const float *x, const float *y,
                                    int count, float *out_x, float *out_y, mote_error *error);

// Adds `seconds` times its bilinear velocity to each position.
MOTE_API bool mote_flow_advance(const mote_context *context, const mote_flow_grid *grid, float *x,
                                float *y, int count, float seconds, mote_error *error);

#endif
