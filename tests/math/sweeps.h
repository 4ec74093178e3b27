// The lane functions of src/math over arrays, on each instruction set.
#pragma once

#include "base/simd/dispatch.h"

// atan2 and pow take both a and b, and the others only a.
enum {
    SIN,
    COS,
    TAN,
    ASIN,
    ACOS,
    EXP,
    EXP2,
    LOG,
    LOG2,
    ATAN2,
    POW,
    HASH,
    FUNCTION_COUNT
};

// `count` is a multiple of MAX_LANES.
typedef void function_sweep(int function, const float *a, const float *b, float *out, int count);

LANES_DECLARE(function_sweep, sweep_function);
