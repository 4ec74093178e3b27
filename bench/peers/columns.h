// A copy of a sim's positions and velocities, and the ISPC programs that move it.
#pragma once

#include "support/engine.h"

typedef void ispc_kernel(float *words, int64_t stride, int count, float time);

// A kernel in two variants for AVX2, such as at 8 and at 16 lanes. It runs them in turn, and so is
// timed at its best.
typedef struct ispc_program {
    ispc_kernel *variants[2];
    ispc_kernel *with_avx512; // or NULL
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
void columns_step_with_avx512(void *copy);

// A file has six rows of floats, one after another.
void columns_save(const columns *copy, const char *path);
void columns_load(columns *copy, const char *path);

// Ends the program unless the velocities are the sim's, to a thousandth of their mean size.
void columns_check(const columns *copy, const engine *ours, const char *peer);
