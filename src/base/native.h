// Functions written in C that kernels can call.
#pragma once

#include "base/common.h"

#define NATIVE_MAX_INPUTS 15
#define NATIVE_MAX_OUTPUTS 8

typedef struct native_function {
    const char *prototype; // in GLSL, over scalars and vectors: "float f(vec3 p, uint seed)"
    uint8_t kind;          // these three are for the code that runs it
    uint8_t axes;
    uint8_t form;
} native_function;

typedef struct native_library {
    const native_function *functions;
    int count;
} native_library;
