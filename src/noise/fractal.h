// Builds octaves, ridges and warps out of the basis sweeps.
#pragma once

#include "noise/basis.h"

typedef struct noise_job {
    mote_noise_kind kind;
    int axes;
    bool gradient;
    bool ridged;
    bool zero_to_one;
    bool along_row; // see basis.along_row
    noise_arrays arrays;

    // Sweeps to prefer, where it has them; or NULL. They need a stride of 1, and a count that is a
    // multiple of WIDEST_LANES.
    const basis_table *widest;

    // More settings, with the stride of `arrays`. Any bits are safe: each is clamped to its range.
    // With NULL `octaves` the job is one octave as its basis gives it.
    const int32_t *octaves;
    const float *lacunarity;
    const float *gain;
    const float *warp; // NULL for none
} noise_job;

static inline int output_count(mote_noise_kind kind, int axes, bool gradient) {
    if (kind == MOTE_NOISE_CURL)
        return axes;
    return gradient ? 1 + axes : 1;
}

// `count` is a whole number of vectors, and at most NOISE_BLOCK unless `octaves` is NULL.
typedef void noise_runner(const noise_job *job, int count);

LANES_DECLARE(noise_runner, mote_noise_run);
