// What an agent reads from the grids, and how hard it steers.
#pragma once

#include "solvers/crowd/motion/pressure.h"
#include "solvers/crowd/navigation/locate.h"

// The heading's length is 1 over the terrain's cost.
FORCE_INLINE vpoint heading_of(vint word) {
    vint x = vi_shift_left(word, 32 - HEADING_X_SHIFT - HEADING_BITS);
    vpoint whole = {vf_from_int(vi_shift_right_signed(x, 32 - HEADING_BITS)),
                    vf_from_int(vi_shift_right_signed(word, HEADING_Y_SHIFT))};
    return vp_scale(whole, vf_set(1.0f / (float)HEADING_UNIT));
}

// `starts` are the lanes' cells times FIELD_CHANNELS.
//
// The nodes' push is smooth, but it has the wrong sign for ripples shorter than two cells, and
// alone it combs a crowd into stripes. The slope of the pressure within the cell is right for all
// ripples, but jumps at the cell's edges. A blend has neither fault.
FORCE_INLINE void read_field(const float *grid, int stride, const int32_t *starts, vpoint within,
                             vfloat field[FIELD_CHANNELS]) {
    vfloat rows[2][FIELD_CHANNELS];
    vfloat falls[2];
    UNROLL
    for (int row = 0; row < 2; row++) {
        const float *nodes = grid + row * FIELD_CHANNELS * stride;
        vfloat east[FIELD_CHANNELS];
        vf_gather_quads(nodes, starts, rows[row]);
        vf_gather_quads(nodes + FIELD_CHANNELS, starts, east);

        falls[row] = vf_sub(rows[row][FIELD_PRESSURE], east[FIELD_PRESSURE]);
        UNROLL
        for (int i = 0; i < FIELD_CHANNELS; i++)
            rows[row][i] = vf_blend(rows[row][i], east[i], within.x);
    }

    UNROLL
    for (int i = 0; i < FIELD_CHANNELS; i++)
        field[i] = vf_blend(rows[0][i], rows[1][i], within.y);

    vpoint sharp = {vf_blend(falls[0], falls[1], within.y),
                    vf_sub(rows[0][FIELD_PRESSURE], rows[1][FIELD_PRESSURE])};
    field[FIELD_PUSH_X] = vf_blend(field[FIELD_PUSH_X], sharp.x, vf_set(SHARPNESS));
    field[FIELD_PUSH_Y] = vf_blend(field[FIELD_PUSH_Y], sharp.y, vf_set(SHARPNESS));
}

// The fraction of its speed that an agent gives up to the pressure, from 0 to 1. What is left must
// outweigh friction, or a plug in a doorway would never clear.
FORCE_INLINE vfloat brake_at(const pressure *press, vfloat value) {
    return vf_min(vf_ratio(value, vf_add(value, vf_set(press->tuning.braking))), vf_set(MAX_BRAKE));
}

// A point beyond the cell extrapolates from its corners, and so never looks through a wall.
FORCE_INLINE vfloat read_nodes(const nav_grid *map, const float *grid, vint cell, vpoint within) {
    vfloat rows[2];
    UNROLL
    for (int row = 0; row < 2; row++) {
        const float *nodes = grid + row * map->stride;
        rows[row] = vf_blend(vf_from_bits(vi_gather(nodes, cell)),
                             vf_from_bits(vi_gather(nodes + 1, cell)), within.x);
    }
    return vf_blend(rows[0], rows[1], within.y);
}

// The highest acceleration from steering. The default stops an agent within a quarter of a cell and
// a quarter of a second.
FORCE_INLINE vfloat steering_limit(const mote_crowd_desc *desc, vfloat speed) {
    if (desc->acceleration > 0)
        return vf_set(desc->acceleration);
    return vf_mul(speed, vf_max(vf_mul(speed, vf_set(2 / desc->cell)), vf_set(4)));
}

static inline float knock_braking(const mote_crowd_desc *desc) {
    return desc->acceleration > 0 ? desc->acceleration : KNOCK_BRAKING;
}

// How far an agent at `moving` m/s goes while it steers to a halt, gently at the end.
FORCE_INLINE vfloat stopping_distance(vfloat limit, vfloat speed, vfloat moving) {
    vfloat over = vf_max(vf_sub(moving, vf_mul(speed, vf_set(0.5f))), vf_set(0));
    return vf_div(vf_mul_add(moving, speed, vf_mul(over, over)), vf_add(limit, limit));
}

// The fraction of the gap to its wanted velocity that an agent closes in `seconds`.
FORCE_INLINE vfloat steering_gain(vfloat limit, vfloat speed, vfloat seconds) {
    return vf_min(vf_div(vf_mul(vf_add(limit, limit), seconds), speed), vf_set(1));
}
