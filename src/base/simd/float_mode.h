// Sets the IEEE mode around our work: round to nearest, denormals kept, no traps. A game may have
// chosen another, and gets it back.
#pragma once

#include "base/simd/dispatch.h"

#if defined(CPU_X86_64)

#include <xmmintrin.h>

// Our arithmetic is all SSE, but glibc's strtod and MinGW's rintf follow the x87's rounding.
typedef struct float_mode {
    unsigned sse;
    uint16_t x87;
} float_mode;

static inline float_mode float_mode_swap(float_mode wanted) {
    float_mode was = {_mm_getcsr(), wanted.x87};
    _mm_setcsr(wanted.sse);
#if defined(__GNUC__)
    __asm__ volatile("fnstcw %0" : "=m"(was.x87));
    if (was.x87 != wanted.x87)
        __asm__ volatile("fnclex; fldcw %0" : : "m"(wanted.x87) : "memory");
#endif
    return was;
}

static inline float_mode float_mode_enter(void) {
    return float_mode_swap((float_mode){0x1f80, 0x037f});
}

static inline void float_mode_leave(float_mode host_mode) {
    float_mode_swap(host_mode);
}

#elif defined(CPU_AARCH64) && defined(__GNUC__)

typedef uint64_t float_mode;

// Writing the register stalls some cores, so it is written only to change it.
static inline float_mode float_mode_swap(float_mode wanted) {
    float_mode was;
    __asm__ volatile("mrs %0, fpcr" : "=r"(was));
    if (was != wanted)
        __asm__ volatile("msr fpcr, %0" : : "r"(wanted) : "memory");
    return was;
}

static inline float_mode float_mode_enter(void) {
    return float_mode_swap(0);
}

static inline void float_mode_leave(float_mode host_mode) {
    float_mode_swap(host_mode);
}

#elif defined(CPU_WASM)

// WebAssembly has no other mode.
typedef int float_mode;

static inline float_mode float_mode_enter(void) {
    return 0;
}

static inline void float_mode_leave(float_mode host_mode) {
    (void)host_mode;
}

#else

#include <fenv.h>

typedef fenv_t float_mode;

static inline float_mode float_mode_enter(void) {
    float_mode host_mode;
    fegetenv(&host_mode);
    fesetenv(FE_DFL_ENV);
    return host_mode;
}

static inline void float_mode_leave(float_mode host_mode) {
    fesetenv(&host_mode);
}

#endif
