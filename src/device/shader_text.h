// Puts a shader's text together from the embedded files.
#pragma once

#include "base/error.h"
#include "base/string_builder.h"

// The shaders of device/ and of every gpu/ folder, found by their names alone. The last is zeroed.
extern const source mote_embedded_shaders[];

// See mote_gpu_program. NULL on a failure, which goes to the arena's error.
const char *mote_gpu_shader_text(arena *memory, int banks, const char *text, const char *name);

// `names` are shader files, without ".glsl" and separated by spaces.
void mote_add_draw_shaders(string_builder *text, const char *names);
