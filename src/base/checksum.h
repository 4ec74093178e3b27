// A quick hash of bytes, which is stored in files, and so must never change.
#pragma once

#include "base/common.h"

#if defined(__BYTE_ORDER__) && __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "checksums and snapshots take words to lie in memory with their low byte first"
#endif

// Yann Collet's XXH64. To hash several pieces, make each one's result the seed of the next.
uint64_t mote_checksum(uint64_t seed, const void *bytes, size_t size);
