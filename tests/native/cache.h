// A cache folder that no other run shares.
#pragma once

#include "support/scratch.h"

// Opens a scratch folder, and makes it the user's cache. Entries go in its "mote".
void open_cache(scratch *folder);
