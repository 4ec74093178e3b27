// Reads and writes the rows and blocks of sweeps.h in SIMD code.
#pragma once

#include "solvers/constraints/sweeps.h"
#include "solvers/neighbour_grid/vectors.h"

// Runs the statement after it for each vector's worth of some packs.
#define FOR_EACH_PACK(i, lane, first, end) \
    for (int i = (first); i < (end); i++)  \
        for (int lane = 0; lane < MAX_LANES; lane += LANE_COUNT)

typedef struct point_lanes {
    vector_lanes at;
    vfloat inverse_mass;
} point_lanes;

// `rows` is the first of three.
FORCE_INLINE vector_lanes load_rows(const float *rows, int lane) {
    return (vector_lanes){vf_load(rows + lane), vf_load(rows + MAX_LANES + lane),
                          vf_load(rows + 2 * MAX_LANES + lane)};
}

FORCE_INLINE void store_rows(float *rows, int lane, vector_lanes v) {
    vf_store(rows + lane, v.x);
    vf_store(rows + MAX_LANES + lane, v.y);
    vf_store(rows + 2 * MAX_LANES + lane, v.z);
}

FORCE_INLINE vector_lanes add_scaled(vector_lanes a, vector_lanes b, vfloat factor) {
    return v3_add(a, v3_scale(b, factor));
}

FORCE_INLINE vfloat length_of(vector_lanes v) {
    return vf_sqrt(v3_dot(v, v));
}

// `offsets` are those of one of a pack's points.
FORCE_INLINE point_lanes load_point(const float *blocks, const int32_t *offsets, int lane,
                                    bool is_tiled) {
    if (is_tiled)
        return (point_lanes){load_rows(blocks + *offsets, lane),
                             vf_load(blocks + *offsets + 3 * MAX_LANES + lane)};

    vfloat quads[4];
    vf_gather_quads(blocks, offsets + lane, quads);
    return (point_lanes){{quads[0], quads[1], quads[2]}, quads[3]};
}

FORCE_INLINE void store_point(float *blocks, const int32_t *offsets, int lane, bool is_tiled,
                              point_lanes p) {
    if (is_tiled)
        store_rows(blocks + *offsets, lane, p.at);
    else
        vf_scatter_quads(blocks, offsets + lane,
                         (vfloat[]){p.at.x, p.at.y, p.at.z, p.inverse_mass});
}

// The offsets of a block's own slots.
static const int32_t whole_block[MAX_LANES] = {0, 4, 8, 12, 16, 20, 24, 28};
