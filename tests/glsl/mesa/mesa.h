// Compute shaders on Mesa's software renderer, llvmpipe, with no display.
#pragma once

#include "data/texels.h"

// Both return NULL, or else an error message.
const char *mesa_open(int threads);
const char *mesa_use(const char *shader);

// A storage buffer for a binding point. `bytes` may be NULL.
void mesa_buffer(int binding, const void *bytes, size_t size);
void mesa_read(int binding, void *bytes, size_t size);

// `wrap` is 0 to clamp, 1 to repeat, 2 to mirror and 3 for zeros outside.
void mesa_texture(int binding, const texels *grid, int wrap, bool is_nearest);

// Runs the shader, whose work groups have MESA_GROUP_SIZE threads, and waits for it.
#define MESA_GROUP_SIZE 64
#define MESA_HEADING "#version 450\nlayout(local_size_x = 64) in;\n"
void mesa_run(int threads);
