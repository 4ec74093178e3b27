// Gives an effect native code for its programs.
#pragma once

#include "base/string_builder.h"
#include "effect/effect.h"

// Writes a kernel for each program, and then the array `kernels` of them all, which ends with a
// zeroed one.
void mote_write_kernels(string_builder *text, const mote_effect *effect);

// With the system's compiler, for the context's instruction set. The effect has no sims yet.
bool mote_compile_native(mote_effect *effect, mote_error *error);
