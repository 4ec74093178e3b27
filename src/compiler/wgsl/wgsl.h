// Translates one of the engine's own shaders from GLSL into WGSL, by way of the typed tree.
//
// The result declares `fn run_shader()`, and leaves the rest to a preamble in WGSL: the entry
// point, each uniform, and each function that the GLSL declares without a body. Those keep their
// names. For `precise`, it also declares `opaque_zero`: a u32 that no compiler can tell is 0.
//
// Beyond what a kernel may have, there are `shared` variables. Those of uint are atomic, and a
// function without a body whose name starts with "atomic" takes a pointer to one. There is no
// `switch`, and a matrix is made only from one scalar or from all of its parts.
//
// A vertex or fragment shader gets its entry point too, named `main`. Its `in` and `out` globals,
// which may be `flat`, `centroid` or `sample`, take locations in the order of their declarations.
// It must itself declare those of GLSL's own that it uses: see stage.c.
#pragma once

#include "base/error.h"
#include "base/string_builder.h"

typedef enum wgsl_stage {
    WGSL_COMPUTE,
    WGSL_VERTEX,
    WGSL_FRAGMENT,
} wgsl_stage;

// Appends to `text`, which fails after an error.
MOTE_PRIVATE_API void mote_write_wgsl(string_builder *text, const source *glsl, wgsl_stage stage);
