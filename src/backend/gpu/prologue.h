// The arithmetic of a pass that is the same for all particles. The CPU does it once for each
// dispatch, and the shader gets the results as arguments.
#pragma once

#include "compiler/ir/ir.h"

#define MAX_GIVEN 192 // results; any more are left to the shader

typedef struct gpu_prologue {
    LIST(struct prologue_step) steps;
    LIST(int) given; // the steps whose results the shader reads
    uint32_t *values;
} gpu_prologue;

// Moves what it can out of `function`, which then reads result k as the input `first_given` + k.
// `redrawn_input` is one that the shader changes, or -1. Returns false if memory runs out.
bool mote_gpu_split_prologue(gpu_prologue *prologue, ir_function *function, uint32_t first_given,
                             int redrawn_input, arena *memory, arena *scratch);

void mote_gpu_run_prologue(const gpu_prologue *prologue, const uint32_t *inputs, uint32_t *given);
