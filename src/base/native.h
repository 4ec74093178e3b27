// Functions written in C that kernels can call.
#pragma once

#include "base/common.h"

#define NATIVE_MAX_INPUTS 12
#define NATIVE_MAX_OUTPUTS 8

// Each input is the array of one scalar component of the arguments, in order, and each output that
// of one component of the result. `count` is a multiple of MAX_LANES, and no output overlaps an
// input. Lanes that are switched off hold any bits at all, so a sweep must be safe, and bounded in
// time, for every input. A lane's result depends on that lane alone.
typedef void native_sweep(const void *const *inputs, void *const *outputs, int count);

typedef struct native_function {
    const char *prototype; // in GLSL, over scalars and vectors: "float f(vec3 p, uint seed)"
    native_sweep *sweep;
} native_function;

typedef struct native_library {
    const native_function *functions;
    int count;
} native_library;
