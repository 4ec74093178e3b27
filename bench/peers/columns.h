// A copy of a sim's positions and velocities, and the ISPC programs that move it.
#pragma once

#include "support/engine.h"

typedef void ispc_kernel(float *words, int64_t stride, int count, float time);

// A kernel as compiled for AVX2 at 8 and at 16 lanes, and for AVX-512. It runs in turn all that the
// CPU can, and so is timed at its best.
typedef struct ispc_program {
    ispc_kernel *variants[3];
} ispc_program;

extern const ispc_program ispc_orbit, ispc_curl, ispc_curl_without_fma, ispc_touch;

typedef struct columns {
    float *words;
    int64_t stride;
    int count;
    int steps;
    const ispc_program *program;
} columns;

// Free its words with free.
columns columns_copy(const engine *from, const ispc_program *program);
void columns_step(void *copy);

// A file has six rows of floats, one after another.
void columns_save(const columns *copy, const char *path);
void columns_load(columns *copy, const char *path);

// Ends the program unless the velocities are the sim's, to a thousandth of their mean size.
void columns_check(const columns *copy, const engine *ours, const char *peer);
