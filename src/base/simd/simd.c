// Finds which instruction sets this CPU runs.
#include "base/context.h"
#include "base/simd/dispatch.h"

static const char *const names[] = {"best", "scalar", "sse2", "avx2", "avx512", "neon", "wasm"};

#if defined(CPU_X86_64) && defined(_MSC_VER)

#include <intrin.h>

enum {
    EAX,
    EBX,
    ECX
};

// The CPU must have it, and the system must save the wide registers.
static bool has_avx2(void) {
    int highest[4], features[4], extended[4];
    __cpuid(highest, 0);
    __cpuid(features, 1);
    __cpuidex(extended, 7, 0);

    bool has_xgetbv = features[ECX] >> 27 & 1;
    return highest[EAX] >= 7 && (extended[EBX] >> 5 & 1) && has_xgetbv && (_xgetbv(0) & 6) == 6;
}

static bool has_avx512(void) {
    int extended[4];
    __cpuidex(extended, 7, 0);
    return has_avx2() && (extended[EBX] >> 17 & 1) && (extended[ECX] >> 6 & 1) &&
           (_xgetbv(0) & 0xe0) == 0xe0;
}

#elif defined(CPU_X86_64)

static bool has_avx2(void) {
    // A host's static constructor may get here before the one that fills in the CPU's features.
    __builtin_cpu_init();
    return __builtin_cpu_supports("avx2") != 0;
}

// VBMI2 is not used. It rules out the first CPUs with AVX-512, which slow their clocks for it.
static bool has_avx512(void) {
    return has_avx2() && __builtin_cpu_supports("avx512dq") &&
           __builtin_cpu_supports("avx512vbmi2");
}

#endif

const char *mote_simd_name(mote_simd simd) {
    return (unsigned)simd < (unsigned)COUNT_OF(names) ? names[simd] : NULL;
}

bool mote_simd_available(mote_simd simd) {
    if (simd == MOTE_SIMD_BEST || simd == MOTE_SIMD_SCALAR)
        return true;

#if defined(CPU_X86_64)
    return simd == MOTE_SIMD_SSE2 || (simd == MOTE_SIMD_AVX2 && has_avx2()) ||
           (simd == MOTE_SIMD_AVX512 && has_avx512());
#elif defined(CPU_AARCH64)
    return simd == MOTE_SIMD_NEON;
#elif defined(CPU_WASM)
    return simd == MOTE_SIMD_WASM;
#else
    return false;
#endif
}

mote_simd mote_simd_best(void) {
    int simd = COUNT_OF(names) - 1;
    while (!mote_simd_available((mote_simd)simd))
        simd--;
    return (mote_simd)simd;
}
