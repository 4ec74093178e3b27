// Whole WGSL modules from the device's GLSL, for wgpu-native and for a browser's WebGPU.
#pragma once

#include "compiler/wgsl/wgsl.h"
#include "device/shader_text.h"

// A stage's one bind group: the arguments, the sampler, and then the textures.
#define FIRST_TEXTURE_BINDING 2

// Each returns NULL on a failure, which goes to the arena's error.
const char *mote_translate_compute(arena *memory, const char *text, int banks);
const char *mote_translate_stage(arena *memory, const char *text, const sampler_list *samplers,
                                 wgsl_stage stage);
