// Finds or makes mote's folder among the user's caches.
#pragma once

#include "base/memory.h"

// Its path; or NULL, with the arena's error. `purpose` is as "native code".
const char *mote_open_cache_folder(arena *memory, const char *purpose);
