// The GPU's building blocks as contenders: a plain buffer copy, and the radix sort.
#pragma once

#include "mote/gl.h"

// In bytes a second, counting those read and those written.
double copy_bandwidth(mote_gl *gl, size_t words);

// The best time to sort so many random 32-bit keys, each with its index. The order is checked.
double sort_seconds(mote_gl *gl, uint32_t count);

// Reads `count` floats of a GPU sim's column, from row `first` on.
void read_rows(mote_sim *sim, const char *column, int first, int count, float *values);
