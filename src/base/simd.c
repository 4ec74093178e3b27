// Finds which instruction sets this CPU runs.
#include "base/context.h"

const char *mote_simd_name(mote_simd simd) {
    static const char *const names[] = {"best", "scalar", "sse2", "avx2", "neon"};
    return (unsigned)simd < (unsigned)COUNT_OF(names) ? names[simd] : NULL;
}

bool mote_simd_available(mote_simd simd) {
#if defined(__x86_64__)
    if (simd == MOTE_SIMD_SSE2)
        return true;
    if (simd == MOTE_SIMD_AVX2)
        return __builtin_cpu_supports("avx2") != 0;
#endif
    return simd == MOTE_SIMD_BEST || simd == MOTE_SIMD_SCALAR;
}

mote_simd mote_simd_best(void) {
    mote_simd simd = MOTE_SIMD_NEON;
    while (!mote_simd_available(simd))
        simd--;
    return simd;
}
