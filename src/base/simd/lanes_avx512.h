// Sixteen lanes on AVX-512, for the interpreter, native kernels and noise. It lacks the shuffles,
// as the code that needs those stays with AVX2 (see dispatch.h). Include lanes.h.
#pragma once

#include "base/common.h"

#include <immintrin.h>

#define LANE_COUNT 16
#define LANES_NAME(name) name##_avx512

typedef __m512 vfloat;
typedef __m512i vint;

FORCE_INLINE vfloat vf_load(const void *from) {
    return _mm512_loadu_ps((const float *)from);
}

FORCE_INLINE vint vi_load(const void *from) {
    return _mm512_loadu_si512(from);
}

FORCE_INLINE void vf_store(void *to, vfloat a) {
    _mm512_storeu_ps((float *)to, a);
}

FORCE_INLINE void vi_store(void *to, vint a) {
    _mm512_storeu_si512(to, a);
}

FORCE_INLINE vfloat vf_set(float value) {
    return _mm512_set1_ps(value);
}

FORCE_INLINE vint vi_set(uint32_t value) {
    return _mm512_set1_epi32((int)value);
}

FORCE_INLINE vint vi_lane_numbers(void) {
    return _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
}

FORCE_INLINE vint vi_gather(const void *from, vint indices) {
    return _mm512_i32gather_epi32(indices, from, 4);
}

FORCE_INLINE vint vf_bits(vfloat a) {
    return _mm512_castps_si512(a);
}

FORCE_INLINE vfloat vf_from_bits(vint a) {
    return _mm512_castsi512_ps(a);
}

FORCE_INLINE vfloat vf_from_int(vint a) {
    return _mm512_cvtepi32_ps(a);
}

FORCE_INLINE vint vf_to_int(vfloat a) {
    return _mm512_cvttps_epi32(a);
}

FORCE_INLINE vfloat vf_add(vfloat a, vfloat b) {
    return _mm512_add_ps(a, b);
}

FORCE_INLINE vfloat vf_sub(vfloat a, vfloat b) {
    return _mm512_sub_ps(a, b);
}

FORCE_INLINE vfloat vf_mul(vfloat a, vfloat b) {
    return _mm512_mul_ps(a, b);
}

FORCE_INLINE vfloat vf_div(vfloat a, vfloat b) {
    return _mm512_div_ps(a, b);
}

FORCE_INLINE vfloat vf_sqrt(vfloat a) {
    return _mm512_sqrt_ps(a);
}

FORCE_INLINE vfloat vf_min(vfloat a, vfloat b) {
    return _mm512_min_ps(a, b);
}

FORCE_INLINE vfloat vf_max(vfloat a, vfloat b) {
    return _mm512_max_ps(a, b);
}

FORCE_INLINE vfloat vf_round(vfloat a) {
    return _mm512_roundscale_ps(a, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

FORCE_INLINE vfloat vf_floor(vfloat a) {
    return _mm512_roundscale_ps(a, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
}

FORCE_INLINE vint vf_less(vfloat a, vfloat b) {
    return _mm512_movm_epi32(_mm512_cmp_ps_mask(a, b, _CMP_LT_OQ));
}

FORCE_INLINE vint vf_less_equal(vfloat a, vfloat b) {
    return _mm512_movm_epi32(_mm512_cmp_ps_mask(a, b, _CMP_LE_OQ));
}

FORCE_INLINE vint vf_equal(vfloat a, vfloat b) {
    return _mm512_movm_epi32(_mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ));
}

FORCE_INLINE vint vi_add(vint a, vint b) {
    return _mm512_add_epi32(a, b);
}

FORCE_INLINE vint vi_sub(vint a, vint b) {
    return _mm512_sub_epi32(a, b);
}

FORCE_INLINE vint vi_mul(vint a, vint b) {
    return _mm512_mullo_epi32(a, b);
}

FORCE_INLINE vint vi_and(vint a, vint b) {
    return _mm512_and_si512(a, b);
}

FORCE_INLINE vint vi_and_not(vint a, vint b) {
    return _mm512_andnot_si512(b, a);
}

FORCE_INLINE vint vi_or(vint a, vint b) {
    return _mm512_or_si512(a, b);
}

FORCE_INLINE vint vi_xor(vint a, vint b) {
    return _mm512_xor_si512(a, b);
}

FORCE_INLINE vint vi_shift_left(vint a, int shift) {
    return _mm512_slli_epi32(a, (unsigned)shift);
}

FORCE_INLINE vint vi_shift_right(vint a, int shift) {
    return _mm512_srli_epi32(a, (unsigned)shift);
}

FORCE_INLINE vint vi_shift_right_signed(vint a, int shift) {
    return _mm512_srai_epi32(a, (unsigned)shift);
}

FORCE_INLINE vint vi_equal(vint a, vint b) {
    return _mm512_movm_epi32(_mm512_cmpeq_epi32_mask(a, b));
}

FORCE_INLINE vint vi_less(vint a, vint b) {
    return _mm512_movm_epi32(_mm512_cmplt_epi32_mask(a, b));
}

FORCE_INLINE vint vi_select(vint mask, vint a, vint b) {
    return _mm512_ternarylogic_epi32(mask, a, b, 0xca);
}

FORCE_INLINE vfloat vf_select(vint mask, vfloat a, vfloat b) {
    return vf_from_bits(vi_select(mask, vf_bits(a), vf_bits(b)));
}

FORCE_INLINE vint vi_min(vint a, vint b) {
    return _mm512_min_epi32(a, b);
}

FORCE_INLINE vint vi_max(vint a, vint b) {
    return _mm512_max_epi32(a, b);
}

FORCE_INLINE uint32_t vi_lane_bits(vint mask) {
    return _mm512_movepi32_mask(mask);
}
