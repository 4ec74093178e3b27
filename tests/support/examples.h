// The scenes of examples/, with few points.
#pragma once

#include "support/scenes.h"

// Calls `visit` with the path and the text of each, whose counts are cut to a few hundred. Under a
// sanitizer it visits only every `stride`th, and under ThreadSanitizer only the first: each solver
// has threaded tests of its own.
void for_each_example(int stride, void (*visit)(const char *path, const char *text));
