// Chooses among the copies of a *_lanes.c file, one for each instruction set.
//
//     header:      LANES_DECLARE(const sweeps, mote_sweeps);
//     *_lanes.c:   const sweeps LANES_NAME(mote_sweeps) = {...};
//     caller:      const sweeps *chosen = LANES_CHOOSE(context->desc.simd, mote_sweeps);
//
// With a function type, the same lines declare and choose a single function.
#pragma once

#include "base/common.h"

// The widest vector, in 32-bit lanes. Arrays that vector code sweeps are padded to a multiple.
#define MAX_LANES 8

// Only the files that cmake/lanes.cmake names have a copy for AVX-512, whose vectors are wider yet.
// WIDE_LANES_CHOOSE can choose that copy, where LANES_CHOOSE chooses the one for AVX2.
#define WIDEST_LANES 16

// MOTE_SCALAR_ONLY leaves out all other copies, which take minutes to instrument for a fuzzer.
// FOUR_LANES names the copy that every CPU of a family runs, if there is one.
#if defined(MOTE_SCALAR_ONLY)
#elif defined(__x86_64__) || (defined(_M_X64) && !defined(_M_ARM64EC))
#define CPU_X86_64
#define FOUR_LANES(name) name##_sse2
#define LANES_DECLARE(type, name) extern type name##_scalar, name##_sse2, name##_avx2, name##_avx512
#define LANES_CHOOSE(simd, name)               \
    ((simd) >= MOTE_SIMD_AVX2   ? &name##_avx2 \
     : (simd) == MOTE_SIMD_SSE2 ? &name##_sse2 \
                                : &name##_scalar)
#elif defined(__aarch64__) || defined(_M_ARM64)
#define CPU_AARCH64
#define FOUR_LANES(name) name##_neon
#define LANES_DECLARE(type, name) extern type name##_scalar, name##_neon
#define LANES_CHOOSE(simd, name) ((simd) == MOTE_SIMD_NEON ? &name##_neon : &name##_scalar)
#elif defined(__wasm__)
#define CPU_WASM
#define FOUR_LANES(name) name##_wasm
#define LANES_DECLARE(type, name) extern type name##_scalar, name##_wasm
// A module with any SIMD in it does not load without SIMD, so it has no use for the scalar copies.
#define LANES_CHOOSE(simd, name) ((void)(simd), &name##_wasm)
#endif

#ifndef LANES_DECLARE
#define LANES_DECLARE(type, name) extern type name##_scalar
#define LANES_CHOOSE(simd, name) ((void)(simd), &name##_scalar)
#endif

#if defined(CPU_X86_64)
#define WIDE_LANES_CHOOSE(simd, name) \
    ((simd) == MOTE_SIMD_AVX512 ? &name##_avx512 : LANES_CHOOSE(simd, name))
#else
#define WIDE_LANES_CHOOSE LANES_CHOOSE
#endif
