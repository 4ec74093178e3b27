// Eight lanes on AVX2. Include lanes.h.
#pragma once

#include "base/common.h"

#include <immintrin.h>

#define LANE_COUNT 8
#define LANES_NAME(name) name##_avx2

typedef __m256 vfloat;
typedef __m256i vint;

FORCE_INLINE vfloat vf_load(const void *from) {
    return _mm256_loadu_ps((const float *)from);
}

FORCE_INLINE vint vi_load(const void *from) {
    return _mm256_loadu_si256(from);
}

FORCE_INLINE void vf_store(void *to, vfloat a) {
    _mm256_storeu_ps((float *)to, a);
}

FORCE_INLINE void vi_store(void *to, vint a) {
    _mm256_storeu_si256(to, a);
}

FORCE_INLINE vfloat vf_set(float value) {
    return _mm256_set1_ps(value);
}

FORCE_INLINE vint vi_set(uint32_t value) {
    return _mm256_set1_epi32((int)value);
}

FORCE_INLINE vint vi_lane_numbers(void) {
    return _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7);
}

FORCE_INLINE vint vi_gather(const void *from, vint indices) {
    return _mm256_i32gather_epi32((const int *)from, indices, 4);
}

// Transposes the four low halves, and the four high halves.
FORCE_INLINE void transpose_halves(const vfloat rows[4], vfloat columns[4]) {
    vfloat low_01 = _mm256_unpacklo_ps(rows[0], rows[1]);
    vfloat low_23 = _mm256_unpacklo_ps(rows[2], rows[3]);
    vfloat high_01 = _mm256_unpackhi_ps(rows[0], rows[1]);
    vfloat high_23 = _mm256_unpackhi_ps(rows[2], rows[3]);
    columns[0] = _mm256_shuffle_ps(low_01, low_23, 0x44);
    columns[1] = _mm256_shuffle_ps(low_01, low_23, 0xee);
    columns[2] = _mm256_shuffle_ps(high_01, high_23, 0x44);
    columns[3] = _mm256_shuffle_ps(high_01, high_23, 0xee);
}

FORCE_INLINE void vf_gather_quads(const float *from, const int32_t *starts, vfloat parts[4]) {
    vfloat pairs[4];
    UNROLL
    for (int i = 0; i < 4; i++)
        pairs[i] = _mm256_loadu2_m128(from + starts[i + 4], from + starts[i]);
    transpose_halves(pairs, parts);
}

FORCE_INLINE void vf_store_quads(float *to, const vfloat parts[4]) {
    vfloat pairs[4];
    transpose_halves(parts, pairs);
    UNROLL
    for (int i = 0; i < 4; i++)
        _mm256_storeu2_m128(to + 4 * i + 16, to + 4 * i, pairs[i]);
}

FORCE_INLINE void vf_scatter_quads(float *to, const int32_t *starts, const vfloat parts[4]) {
    vfloat pairs[4];
    transpose_halves(parts, pairs);
    UNROLL
    for (int i = 0; i < 4; i++)
        _mm256_storeu2_m128(to + starts[i + 4], to + starts[i], pairs[i]);
}

FORCE_INLINE vint vf_bits(vfloat a) {
    return _mm256_castps_si256(a);
}

FORCE_INLINE vfloat vf_from_bits(vint a) {
    return _mm256_castsi256_ps(a);
}

FORCE_INLINE vfloat vf_from_int(vint a) {
    return _mm256_cvtepi32_ps(a);
}

FORCE_INLINE vint vf_to_int(vfloat a) {
    return _mm256_cvttps_epi32(a);
}

FORCE_INLINE vfloat vf_add(vfloat a, vfloat b) {
    return _mm256_add_ps(a, b);
}

FORCE_INLINE vfloat vf_sub(vfloat a, vfloat b) {
    return _mm256_sub_ps(a, b);
}

FORCE_INLINE vfloat vf_mul(vfloat a, vfloat b) {
    return _mm256_mul_ps(a, b);
}

FORCE_INLINE vfloat vf_div(vfloat a, vfloat b) {
    return _mm256_div_ps(a, b);
}

FORCE_INLINE vfloat vf_sqrt(vfloat a) {
    return _mm256_sqrt_ps(a);
}

FORCE_INLINE vfloat vf_min(vfloat a, vfloat b) {
    return _mm256_min_ps(a, b);
}

FORCE_INLINE vfloat vf_max(vfloat a, vfloat b) {
    return _mm256_max_ps(a, b);
}

FORCE_INLINE vfloat vf_round(vfloat a) {
    return _mm256_round_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

FORCE_INLINE vfloat vf_floor(vfloat a) {
    return _mm256_floor_ps(a);
}

FORCE_INLINE vint vf_less(vfloat a, vfloat b) {
    return vf_bits(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

FORCE_INLINE vint vf_less_equal(vfloat a, vfloat b) {
    return vf_bits(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

FORCE_INLINE vint vf_equal(vfloat a, vfloat b) {
    return vf_bits(_mm256_cmp_ps(a, b, _CMP_EQ_OQ));
}

FORCE_INLINE vint vi_add(vint a, vint b) {
    return _mm256_add_epi32(a, b);
}

FORCE_INLINE vint vi_sub(vint a, vint b) {
    return _mm256_sub_epi32(a, b);
}

FORCE_INLINE vint vi_mul(vint a, vint b) {
    return _mm256_mullo_epi32(a, b);
}

FORCE_INLINE vint vi_and(vint a, vint b) {
    return _mm256_and_si256(a, b);
}

FORCE_INLINE vint vi_and_not(vint a, vint b) {
    return _mm256_andnot_si256(b, a);
}

FORCE_INLINE vint vi_or(vint a, vint b) {
    return _mm256_or_si256(a, b);
}

FORCE_INLINE vint vi_xor(vint a, vint b) {
    return _mm256_xor_si256(a, b);
}

// Intel's CPUs shift on the two ports that also do all float arithmetic, but can shuffle bytes on a
// third. `from` is the first lane's byte numbers, with 0x80 for a byte of zeros.
FORCE_INLINE vint move_bytes(vint a, uint32_t from) {
    const int first = (int)from, second = (int)(from + 0x04040404),
              third = (int)(from + 0x08080808), fourth = (int)(from + 0x0c0c0c0c);
    return _mm256_shuffle_epi8(
        a, _mm256_setr_epi32(first, second, third, fourth, first, second, third, fourth));
}

FORCE_INLINE vint vi_shift_left(vint a, int shift) {
    if (shift == 8 || shift == 16)
        return move_bytes(a, shift == 8 ? 0x02010080 : 0x01008080);
    return _mm256_slli_epi32(a, shift);
}

FORCE_INLINE vint vi_shift_right(vint a, int shift) {
    return shift == 16 ? move_bytes(a, 0x80800302) : _mm256_srli_epi32(a, shift);
}

FORCE_INLINE vint vi_shift_right_signed(vint a, int shift) {
    return _mm256_srai_epi32(a, shift);
}

FORCE_INLINE vint vi_equal(vint a, vint b) {
    return _mm256_cmpeq_epi32(a, b);
}

FORCE_INLINE vint vi_less(vint a, vint b) {
    return _mm256_cmpgt_epi32(b, a);
}

FORCE_INLINE vint vi_select(vint mask, vint a, vint b) {
    return vf_bits(_mm256_blendv_ps(vf_from_bits(b), vf_from_bits(a), vf_from_bits(mask)));
}

FORCE_INLINE vfloat vf_select(vint mask, vfloat a, vfloat b) {
    return _mm256_blendv_ps(b, a, vf_from_bits(mask));
}

FORCE_INLINE vint vi_min(vint a, vint b) {
    return _mm256_min_epi32(a, b);
}

FORCE_INLINE vint vi_max(vint a, vint b) {
    return _mm256_max_epi32(a, b);
}

FORCE_INLINE uint32_t vi_lane_bits(vint mask) {
    return (uint32_t)_mm256_movemask_ps(vf_from_bits(mask));
}

// AVX2 shuffles each half on its own, so these four then move the halves.
FORCE_INLINE vfloat vf_evens(vfloat a, vfloat b) {
    return vf_from_bits(_mm256_permute4x64_epi64(vf_bits(_mm256_shuffle_ps(a, b, 0x88)), 0xd8));
}

FORCE_INLINE vfloat vf_odds(vfloat a, vfloat b) {
    return vf_from_bits(_mm256_permute4x64_epi64(vf_bits(_mm256_shuffle_ps(a, b, 0xdd)), 0xd8));
}

FORCE_INLINE vfloat vf_zip_low(vfloat evens, vfloat odds) {
    vfloat low = _mm256_unpacklo_ps(evens, odds);
    return _mm256_permute2f128_ps(low, _mm256_unpackhi_ps(evens, odds), 0x20);
}

FORCE_INLINE vfloat vf_zip_high(vfloat evens, vfloat odds) {
    vfloat low = _mm256_unpacklo_ps(evens, odds);
    return _mm256_permute2f128_ps(low, _mm256_unpackhi_ps(evens, odds), 0x31);
}
