// Sets the IEEE mode around our work: round to nearest, denormals kept, no traps. A game may have
// chosen another, and gets it back.
#pragma once

#if defined(__x86_64__)

#include <xmmintrin.h>

typedef unsigned float_mode;

static inline float_mode float_mode_enter(void) {
    float_mode hosts = _mm_getcsr();
    _mm_setcsr(0x1f80);
    return hosts;
}

static inline void float_mode_leave(float_mode hosts) {
    _mm_setcsr(hosts);
}

#else

#include <fenv.h>

typedef fenv_t float_mode;

static inline float_mode float_mode_enter(void) {
    float_mode hosts;
    fegetenv(&hosts);
    fesetenv(FE_DFL_ENV);
    return hosts;
}

static inline void float_mode_leave(float_mode hosts) {
    fesetenv(&hosts);
}

#endif
