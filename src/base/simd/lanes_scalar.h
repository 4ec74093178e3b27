// One lane in plain C: the reference for the other instruction sets. Include lanes.h.
#pragma once

#include "base/common.h"

#include <math.h>

#define LANE_COUNT 1
#define LANES_NAME(name) name##_scalar

typedef float vfloat;
typedef uint32_t vint;

// Loads and stores need no alignment.
FORCE_INLINE vfloat vf_load(const void *from) {
    vfloat a;
    memcpy(&a, from, sizeof a);
    return a;
}

FORCE_INLINE vint vi_load(const void *from) {
    vint a;
    memcpy(&a, from, sizeof a);
    return a;
}

FORCE_INLINE void vf_store(void *to, vfloat a) {
    memcpy(to, &a, sizeof a);
}

FORCE_INLINE void vi_store(void *to, vint a) {
    memcpy(to, &a, sizeof a);
}

FORCE_INLINE vfloat vf_set(float value) {
    return value;
}

FORCE_INLINE vint vi_set(uint32_t value) {
    return value;
}

// 0, 1, 2 and so on.
FORCE_INLINE vint vi_lane_numbers(void) {
    return 0;
}

// Each lane's element of an array of 32-bit values.
FORCE_INLINE vint vi_gather(const void *from, vint indices) {
    return vi_load((const uint32_t *)from + (int32_t)indices);
}

// For each lane, the four floats from `from + starts[lane]` on: much faster than four gathers.
FORCE_INLINE void vf_gather_quads(const float *from, const int32_t *starts, vfloat parts[4]) {
    memcpy(parts, from + starts[0], 4 * sizeof *from);
}

// Stores the four parts of the first lane, then those of the second, and so on.
FORCE_INLINE void vf_store_quads(float *to, const vfloat parts[4]) {
    memcpy(to, parts, 4 * sizeof *to);
}

// Undoes vf_gather_quads. Lanes with the same start must hold the same values.
FORCE_INLINE void vf_scatter_quads(float *to, const int32_t *starts, const vfloat parts[4]) {
    vf_store_quads(to + starts[0], parts);
}

FORCE_INLINE vint vf_bits(vfloat a) {
    return bits_of_float(a);
}

FORCE_INLINE vfloat vf_from_bits(vint a) {
    return float_of_bits(a);
}

FORCE_INLINE vfloat vf_from_int(vint a) {
    return (float)(int32_t)a;
}

// Toward zero. A NaN, or a value that does not fit, gives 0x80000000.
FORCE_INLINE vint vf_to_int(vfloat a) {
    return fabsf(a) < 0x1p31f ? (uint32_t)(int32_t)a : 0x80000000;
}

FORCE_INLINE vfloat vf_add(vfloat a, vfloat b) {
    return a + b;
}

FORCE_INLINE vfloat vf_sub(vfloat a, vfloat b) {
    return a - b;
}

FORCE_INLINE vfloat vf_mul(vfloat a, vfloat b) {
    return a * b;
}

FORCE_INLINE vfloat vf_div(vfloat a, vfloat b) {
    return a / b;
}

FORCE_INLINE vfloat vf_sqrt(vfloat a) {
    return sqrtf(a);
}

// Both give b if either is NaN, or both are zero.
FORCE_INLINE vfloat vf_min(vfloat a, vfloat b) {
    return a < b ? a : b;
}

FORCE_INLINE vfloat vf_max(vfloat a, vfloat b) {
    return a > b ? a : b;
}

// To the nearest whole number; a tie goes to the even one.
FORCE_INLINE vfloat vf_round(vfloat a) {
    return rintf(a);
}

FORCE_INLINE vfloat vf_floor(vfloat a) {
    return floorf(a);
}

// Comparisons give masks, and are false for a NaN.
FORCE_INLINE vint vf_less(vfloat a, vfloat b) {
    return 0u - (a < b);
}

FORCE_INLINE vint vf_less_equal(vfloat a, vfloat b) {
    return 0u - (a <= b);
}

FORCE_INLINE vint vf_equal(vfloat a, vfloat b) {
    return 0u - (a == b);
}

// Integers wrap.
FORCE_INLINE vint vi_add(vint a, vint b) {
    return a + b;
}

FORCE_INLINE vint vi_sub(vint a, vint b) {
    return a - b;
}

FORCE_INLINE vint vi_mul(vint a, vint b) {
    return a * b;
}

FORCE_INLINE vint vi_and(vint a, vint b) {
    return a & b;
}

FORCE_INLINE vint vi_and_not(vint a, vint b) {
    return a & ~b;
}

FORCE_INLINE vint vi_or(vint a, vint b) {
    return a | b;
}

FORCE_INLINE vint vi_xor(vint a, vint b) {
    return a ^ b;
}

// `shift` is from 0 to 31.
FORCE_INLINE vint vi_shift_left(vint a, int shift) {
    return a << shift;
}

FORCE_INLINE vint vi_shift_right(vint a, int shift) {
    return a >> shift;
}

FORCE_INLINE vint vi_shift_right_signed(vint a, int shift) {
    return (uint32_t)((int32_t)a >> shift);
}

FORCE_INLINE vint vi_equal(vint a, vint b) {
    return 0u - (a == b);
}

// Signed, as are vi_min and vi_max.
FORCE_INLINE vint vi_less(vint a, vint b) {
    return 0u - ((int32_t)a < (int32_t)b);
}

// a where the mask is set, and b elsewhere.
FORCE_INLINE vint vi_select(vint mask, vint a, vint b) {
    return (mask & a) | (~mask & b);
}

FORCE_INLINE vfloat vf_select(vint mask, vfloat a, vfloat b) {
    return mask ? a : b;
}

FORCE_INLINE vint vi_min(vint a, vint b) {
    return (int32_t)a < (int32_t)b ? a : b;
}

FORCE_INLINE vint vi_max(vint a, vint b) {
    return (int32_t)a < (int32_t)b ? b : a;
}

// A mask as one bit a lane, the first lane lowest.
FORCE_INLINE uint32_t vi_lane_bits(vint mask) {
    return mask >> 31;
}

// Of a's lanes followed by b's, those at even indices and those at odd indices.
FORCE_INLINE vfloat vf_evens(vfloat a, vfloat b) {
    (void)b;
    return a;
}

FORCE_INLINE vfloat vf_odds(vfloat a, vfloat b) {
    (void)a;
    return b;
}

// Undoes that split: the first and the second half of evens[0], odds[0], evens[1] and so on.
FORCE_INLINE vfloat vf_zip_low(vfloat evens, vfloat odds) {
    (void)odds;
    return evens;
}

FORCE_INLINE vfloat vf_zip_high(vfloat evens, vfloat odds) {
    (void)evens;
    return odds;
}
