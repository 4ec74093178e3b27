// Four lanes on AArch64's NEON. Include lanes.h.
#pragma once

#include "base/common.h"

#include <arm_neon.h>

#define LANE_COUNT 4
#define LANES_NAME(name) name##_neon

typedef float32x4_t vfloat;
typedef uint32x4_t vint;

FORCE_INLINE int32x4_t signed_lanes(vint a) {
    return vreinterpretq_s32_u32(a);
}

FORCE_INLINE vfloat vf_load(const void *from) {
    return vreinterpretq_f32_u8(vld1q_u8(from));
}

FORCE_INLINE vint vi_load(const void *from) {
    return vreinterpretq_u32_u8(vld1q_u8(from));
}

FORCE_INLINE void vf_store(void *to, vfloat a) {
    vst1q_u8(to, vreinterpretq_u8_f32(a));
}

FORCE_INLINE void vi_store(void *to, vint a) {
    vst1q_u8(to, vreinterpretq_u8_u32(a));
}

FORCE_INLINE vfloat vf_set(float value) {
    return vdupq_n_f32(value);
}

FORCE_INLINE vint vi_set(uint32_t value) {
    return vdupq_n_u32(value);
}

// Only four-lane sets have this.
FORCE_INLINE vint vi_set_four(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return vcombine_u32(vcreate_u32((uint64_t)b << 32 | a), vcreate_u32((uint64_t)d << 32 | c));
}

FORCE_INLINE vint vi_lane_numbers(void) {
    static const uint32_t numbers[] = {0, 1, 2, 3};
    return vld1q_u32(numbers);
}

FORCE_INLINE vint vi_gather(const void *from, vint indices) {
    const uint32_t *values = from;
    int32x4_t at = signed_lanes(indices);
    vint a = vld1q_dup_u32(values + vgetq_lane_s32(at, 0));
    a = vld1q_lane_u32(values + vgetq_lane_s32(at, 1), a, 1);
    a = vld1q_lane_u32(values + vgetq_lane_s32(at, 2), a, 2);
    return vld1q_lane_u32(values + vgetq_lane_s32(at, 3), a, 3);
}

FORCE_INLINE vfloat vf_evens(vfloat a, vfloat b) {
    return vuzp1q_f32(a, b);
}

FORCE_INLINE vfloat vf_odds(vfloat a, vfloat b) {
    return vuzp2q_f32(a, b);
}

FORCE_INLINE vfloat vf_zip_low(vfloat evens, vfloat odds) {
    return vzip1q_f32(evens, odds);
}

FORCE_INLINE vfloat vf_zip_high(vfloat evens, vfloat odds) {
    return vzip2q_f32(evens, odds);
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
    return vreinterpretq_u32_f32(a);
}

FORCE_INLINE vfloat vf_from_bits(vint a) {
    return vreinterpretq_f32_u32(a);
}

FORCE_INLINE vfloat vf_from_int(vint a) {
    return vcvtq_f32_s32(signed_lanes(a));
}

FORCE_INLINE vint vf_to_int(vfloat a) {
    // The instruction alone would saturate, and give 0 for a NaN.
    vint fits = vcaltq_f32(a, vf_set(0x1p31f));
    return vbslq_u32(fits, vreinterpretq_u32_s32(vcvtq_s32_f32(a)), vi_set(0x80000000));
}

FORCE_INLINE vfloat vf_add(vfloat a, vfloat b) {
    return vaddq_f32(a, b);
}

FORCE_INLINE vfloat vf_sub(vfloat a, vfloat b) {
    return vsubq_f32(a, b);
}

FORCE_INLINE vfloat vf_mul(vfloat a, vfloat b) {
    return vmulq_f32(a, b);
}

FORCE_INLINE vfloat vf_div(vfloat a, vfloat b) {
    return vdivq_f32(a, b);
}

FORCE_INLINE vfloat vf_sqrt(vfloat a) {
    return vsqrtq_f32(a);
}

FORCE_INLINE vfloat vf_min(vfloat a, vfloat b) {
    // NEON's own minimum and maximum treat NaNs and zeros otherwise.
    return vbslq_f32(vcltq_f32(a, b), a, b);
}

FORCE_INLINE vfloat vf_max(vfloat a, vfloat b) {
    return vbslq_f32(vcgtq_f32(a, b), a, b);
}

FORCE_INLINE vfloat vf_round(vfloat a) {
    return vrndnq_f32(a);
}

FORCE_INLINE vfloat vf_floor(vfloat a) {
    return vrndmq_f32(a);
}

FORCE_INLINE vint vf_less(vfloat a, vfloat b) {
    return vcltq_f32(a, b);
}

FORCE_INLINE vint vf_less_equal(vfloat a, vfloat b) {
    return vcleq_f32(a, b);
}

FORCE_INLINE vint vf_equal(vfloat a, vfloat b) {
    return vceqq_f32(a, b);
}

FORCE_INLINE vint vi_add(vint a, vint b) {
    return vaddq_u32(a, b);
}

FORCE_INLINE vint vi_sub(vint a, vint b) {
    return vsubq_u32(a, b);
}

FORCE_INLINE vint vi_mul(vint a, vint b) {
    return vmulq_u32(a, b);
}

FORCE_INLINE vint vi_and(vint a, vint b) {
    return vandq_u32(a, b);
}

FORCE_INLINE vint vi_and_not(vint a, vint b) {
    return vbicq_u32(a, b);
}

FORCE_INLINE vint vi_or(vint a, vint b) {
    return vorrq_u32(a, b);
}

FORCE_INLINE vint vi_xor(vint a, vint b) {
    return veorq_u32(a, b);
}

FORCE_INLINE vint vi_shift_left(vint a, int shift) {
    return vshlq_u32(a, vdupq_n_s32(shift));
}

FORCE_INLINE vint vi_shift_right(vint a, int shift) {
    return vshlq_u32(a, vdupq_n_s32(-shift));
}

FORCE_INLINE vint vi_shift_right_signed(vint a, int shift) {
    return vreinterpretq_u32_s32(vshlq_s32(signed_lanes(a), vdupq_n_s32(-shift)));
}

FORCE_INLINE vint vi_equal(vint a, vint b) {
    return vceqq_u32(a, b);
}

FORCE_INLINE vint vi_less(vint a, vint b) {
    return vcltq_s32(signed_lanes(a), signed_lanes(b));
}

FORCE_INLINE vint vi_select(vint mask, vint a, vint b) {
    return vbslq_u32(mask, a, b);
}

FORCE_INLINE vfloat vf_select(vint mask, vfloat a, vfloat b) {
    return vbslq_f32(mask, a, b);
}

FORCE_INLINE vint vi_min(vint a, vint b) {
    return vreinterpretq_u32_s32(vminq_s32(signed_lanes(a), signed_lanes(b)));
}

FORCE_INLINE vint vi_max(vint a, vint b) {
    return vreinterpretq_u32_s32(vmaxq_s32(signed_lanes(a), signed_lanes(b)));
}

FORCE_INLINE uint32_t vi_lane_bits(vint mask) {
    return vaddvq_u32(vshlq_u32(vshrq_n_u32(mask, 31), signed_lanes(vi_lane_numbers())));
}
