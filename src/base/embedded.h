// Text files that the build embeds (see cmake/embed.cmake).
#pragma once

#include "base/error.h"

// Each array ends with a zeroed source.
extern const source mote_embedded_library[];   // compiler/glsl/library/
extern const source mote_embedded_operators[]; // ops/, and the solvers' operators

// The file's name without the folders: "drag.glsl".
static inline const char *embedded_name(const source *file) {
    return strrchr(file->name, '/') + 1;
}
