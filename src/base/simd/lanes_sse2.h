// Four lanes on SSE2. Include lanes.h.
#pragma once

#include "base/common.h"

#include <emmintrin.h>

#define LANE_COUNT 4
#define LANES_NAME(name) name##_sse2

typedef __m128 vfloat;
typedef __m128i vint;

FORCE_INLINE vfloat vf_load(const void *from) {
    return _mm_loadu_ps((const float *)from);
}

FORCE_INLINE vint vi_load(const void *from) {
    return _mm_loadu_si128(from);
}

FORCE_INLINE void vf_store(void *to, vfloat a) {
    _mm_storeu_ps((float *)to, a);
}

FORCE_INLINE void vi_store(void *to, vint a) {
    _mm_storeu_si128(to, a);
}

FORCE_INLINE vfloat vf_set(float value) {
    return _mm_set1_ps(value);
}

FORCE_INLINE vint vi_set(uint32_t value) {
    return _mm_set1_epi32((int)value);
}

// Only four-lane sets have this.
FORCE_INLINE vint vi_set_four(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    return _mm_set_epi64x((int64_t)((uint64_t)d << 32 | c), (int64_t)((uint64_t)b << 32 | a));
}

FORCE_INLINE vint vi_lane_numbers(void) {
    return _mm_setr_epi32(0, 1, 2, 3);
}

FORCE_INLINE vint vi_gather(const void *from, vint indices) {
    const int32_t *values = from;
    int32_t at[LANE_COUNT];
    vi_store(at, indices);
    return _mm_setr_epi32(values[at[0]], values[at[1]], values[at[2]], values[at[3]]);
}

FORCE_INLINE void vf_gather_quads(const float *from, const int32_t *starts, vfloat parts[4]) {
    UNROLL
    for (int i = 0; i < 4; i++)
        parts[i] = _mm_loadu_ps(from + starts[i]);
    _MM_TRANSPOSE4_PS(parts[0], parts[1], parts[2], parts[3]);
}

FORCE_INLINE void vf_store_quads(float *to, const vfloat parts[4]) {
    vfloat quads[4] = {parts[0], parts[1], parts[2], parts[3]};
    _MM_TRANSPOSE4_PS(quads[0], quads[1], quads[2], quads[3]);
    UNROLL
    for (int i = 0; i < 4; i++)
        _mm_storeu_ps(to + 4 * i, quads[i]);
}

FORCE_INLINE void vf_scatter_quads(float *to, const int32_t *starts, const vfloat parts[4]) {
    vfloat quads[4] = {parts[0], parts[1], parts[2], parts[3]};
    _MM_TRANSPOSE4_PS(quads[0], quads[1], quads[2], quads[3]);
    UNROLL
    for (int i = 0; i < 4; i++)
        _mm_storeu_ps(to + starts[i], quads[i]);
}

FORCE_INLINE vint vf_bits(vfloat a) {
    return _mm_castps_si128(a);
}

FORCE_INLINE vfloat vf_from_bits(vint a) {
    return _mm_castsi128_ps(a);
}

FORCE_INLINE vfloat vf_from_int(vint a) {
    return _mm_cvtepi32_ps(a);
}

FORCE_INLINE vint vf_to_int(vfloat a) {
    return _mm_cvttps_epi32(a);
}

FORCE_INLINE vfloat vf_add(vfloat a, vfloat b) {
    return _mm_add_ps(a, b);
}

FORCE_INLINE vfloat vf_sub(vfloat a, vfloat b) {
    return _mm_sub_ps(a, b);
}

FORCE_INLINE vfloat vf_mul(vfloat a, vfloat b) {
    return _mm_mul_ps(a, b);
}

FORCE_INLINE vfloat vf_div(vfloat a, vfloat b) {
    return _mm_div_ps(a, b);
}

FORCE_INLINE vfloat vf_sqrt(vfloat a) {
    return _mm_sqrt_ps(a);
}

FORCE_INLINE vfloat vf_min(vfloat a, vfloat b) {
    return _mm_min_ps(a, b);
}

FORCE_INLINE vfloat vf_max(vfloat a, vfloat b) {
    return _mm_max_ps(a, b);
}

FORCE_INLINE vfloat vf_round(vfloat a) {
    // Adding 2^23 pushes the fraction out of the mantissa. Larger values have none.
    vfloat sign = _mm_and_ps(a, vf_set(-0.0f));
    vfloat size = _mm_xor_ps(a, sign);
    vfloat push = _mm_and_ps(_mm_cmplt_ps(size, vf_set(0x1p23f)), vf_set(0x1p23f));
    return _mm_or_ps(vf_sub(vf_add(size, push), push), sign);
}

FORCE_INLINE vfloat vf_floor(vfloat a) {
    vfloat nearest = vf_round(a);
    return vf_sub(nearest, _mm_and_ps(_mm_cmpgt_ps(nearest, a), vf_set(1.0f)));
}

FORCE_INLINE vint vf_less(vfloat a, vfloat b) {
    return vf_bits(_mm_cmplt_ps(a, b));
}

FORCE_INLINE vint vf_less_equal(vfloat a, vfloat b) {
    return vf_bits(_mm_cmple_ps(a, b));
}

FORCE_INLINE vint vf_equal(vfloat a, vfloat b) {
    return vf_bits(_mm_cmpeq_ps(a, b));
}

FORCE_INLINE vint vi_add(vint a, vint b) {
    return _mm_add_epi32(a, b);
}

FORCE_INLINE vint vi_sub(vint a, vint b) {
    return _mm_sub_epi32(a, b);
}

FORCE_INLINE vint vi_mul(vint a, vint b) {
    vint even = _mm_mul_epu32(a, b);
    vint odd = _mm_mul_epu32(_mm_srli_epi64(a, 32), _mm_srli_epi64(b, 32));
    return _mm_shuffle_epi32(vf_bits(_mm_shuffle_ps(vf_from_bits(even), vf_from_bits(odd), 0x88)),
                             0xd8);
}

FORCE_INLINE vint vi_and(vint a, vint b) {
    return _mm_and_si128(a, b);
}

FORCE_INLINE vint vi_and_not(vint a, vint b) {
    return _mm_andnot_si128(b, a);
}

FORCE_INLINE vint vi_or(vint a, vint b) {
    return _mm_or_si128(a, b);
}

FORCE_INLINE vint vi_xor(vint a, vint b) {
    return _mm_xor_si128(a, b);
}

FORCE_INLINE vint vi_shift_left(vint a, int shift) {
    return _mm_slli_epi32(a, shift);
}

FORCE_INLINE vint vi_shift_right(vint a, int shift) {
    return _mm_srli_epi32(a, shift);
}

FORCE_INLINE vint vi_shift_right_signed(vint a, int shift) {
    return _mm_srai_epi32(a, shift);
}

FORCE_INLINE vint vi_equal(vint a, vint b) {
    return _mm_cmpeq_epi32(a, b);
}

FORCE_INLINE vint vi_less(vint a, vint b) {
    return _mm_cmplt_epi32(a, b);
}

FORCE_INLINE vint vi_select(vint mask, vint a, vint b) {
    return vi_or(vi_and(a, mask), vi_and_not(b, mask));
}

FORCE_INLINE vfloat vf_select(vint mask, vfloat a, vfloat b) {
    return vf_from_bits(vi_select(mask, vf_bits(a), vf_bits(b)));
}

FORCE_INLINE vint vi_min(vint a, vint b) {
    return vi_select(vi_less(a, b), a, b);
}

FORCE_INLINE vint vi_max(vint a, vint b) {
    return vi_select(vi_less(a, b), b, a);
}

FORCE_INLINE uint32_t vi_lane_bits(vint mask) {
    return (uint32_t)_mm_movemask_ps(vf_from_bits(mask));
}

FORCE_INLINE vfloat vf_evens(vfloat a, vfloat b) {
    return _mm_shuffle_ps(a, b, 0x88);
}

FORCE_INLINE vfloat vf_odds(vfloat a, vfloat b) {
    return _mm_shuffle_ps(a, b, 0xdd);
}

FORCE_INLINE vfloat vf_zip_low(vfloat evens, vfloat odds) {
    return _mm_unpacklo_ps(evens, odds);
}

FORCE_INLINE vfloat vf_zip_high(vfloat evens, vfloat odds) {
    return _mm_unpackhi_ps(evens, odds);
}
