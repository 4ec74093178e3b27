// Text files that the build embeds (see cmake/embed.cmake).
#pragma once

#include "base/error.h"

// Each array ends with a zeroed source.
extern const source mote_embedded_library[];   // src/glsl/library/
extern const source mote_embedded_operators[]; // ops/
