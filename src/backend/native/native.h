// Compiles an effect's programs to native code, and loads it.
#pragma once

#include "base/string_builder.h"
#include "effect/effect.h"

// Writes a kernel for each program, and then the array `kernels` of them all, which ends with a
// zeroed one.
void mote_write_kernels(string_builder *text, const mote_effect *effect);

// Uses the system's C compiler, for the context's instruction set. The effect must have no sims
// yet.
bool mote_compile_native(mote_effect *effect, mote_error *error);
