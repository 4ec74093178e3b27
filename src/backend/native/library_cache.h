// Compiles C into a shared library with the system's compiler, and keeps it for later runs.
#pragma once

#include "base/string_builder.h"

// `flags` ends with NULL. Returns a handle for dlsym and dlclose, or NULL after reporting to the
// text's arena.
void *mote_load_library(const string_builder *text, const char *const *flags);
