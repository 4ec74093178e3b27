// The noise functions that kernels can call. docs/noise.md lists them.
#pragma once

#include "base/native.h"
#include "base/simd/dispatch.h"
#include "base/simd/lookahead.h"

extern const native_library mote_noise_library;

// Each input is the array of one scalar component of the arguments, in order, and each output that
// of one component of the result. `count` is a multiple of WIDEST_LANES, and no output overlaps an
// input. Lanes that are switched off may hold any bits at all. A lane's result depends on that lane
// alone.
void mote_noise_sweep(mote_simd simd, int function, const void *const *inputs, void *const *outputs,
                      int count, lookahead next);
