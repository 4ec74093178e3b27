// The vectors that all SIMD code is written against: `vfloat` and `vint`, LANE_COUNT lanes wide.
//
// A file named *_lanes.c is compiled once for each instruction set (see dispatch.h). Any other
// file gets the scalar lanes. Those are the reference: lanes_scalar.h says what each operation
// gives for every input, and the other sets give the same bits. Only the sign and payload of a NaN
// that arithmetic or rounding gives are the CPU's own; minima, maxima and moves keep theirs.
//
// A mask is a vint whose lanes are 0 or all ones.
#pragma once

#include "base/simd/dispatch.h"

#if defined(LANES_AVX512)
#include "base/simd/lanes_avx512.h"
#elif defined(LANES_AVX2)
#include "base/simd/lanes_avx2.h"
#elif defined(LANES_SSE2)
#include "base/simd/lanes_sse2.h"
#elif defined(LANES_NEON)
#include "base/simd/lanes_neon.h"
#elif defined(LANES_WASM)
#include "base/simd/lanes_wasm.h"
#else
#include "base/simd/lanes_scalar.h"
#endif

#define ALL_LANE_BITS ((1u << LANE_COUNT) - 1)

FORCE_INLINE vint vi_not(vint a) {
    return vi_xor(a, vi_set(0xffffffff));
}

// Flips a's sign where the top bit of `signs` is set.
FORCE_INLINE vfloat vf_flip(vfloat a, vint signs) {
    return vf_from_bits(vi_xor(vf_bits(a), vi_and(signs, vi_set(0x80000000))));
}

FORCE_INLINE vfloat vf_neg(vfloat a) {
    return vf_flip(a, vi_set(0x80000000));
}

FORCE_INLINE vfloat vf_abs(vfloat a) {
    return vf_from_bits(vi_and(vf_bits(a), vi_set(0x7fffffff)));
}

// a where the mask is set, and 0 elsewhere.
FORCE_INLINE vfloat vf_keep(vint mask, vfloat a) {
    return vf_from_bits(vi_and(mask, vf_bits(a)));
}

// a * b + c, rounded twice.
FORCE_INLINE vfloat vf_mul_add(vfloat a, vfloat b, vfloat c) {
    return vf_add(vf_mul(a, b), c);
}

// A NaN gives `low`.
FORCE_INLINE vfloat vf_clamp(vfloat a, vfloat low, vfloat high) {
    return vf_min(vf_max(a, low), high);
}

FORCE_INLINE vint vf_is_finite(vfloat a) {
    return vi_less(vf_bits(vf_abs(a)), vi_set(0x7f800000));
}
