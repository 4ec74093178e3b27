// Advice to the operating system about memory.
#pragma once

#include "base/common.h"

// For untouched memory that will mostly be used, and swept again and again. On small pages such a
// sweep can take twice as long, since the CPU stops prefetching at each page's end.
void mote_prefer_large_pages(void *memory, size_t bytes);
