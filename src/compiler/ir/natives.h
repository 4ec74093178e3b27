// All the functions that an IR_CALL can name, by their numbers.
#pragma once

#include "base/native.h"
#include "base/simd/lookahead.h"
#include "mote/kernel.h"

int mote_native_count(void);
const char *mote_native_prototype(int number);

// How many of its first arguments are constants, the numbers of tables.
int mote_native_table_count(int number);

// The file that has its version for a GPU.
const char *mote_native_shader(int number);

// The arrays are as mote_noise_sweep takes them.
void mote_native_sweep(mote_simd simd, int number, const mote_kernel_table *tables,
                       const void *const *inputs, void *const *outputs, int count, lookahead next);
