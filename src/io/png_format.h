// What PNG's reader and its writer share: the frame of a file, and zlib's memory.
#pragma once

#include "base/memory.h"

#define ZLIB_CONST
#include <zlib.h>

#define SIGNATURE "\x89PNG\r\n\x1a\n"
#define SIGNATURE_SIZE 8
#define CHUNK_HEAD_SIZE 8                      // the length and the type
#define CHUNK_FRAME_SIZE (CHUNK_HEAD_SIZE + 4) // and the checksum
#define HEADER_SIZE 13

static inline void *allocate_for_zlib(void *memory, uInt count, uInt size) {
    return mote_arena_allocate(memory, count, size);
}

static inline void release_for_zlib(void *memory, void *block) {
    (void)memory;
    (void)block;
}

// The arena takes all back at once, so the stream needs no inflateEnd or deflateEnd.
static inline z_stream zlib_stream_in(arena *memory) {
    return (z_stream){.zalloc = allocate_for_zlib, .zfree = release_for_zlib, .opaque = memory};
}
