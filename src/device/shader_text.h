// Puts a shader's text together from the embedded files.
#pragma once

#include "base/string_builder.h"
#include "device/device.h"

// The shaders of device/ and of every gpu/ folder, found by their names alone. The last is zeroed.
extern const source mote_embedded_shaders[];

// NULL if there is none of that name.
const source *mote_find_shader(const char *name);

// See mote_gpu_program. NULL on a failure, which goes to the arena's error.
const char *mote_gpu_shader_text(arena *memory, const gpu_heap *heap, const char *text,
                                 const char *name, size_t argument_size);

// `names` are shader files, without ".glsl" and separated by spaces.
void mote_add_draw_shaders(string_builder *text, const char *names);
