// Three-component vectors in lanes, as the solvers on the grid use them.
#pragma once

#include "base/simd/lanes.h"
#include "solvers/neighbour_grid/grid.h"

// Solvers take this many candidates at a time through two short loops. In one long loop, the chain
// from a position to the sums is more than the CPU can overlap.
#define BATCH 48

typedef struct vector_lanes {
    vfloat x, y, z;
} vector_lanes;

FORCE_INLINE vector_lanes v3_zero(void) {
    return (vector_lanes){vf_set(0.0f), vf_set(0.0f), vf_set(0.0f)};
}

// A point in each lane, from `first` on.
FORCE_INLINE vector_lanes v3_load(float *const arrays[3], int first) {
    return (vector_lanes){vf_load(arrays[0] + first), vf_load(arrays[1] + first),
                          vf_load(arrays[2] + first)};
}

// One point in all lanes.
FORCE_INLINE vector_lanes v3_broadcast(float *const arrays[3], int index) {
    return (vector_lanes){vf_set(arrays[0][index]), vf_set(arrays[1][index]),
                          vf_set(arrays[2][index])};
}

FORCE_INLINE vector_lanes v3_add(vector_lanes a, vector_lanes b) {
    return (vector_lanes){vf_add(a.x, b.x), vf_add(a.y, b.y), vf_add(a.z, b.z)};
}

FORCE_INLINE vector_lanes v3_sub(vector_lanes a, vector_lanes b) {
    return (vector_lanes){vf_sub(a.x, b.x), vf_sub(a.y, b.y), vf_sub(a.z, b.z)};
}

FORCE_INLINE vector_lanes v3_scale(vector_lanes a, vfloat factor) {
    return (vector_lanes){vf_mul(a.x, factor), vf_mul(a.y, factor), vf_mul(a.z, factor)};
}

FORCE_INLINE vector_lanes v3_keep(vint mask, vector_lanes a) {
    return (vector_lanes){vf_keep(mask, a.x), vf_keep(mask, a.y), vf_keep(mask, a.z)};
}

FORCE_INLINE vfloat v3_dot(vector_lanes a, vector_lanes b) {
    return vf_mul_add(a.z, b.z, vf_mul_add(a.y, b.y, vf_mul(a.x, b.x)));
}

// Writes the lanes of the group's points from `first` on to the rows that they came from.
FORCE_INLINE void scatter(const point_group *group, int first, vfloat values, void *results) {
    uint32_t lanes[LANE_COUNT];
    vf_store(lanes, values);

    const int32_t *rows = group->points->rows + first;
    int count = MIN(LANE_COUNT, group->first + group->count - first);
    UNROLL
    for (int i = 0; i < count; i++)
        memcpy((uint32_t *)results + rows[i], &lanes[i], sizeof *lanes);
}

// Stores the lanes that belong to the group; the next ones may be another worker's.
FORCE_INLINE void store_own(const point_group *group, int first, vfloat values, float *array) {
    float lanes[LANE_COUNT];
    int own = group->first + group->count - first;
    vf_store(own >= LANE_COUNT ? array + first : lanes, values);
    for (int i = 0; own < LANE_COUNT && i < own; i++)
        array[first + i] = lanes[i];
}

FORCE_INLINE void store_result(const point_group *group, int first, vector_lanes values) {
    store_own(group, first, values.x, group->points->result[0]);
    store_own(group, first, values.y, group->points->result[1]);
    store_own(group, first, values.z, group->points->result[2]);
}

// Runs the statement after it for each vector's worth of a group.
#define FOR_EACH_VECTOR(start, group) \
    for (int start = (group)->first; start < (group)->first + (group)->count; start += LANE_COUNT)
