// Four lanes on WebAssembly's simd128. Include lanes.h.
#pragma once

#include "base/common.h"

#include <wasm_simd128.h>

#define LANE_COUNT 4
#define LANES_NAME(name) name##_wasm

typedef v128_t vfloat;
typedef v128_t vint;

FORCE_INLINE vfloat vf_load(const void *from) {
    return wasm_v128_load(from);
}

FORCE_INLINE vint vi_load(const void *from) {
    return wasm_v128_load(from);
}

FORCE_INLINE void vf_store(void *to, vfloat a) {
    wasm_v128_store(to, a);
}

FORCE_INLINE void vi_store(void *to, vint a) {
    wasm_v128_store(to, a);
}

FORCE_INLINE vfloat vf_set(float value) {
    return wasm_f32x4_splat(value);
}

FORCE_INLINE vint vi_set(uint32_t value) {
    return wasm_u32x4_splat(value);
}

// Only four-lane sets have this.
FORCE_INLINE vint vi_set_four(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return wasm_u32x4_make(a, b, c, d);
}

FORCE_INLINE vint vi_lane_numbers(void) {
    return wasm_i32x4_const(0, 1, 2, 3);
}

FORCE_INLINE vint vi_gather(const void *from, vint indices) {
    const uint32_t *values = from;
    vint a = wasm_v128_load32_zero(values + wasm_i32x4_extract_lane(indices, 0));
    a = wasm_v128_load32_lane(values + wasm_i32x4_extract_lane(indices, 1), a, 1);
    a = wasm_v128_load32_lane(values + wasm_i32x4_extract_lane(indices, 2), a, 2);
    return wasm_v128_load32_lane(values + wasm_i32x4_extract_lane(indices, 3), a, 3);
}

FORCE_INLINE vfloat vf_evens(vfloat a, vfloat b) {
    return wasm_i32x4_shuffle(a, b, 0, 2, 4, 6);
}

FORCE_INLINE vfloat vf_odds(vfloat a, vfloat b) {
    return wasm_i32x4_shuffle(a, b, 1, 3, 5, 7);
}

FORCE_INLINE vfloat vf_zip_low(vfloat evens, vfloat odds) {
    return wasm_i32x4_shuffle(evens, odds, 0, 4, 1, 5);
}

FORCE_INLINE vfloat vf_zip_high(vfloat evens, vfloat odds) {
    return wasm_i32x4_shuffle(evens, odds, 2, 6, 3, 7);
}

FORCE_INLINE void transpose_lanes(vfloat rows[4]) {
    vfloat low_02 = vf_zip_low(rows[0], rows[2]);
    vfloat low_13 = vf_zip_low(rows[1], rows[3]);
    vfloat high_02 = vf_zip_high(rows[0], rows[2]);
    vfloat high_13 = vf_zip_high(rows[1], rows[3]);
    rows[0] = vf_zip_low(low_02, low_13);
    rows[1] = vf_zip_high(low_02, low_13);
    rows[2] = vf_zip_low(high_02, high_13);
    rows[3] = vf_zip_high(high_02, high_13);
}

FORCE_INLINE void vf_gather_quads(const float *from, const int32_t *starts, vfloat parts[4]) {
    UNROLL
    for (int i = 0; i < 4; i++)
        parts[i] = vf_load(from + starts[i]);
    transpose_lanes(parts);
}

FORCE_INLINE void vf_scatter_quads(float *to, const int32_t *starts, const vfloat parts[4]) {
    vfloat quads[4] = {parts[0], parts[1], parts[2], parts[3]};
    transpose_lanes(quads);
    UNROLL
    for (int i = 0; i < 4; i++)
        vf_store(to + starts[i], quads[i]);
}

FORCE_INLINE void vf_store_quads(float *to, const vfloat parts[4]) {
    static const int32_t starts[] = {0, 4, 8, 12};
    vf_scatter_quads(to, starts, parts);
}

FORCE_INLINE vint vf_bits(vfloat a) {
    return a;
}

FORCE_INLINE vfloat vf_from_bits(vint a) {
    return a;
}

FORCE_INLINE vfloat vf_from_int(vint a) {
    return wasm_f32x4_convert_i32x4(a);
}

FORCE_INLINE vint vf_to_int(vfloat a) {
    // The instruction saturates, and gives 0 for a NaN. So a NaN is first made the least int, and
    // the greatest is then wrapped round to it.
    vint saturated = wasm_i32x4_trunc_sat_f32x4(wasm_f32x4_pmax(vf_set(-0x1p31f), a));
    return wasm_i32x4_sub(saturated, wasm_f32x4_ge(a, vf_set(0x1p31f)));
}

FORCE_INLINE vfloat vf_add(vfloat a, vfloat b) {
    return wasm_f32x4_add(a, b);
}

FORCE_INLINE vfloat vf_sub(vfloat a, vfloat b) {
    return wasm_f32x4_sub(a, b);
}

FORCE_INLINE vfloat vf_mul(vfloat a, vfloat b) {
    return wasm_f32x4_mul(a, b);
}

FORCE_INLINE vfloat vf_div(vfloat a, vfloat b) {
    return wasm_f32x4_div(a, b);
}

FORCE_INLINE vfloat vf_sqrt(vfloat a) {
    return wasm_f32x4_sqrt(a);
}

FORCE_INLINE vfloat vf_min(vfloat a, vfloat b) {
    // These two give their first operand unless the second wins.
    return wasm_f32x4_pmin(b, a);
}

FORCE_INLINE vfloat vf_max(vfloat a, vfloat b) {
    return wasm_f32x4_pmax(b, a);
}

FORCE_INLINE vfloat vf_round(vfloat a) {
    return wasm_f32x4_nearest(a);
}

FORCE_INLINE vfloat vf_floor(vfloat a) {
    return wasm_f32x4_floor(a);
}

FORCE_INLINE vint vf_less(vfloat a, vfloat b) {
    return wasm_f32x4_lt(a, b);
}

FORCE_INLINE vint vf_less_equal(vfloat a, vfloat b) {
    return wasm_f32x4_le(a, b);
}

FORCE_INLINE vint vf_equal(vfloat a, vfloat b) {
    return wasm_f32x4_eq(a, b);
}

FORCE_INLINE vint vi_add(vint a, vint b) {
    return wasm_i32x4_add(a, b);
}

FORCE_INLINE vint vi_sub(vint a, vint b) {
    return wasm_i32x4_sub(a, b);
}

FORCE_INLINE vint vi_mul(vint a, vint b) {
    return wasm_i32x4_mul(a, b);
}

FORCE_INLINE vint vi_and(vint a, vint b) {
    return wasm_v128_and(a, b);
}

FORCE_INLINE vint vi_and_not(vint a, vint b) {
    return wasm_v128_andnot(a, b);
}

FORCE_INLINE vint vi_or(vint a, vint b) {
    return wasm_v128_or(a, b);
}

FORCE_INLINE vint vi_xor(vint a, vint b) {
    return wasm_v128_xor(a, b);
}

FORCE_INLINE vint vi_shift_left(vint a, int shift) {
    return wasm_i32x4_shl(a, shift);
}

FORCE_INLINE vint vi_shift_right(vint a, int shift) {
    return wasm_u32x4_shr(a, shift);
}

FORCE_INLINE vint vi_shift_right_signed(vint a, int shift) {
    return wasm_i32x4_shr(a, shift);
}

FORCE_INLINE vint vi_equal(vint a, vint b) {
    return wasm_i32x4_eq(a, b);
}

FORCE_INLINE vint vi_less(vint a, vint b) {
    return wasm_i32x4_lt(a, b);
}

FORCE_INLINE vint vi_select(vint mask, vint a, vint b) {
    return wasm_v128_bitselect(a, b, mask);
}

FORCE_INLINE vfloat vf_select(vint mask, vfloat a, vfloat b) {
    return wasm_v128_bitselect(a, b, mask);
}

FORCE_INLINE vint vi_min(vint a, vint b) {
    return wasm_i32x4_min(a, b);
}

FORCE_INLINE vint vi_max(vint a, vint b) {
    return wasm_i32x4_max(a, b);
}

FORCE_INLINE uint32_t vi_lane_bits(vint mask) {
    return wasm_i32x4_bitmask(mask);
}
