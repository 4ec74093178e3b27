// Puts a shader's text together from the embedded files.
#pragma once

#include "base/string_builder.h"
#include "device/drawing.h"

// The shaders of device/ and of every gpu/ folder, found by their names alone. The last is zeroed.
#ifdef MOTE_FETCHES_SHADERS
extern const source *mote_embedded_shaders; // the npm package sets it before it opens a device
#else
extern const source mote_embedded_shaders[];
#endif

// NULL if there is none of that name.
const source *mote_find_shader(const char *name);

// See mote_gpu_program. NULL on a failure, which goes to the arena's error.
const char *mote_gpu_shader_text(arena *memory, const gpu_heap *heap, const char *text,
                                 const char *name, size_t argument_size);

typedef enum sampler_kind {
    SAMPLER_PLAIN,
    SAMPLER_MULTISAMPLED,
    SAMPLER_ARRAY,
} sampler_kind;

typedef struct shader_sampler {
    char name[32];
    sampler_kind kind;
} shader_sampler;

typedef struct sampler_list {
    shader_sampler items[GPU_MAX_TEXTURES];
    int count;
} sampler_list;

// The same for gpu_shader_desc: the file `preamble`, any `definitions`, and then the file `name`.
const char *mote_gpu_stages_text(arena *memory, const char *preamble, const char *definitions,
                                 const char *name, size_t argument_size, sampler_list *samplers);
