// Puts a compute shader's text together from the embedded files.
#pragma once

#include "base/error.h"
#include "base/memory.h"

// The files of src/gl/shaders, ending with a zeroed one.
extern const source mote_embedded_shaders[];

// See mote_gpu_program. NULL on a failure, which goes to the arena's error.
const char *mote_gpu_shader_text(arena *memory, int banks, const char *text, const char *name);
