// Evaluates a validated mote_noise_desc over a caller's points or grid, on one instruction set.
#pragma once

#include "noise/basis.h"

static inline bool noise_tiles(const mote_noise_desc *desc) {
    return desc->period[0] || desc->period[1] || desc->period[2] || desc->period[3];
}

typedef struct noise_fillers {
    void (*batch)(const mote_noise_desc *desc, const float *const *coordinates, size_t count,
                  float *out);

    // The grid has `count` points, at least one, and counts of 1 past the noise's dimensions.
    void (*grid)(const mote_noise_desc *desc, const mote_noise_grid *grid, size_t count,
                 float *out);
} noise_fillers;

LANES_DECLARE(const noise_fillers, mote_noise_fillers);
