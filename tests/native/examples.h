// The scenes of examples/, with few points, and a cache folder that no other run shares.
#pragma once

#include "support/examples.h"
#include "support/scratch.h"

// Opens a scratch folder, and makes it the user's cache. Entries go in its "mote".
void open_cache(scratch *folder);
