// Macros and one-liners that every folder uses.
#pragma once

#include "mote/base.h"

#include <string.h>

// Marks a function of libmote that libmote_io or libmote_gl calls. It is exported under a version
// that ties the three to one release, and is no part of the ABI. See cmake/shared.cmake.
#define MOTE_PRIVATE_API MOTE_API

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define DIVIDE_UP(a, b) (((a) + (b)-1) / (b))
#define ROUND_UP(a, b) (DIVIDE_UP(a, b) * (b))

// To MinGW's GCC, plain "printf" means that of the old Microsoft runtime.
#if defined(__MINGW32__) && !defined(__clang__)
#define PRINTF_KIND gnu_printf
#else
#define PRINTF_KIND printf
#endif

#if defined(__GNUC__)
#define PRINTF_LIKE(position) __attribute__((format(PRINTF_KIND, position, position + 1)))
#define VPRINTF_LIKE(position) __attribute__((format(PRINTF_KIND, position, 0)))
#define FORCE_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE static __attribute__((noinline))
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#else
#define PRINTF_LIKE(position)
#define VPRINTF_LIKE(position)
#define FORCE_INLINE static __forceinline
#define NEVER_INLINE static __declspec(noinline)
#define UNLIKELY(condition) (condition)
#endif

// WebAssembly has no prefetch, and clang would keep the empty loops round its builtin.
#if defined(__GNUC__) && !defined(__wasm__)
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)(address))
#endif

// MOTE_COMPACT does without the unrolling and the specialised copies below. With a sanitizer's
// checks they would take many minutes to compile, and without optimisation they gain nothing.
#if defined(MOTE_SANITIZED) || (defined(__GNUC__) && !defined(__OPTIMIZE__))
#define MOTE_COMPACT
#endif

// Goes before a loop whose count is a small constant, if only after inlining. Given a number, clang
// would unroll by it before inlining, and leave the true count to a remainder loop. It is only a
// hint, so a count that stays unknown is no cause for a warning.
#if defined(MOTE_COMPACT)
#define UNROLL
#elif defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"
#define UNROLL _Pragma("clang loop unroll(full)")
#elif defined(__GNUC__)
#define UNROLL _Pragma("GCC unroll 16")
#else
#define UNROLL
#endif

// For a large function that is copied for each choice of its constant arguments.
#if !defined(MOTE_COMPACT)
#define SPECIALIZED FORCE_INLINE
#elif defined(__clang__)
#define SPECIALIZED __attribute__((noinline, unused)) static
#else
#define SPECIALIZED __attribute__((noipa, unused)) static
#endif

static inline uint32_t bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// The position of the lowest set bit. `bits` is not 0.
static inline int lowest_bit(uint32_t bits) {
#if defined(__GNUC__)
    return __builtin_ctz(bits);
#else
    int position = 0;
    while (!(bits >> position & 1))
        position++;
    return position;
#endif
}

// Each step is a bijection of the hash, so one changed word always changes it.
static inline uint64_t mix_hash(uint64_t hash, uint32_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 29;
}

static inline bool same_text(const char *a, const char *b) {
    return strcmp(a, b) == 0;
}
