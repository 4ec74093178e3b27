// Snaps tiny distances and speeds to zero.
#pragma once

#include <math.h>

// In metres, or metres a second. Its square is still far from denormal, which is slow on many CPUs.
#define TINY_MOTION 1e-15f

static inline float snap_tiny(float value) {
    return fabsf(value) < TINY_MOTION ? 0 : value;
}
