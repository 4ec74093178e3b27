// The batched calls of mote/flow.h, and the lookups that they share with its single calls.
#pragma once

#include "mote/flow.h"
#include "solvers/crowd/vectors.h"

typedef struct flow_batch {
    mote_flow_grid grid;
    mote_flow_reading reading;
    const float *x, *y;
    const float *amounts;
    float *out_x, *out_y;
    float seconds;
    int count;
} flow_batch;

// Works on a whole number of vectors, from `start` to `end`.
typedef void flow_sweep(const flow_batch *batch, int start, int end);

typedef enum flow_task {
    FLOW_SPLAT,
    FLOW_SAMPLE,
    FLOW_ADVANCE,
    FLOW_TASK_COUNT,
} flow_task;

typedef struct flow_sweeps {
    flow_sweep *tasks[FLOW_TASK_COUNT];
} flow_sweeps;

LANES_DECLARE(const flow_sweeps, mote_flow_sweeps);

// Converts metres to cells, subtracts `shift`, and clamps the result from 0 to `last`.
FORCE_INLINE vfloat flow_coordinate(const mote_flow_grid *grid, vfloat at, float shift, int last) {
    vfloat cells = vf_sub(vf_mul(at, vf_set(1 / grid->cell)), vf_set(shift));
    return vf_clamp(cells, vf_set(0), vf_set((float)last));
}

FORCE_INLINE vint flow_index(const mote_flow_grid *grid, vint column, vint row) {
    return vi_add(vi_mul(row, vi_set((uint32_t)grid->width)), column);
}

FORCE_INLINE vint flow_column(const mote_flow_grid *grid, vfloat x) {
    return vf_to_int(flow_coordinate(grid, x, 0, grid->width - 1));
}

FORCE_INLINE vint flow_row(const mote_flow_grid *grid, vfloat y) {
    return vf_to_int(flow_coordinate(grid, y, 0, grid->height - 1));
}

FORCE_INLINE vint flow_cell(const mote_flow_grid *grid, vpoint position) {
    return flow_index(grid, flow_column(grid, position.x), flow_row(grid, position.y));
}

// At the edge, the cell stands in for its missing neighbour.
FORCE_INLINE vfloat flow_slope(const float *pressure, vint cell, vint coordinate, int count,
                               int stride) {
    vint before = vi_and(vi_less(vi_set(0), coordinate), vi_set((uint32_t)stride));
    vint after = vi_and(vi_less(coordinate, vi_set((uint32_t)count - 1)), vi_set((uint32_t)stride));
    return vf_mul(vf_sub(vf_from_bits(vi_gather(pressure, vi_add(cell, after))),
                         vf_from_bits(vi_gather(pressure, vi_sub(cell, before)))),
                  vf_set(0.5f));
}

FORCE_INLINE vpoint flow_gradient(const mote_flow_grid *grid, vint column, vint row) {
    vint cell = flow_index(grid, column, row);
    return (vpoint){flow_slope(grid->pressure, cell, column, grid->width, 1),
                    flow_slope(grid->pressure, cell, row, grid->height, grid->width)};
}
