// Puts a shader's text together from the embedded files.
#pragma once

#include "base/error.h"
#include "codegen/text.h"

// The files of src/gl/shaders and of src/gl/draw. Each list ends with a zeroed one.
extern const source mote_embedded_shaders[];
extern const source mote_embedded_draw_shaders[];

// See mote_gpu_program. NULL on a failure, which goes to the arena's error.
const char *mote_gpu_shader_text(arena *memory, int banks, const char *text, const char *name);

// `names` are files of src/gl/draw, without ".glsl" and separated by spaces.
void mote_add_draw_shaders(code_text *text, const char *names);
