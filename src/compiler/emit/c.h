// Turns IR into C that gives the interpreter's bits, as it is written with the same lanes.
//
// Only numbers go into the text, and never a name or a string of the scene's.
#pragma once

#include "base/error.h"
#include "base/string_builder.h"
#include "compiler/ir/ir.h"

// The headers that kernels need. The array ends with a zeroed source.
extern const source mote_embedded_kernel_headers[];

// c_support.c

// What comes before the first kernel. It includes only the C library's headers and, if
// `includes_public`, mote's public ones. The macro of a lane set, such as LANES_AVX2, may precede.
void mote_c_support(string_builder *text, bool includes_public);

// c_kernel.c

// Defines the functions of a mote_kernel, and the macro KERNEL_number as its initialiser.
void mote_c_kernel(string_builder *text, const ir_function *function, int number);
