// Writes random, well-typed shaders for probe.glsl.
#pragma once

#include "probe.h"

#define GENERATED_SHOWS 8

// GLSL defines all that the shader does, and its floats are never rounded. So every correct
// compiler gives the same values.
void generate_shader(uint32_t seed, text_buffer *text);
