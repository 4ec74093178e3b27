// 2D vectors, one to a SIMD lane, and the other lane shorthands that the crowd's sweeps share.
#pragma once

#include "base/simd/lanes.h"

typedef struct vpoint {
    vfloat x, y;
} vpoint;

FORCE_INLINE vpoint vp_load(const float *x, const float *y, int index) {
    return (vpoint){vf_load(x + index), vf_load(y + index)};
}

FORCE_INLINE void vp_store(float *x, float *y, int index, vpoint a) {
    vf_store(x + index, a.x);
    vf_store(y + index, a.y);
}

FORCE_INLINE vpoint vp_add(vpoint a, vpoint b) {
    return (vpoint){vf_add(a.x, b.x), vf_add(a.y, b.y)};
}

FORCE_INLINE vpoint vp_sub(vpoint a, vpoint b) {
    return (vpoint){vf_sub(a.x, b.x), vf_sub(a.y, b.y)};
}

FORCE_INLINE vpoint vp_scale(vpoint a, vfloat factor) {
    return (vpoint){vf_mul(a.x, factor), vf_mul(a.y, factor)};
}

FORCE_INLINE vpoint vp_select(vint mask, vpoint a, vpoint b) {
    return (vpoint){vf_select(mask, a.x, b.x), vf_select(mask, a.y, b.y)};
}

FORCE_INLINE vfloat vp_dot(vpoint a, vpoint b) {
    return vf_mul_add(a.x, b.x, vf_mul(a.y, b.y));
}

FORCE_INLINE vfloat vp_length(vpoint a) {
    return vf_sqrt(vp_dot(a, a));
}

// a / b, for a b that is never negative; 0 / 0 gives 0.
FORCE_INLINE vfloat vf_ratio(vfloat a, vfloat b) {
    return vf_div(a, vf_max(b, vf_set(1e-20f)));
}

// Shortens a vector that is longer than `limit`.
FORCE_INLINE vpoint vp_limit(vpoint a, vfloat limit) {
    return vp_scale(a, vf_min(vf_ratio(limit, vp_length(a)), vf_set(1)));
}

FORCE_INLINE vfloat vf_blend(vfloat a, vfloat b, vfloat t) {
    return vf_mul_add(vf_sub(b, a), t, a);
}

// Whether a lane has any of `bits`, which leave out the top one.
FORCE_INLINE vint vi_has(vint word, vint bits) {
    return vi_less(vi_set(0), vi_and(word, bits));
}

FORCE_INLINE bool vi_any(vint mask) {
    return vi_lane_bits(mask) != 0;
}

// The lanes of the vector at `index` that lie before `count`.
FORCE_INLINE vint vi_before(int index, int count) {
    return vi_less(vi_lane_numbers(), vi_set((uint32_t)(count - index)));
}

static inline float least_lane(vfloat values) {
    float lanes[LANE_COUNT];
    vf_store(lanes, values);
    float least = lanes[0];
    for (int lane = 1; lane < LANE_COUNT; lane++)
        least = MIN(least, lanes[lane]);
    return least;
}

static inline float greatest_lane(vfloat values) {
    return -least_lane(vf_neg(values));
}
