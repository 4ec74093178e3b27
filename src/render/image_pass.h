// Image passes: filters that work a pixel at a time, written once in GLSL for both renderers.
//
// A pass is a file in render/parts/. It declares uniforms and `uniform sampler2D`s as any shader of
// the GPU renderer does, may include other parts, and defines `vec4 shade(ivec2 pixel)`. See
// parts/image_pass.glsl for what it can call. software/image_pass.h runs it in the interpreter,
// and gpu/image_pass.h as a fragment shader.
#pragma once

#include "base/string_builder.h"

#define PASS_MAX_IMAGES 15

typedef struct image_pass_desc {
    const char *file;        // "parts/NAME.glsl"; NULL if the definitions are the whole pass
    size_t argument_size;    // of a struct of 32-bit words: its uniforms, in their order
    const char *definitions; // come first, if not NULL
} image_pass_desc;

typedef struct pixel_box {
    int left, right, top, bottom; // all included
} pixel_box;

static inline void write_pass_text(string_builder *text, const image_pass_desc *desc) {
    mote_string_print(text, "#include \"parts/image_pass.glsl\"\n%s\n",
                      desc->definitions ? desc->definitions : "");
    if (desc->file)
        mote_string_print(text, "#include \"%s\"\n", desc->file);
}
