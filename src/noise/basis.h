// One octave of each kind of noise, over arrays.
#pragma once

#include "mote/noise.h"

#include "base/simd/dispatch.h"
#include "base/simd/lookahead.h"

#define MAX_AXES 4
#define MAX_NOISE_OUTPUTS (1 + MAX_AXES)
#define NOISE_KIND_COUNT (MOTE_NOISE_CURL + 1)

// Each calls X(kind, dimensions) for every noise of a family.
#define IN_2_AND_3(X, kind) X(kind, 2) X(kind, 3)
#define IN_1_TO_4(X, kind) X(kind, 1) X(kind, 2) X(kind, 3) X(kind, 4)
#define SQUARE_NOISES(X) IN_1_TO_4(X, VALUE) IN_1_TO_4(X, PERLIN)
#define SIMPLEX_NOISES(X) IN_1_TO_4(X, SIMPLEX)
#define CELLULAR_NOISES(X) \
    IN_2_AND_3(X, CELLULAR) IN_2_AND_3(X, CELL_EDGE) IN_2_AND_3(X, CELL_VALUE)

// The most points that are worked on at once where they need room on the stack.
#define NOISE_BLOCK 128

// No output overlaps an input.
typedef struct noise_arrays {
    const float *point[MAX_AXES];
    float *out[MAX_NOISE_OUTPUTS]; // in the order of mote_noise_outputs

    // Settings: with a stride of 1 each point has its own, and with 0 one vector serves them all.
    int stride;
    const uint32_t *seeds;
    const float *period[MAX_AXES]; // all NULL for noise that does not tile

    lookahead next;
} noise_arrays;

// `count` is a whole number of vectors, and not 0.
typedef void basis_sweep(const noise_arrays *arrays, int count);

typedef struct basis {
    basis_sweep *plain;
    basis_sweep *with_gradient;

    // As `plain`, for points of one seed and period that differ only in x, which never decreases.
    // NULL where that is no help.
    basis_sweep *along_row;
} basis;

// Indexed by kind, and by dimensions less one. Those that do not exist are all NULL, as
// are all but the commonest for AVX-512.
typedef struct basis_table {
    basis of[NOISE_KIND_COUNT][MAX_AXES];
} basis_table;

LANES_DECLARE(const basis_table, mote_noise_bases);
