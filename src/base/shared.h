// Read-only blocks that all objects of a context share, such as the texels of one image.
#pragma once

#include "base/memory.h"

typedef void block_filler(void *block, const void *argument);

// Returns the block with this key, which is a digest of what it holds. If there is none, `fill`
// makes it. It lasts until every arena that asked for it is released. NULL if memory runs out.
//
// A context's effects may load on several threads, so this is safe to call from any.
const void *mote_arena_share(arena *memory, uint64_t key, size_t size, block_filler *fill,
                             const void *argument);

// For mote_arena_release.
void mote_release_shares(const arena *memory);
