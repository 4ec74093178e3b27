// All the functions that an IR_CALL can name, by their numbers.
#pragma once

#include "base/native.h"
#include "base/simd/lookahead.h"
#include "mote/kernel.h"

int mote_native_count(void);
const char *mote_native_prototype(int number);

// Whether its first argument is a constant, the number of a table.
bool mote_native_reads_table(int number);

// The arrays are as mote_noise_sweep takes them.
void mote_native_sweep(mote_simd simd, int number, const mote_kernel_table *tables,
                       const void *const *inputs, void *const *outputs, int count, lookahead next);
