// The SIMD loops over whole columns that the grid's sort uses.
#include "solvers/neighbour_grid/vectors.h"

#include <math.h>

static extent find_extent(const float *values, int count) {
    vfloat lows = vf_set(INFINITY);
    vfloat highs = vf_set(-INFINITY);
    int done = 0;
    for (; done + LANE_COUNT <= count; done += LANE_COUNT) {
        vfloat some = vf_min(vf_load(values + done), vf_set(INFINITY));
        lows = vf_min(some, lows);
        highs = vf_max(some, highs);
    }
    for (; done < count; done++) {
        vfloat one = vf_min(vf_set(values[done]), vf_set(INFINITY));
        lows = vf_min(one, lows);
        highs = vf_max(one, highs);
    }

    float low[LANE_COUNT];
    float high[LANE_COUNT];
    vf_store(low, lows);
    vf_store(high, highs);

    extent all = {low[0], high[0]};
    for (int i = 1; i < LANE_COUNT; i++)
        all = (extent){MIN(low[i], all.low), MAX(high[i], all.high)};
    return all;
}

static void clear_non_finite(float *values, int count) {
    for (int i = 0; i < count; i += LANE_COUNT) {
        vfloat some = vf_load(values + i);
        vf_store(values + i, vf_keep(vf_is_finite(some), some));
    }
}

static void nudge(float *values, const int32_t *rows, int count, int axis, float most) {
    static const uint32_t strides[3] = {NUDGE_STRIDES};
    vint stride = vi_set(strides[axis]);
    vfloat unit = vf_set(most * 0x1p-31f);
    for (int i = 0; i < count; i += LANE_COUNT) {
        vfloat shift = vf_from_int(vi_mul(vi_load(rows + i), stride));
        vf_store(values + i, vf_mul_add(shift, unit, vf_load(values + i)));
    }
}

const column_sweeps LANES_NAME(mote_column_sweeps) = {find_extent, clear_non_finite, nudge};
