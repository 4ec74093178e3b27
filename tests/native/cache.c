// A cache folder that no other run shares.
#include "cache.h"

#include <stdlib.h>

void open_cache(scratch *folder) {
    scratch_open(folder);
    require(setenv("XDG_CACHE_HOME", folder->path, 1) == 0);
}
