// Turns IR into C. The C uses the same SIMD operations as the interpreter, so its results are
// identical.
//
// Only numbers go into the text, and never a name or a string of the scene's.
#pragma once

#include "base/error.h"
#include "base/string_builder.h"
#include "compiler/ir/ir.h"

// The headers that kernels need. The array ends with a zeroed source.
extern const source mote_embedded_kernel_headers[];

// c_support.c

// Writes what comes before the first kernel. It includes only the C library's headers and, if
// `includes_public`, mote's public ones. The macro of a lane set, such as LANES_AVX2, may precede.
void mote_c_support(string_builder *text, bool includes_public);

// c_kernel.c

// Defines the functions of a mote_kernel, and the macro KERNEL_number as its initialiser.
void mote_c_kernel(string_builder *text, const ir_function *function, int number);
