// The scenes of examples/, with few points.
#pragma once

#include "support/scenes.h"
#include "support/text_buffer.h"

// A number that follows the key is brought within the range, unless it is below `from`: a drag's
// rate, say, or the count of a few leaders that each have many children.
typedef struct number_range {
    const char *key;
    double from, least, most;
} number_range;

// With this key, a grid shrinks alike along every axis to at most `most` cells.
#define GRID_CELLS "grid: {cells: ["

// With this one, a gas takes `most` multigrid cycles, each of which has dozens of passes to
// compile.
#define GAS_CYCLES "gas: {"

// A scene's text with those changes. The last range has no key.
text_buffer read_resized(const char *path, const number_range *ranges);

// Calls `visit` with the path and the text of each, whose counts are cut to a few hundred. Under a
// sanitizer it visits only every `stride`th, and under ThreadSanitizer only the first: each solver
// has threaded tests of its own.
void for_each_example(int stride, void (*visit)(const char *path, const char *text));
