// The scenes of examples/, with few points, and a cache folder that no other run shares.
#pragma once

#include "support/scenes.h"
#include "support/scratch.h"

// Calls `visit` with the path and the text of each, whose counts are cut to a few hundred. Under a
// sanitizer, which cannot see into generated code, it visits only every `stride`th.
void for_each_example(int stride, void (*visit)(const char *path, const char *text));

// Opens a scratch folder, and makes it the user's cache. Entries go in its "mote".
void open_cache(scratch *folder);
