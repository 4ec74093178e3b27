// The parts of platform_hashes.
#pragma once

#include "base/common.h"

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        hash = mix_hash(hash, ((const uint8_t *)bytes)[i]);
    return hash;
}

// CPUs disagree on the sign and payload of the NaNs that they make.
static inline uint32_t canonical_bits(uint32_t bits) {
    return (bits & 0x7fffffff) > 0x7f800000 ? 0x7fc00000 : bits;
}

void print_hash(const char *name, const char *part, uint64_t hash);

// Each prints its hashes, and is false after saying what is wrong.
bool hash_operations(mote_simd simd);
bool hash_maths(void);
