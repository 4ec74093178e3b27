// XXH64, from "xxHash fast digest algorithm", its specification.
#include "base/checksum.h"

#define PRIME_1 0x9e3779b185ebca87u
#define PRIME_2 0xc2b2ae3d27d4eb4fu
#define PRIME_3 0x165667b19e3779f9u
#define PRIME_4 0x85ebca77c2b2ae63u
#define PRIME_5 0x27d4eb2f165667c5u

#define STRIPE 32 // bytes

FORCE_INLINE uint64_t rotate(uint64_t value, int bits) {
    return value << bits | value >> (64 - bits);
}

FORCE_INLINE uint64_t load(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    memcpy(&value, bytes, size);
    return value;
}

FORCE_INLINE uint64_t absorb(uint64_t sum, uint64_t lane) {
    return rotate(sum + lane * PRIME_2, 31) * PRIME_1;
}

static uint64_t hash_stripes(uint64_t seed, const uint8_t *at, size_t stripes) {
    uint64_t sums[4] = {seed + PRIME_1 + PRIME_2, seed + PRIME_2, seed, seed - PRIME_1};
    for (; stripes > 0; stripes--, at += STRIPE) {
        UNROLL
        for (int i = 0; i < 4; i++)
            sums[i] = absorb(sums[i], load(at + 8 * i, 8));
    }

    uint64_t hash =
        rotate(sums[0], 1) + rotate(sums[1], 7) + rotate(sums[2], 12) + rotate(sums[3], 18);
    for (int i = 0; i < 4; i++)
        hash = (hash ^ absorb(0, sums[i])) * PRIME_1 + PRIME_4;
    return hash;
}

uint64_t mote_checksum(uint64_t seed, const void *bytes, size_t size) {
    const uint8_t *from = bytes;
    uint64_t hash = size >= STRIPE ? hash_stripes(seed, from, size / STRIPE) : seed + PRIME_5;
    hash += size;

    size_t at = size - size % STRIPE;
    for (; size - at >= 8; at += 8)
        hash = rotate(hash ^ absorb(0, load(from + at, 8)), 27) * PRIME_1 + PRIME_4;
    for (; size - at >= 4; at += 4)
        hash = rotate(hash ^ load(from + at, 4) * PRIME_1, 23) * PRIME_2 + PRIME_3;
    for (; at < size; at++)
        hash = rotate(hash ^ from[at] * PRIME_5, 11) * PRIME_1;

    hash = (hash ^ hash >> 33) * PRIME_2;
    hash = (hash ^ hash >> 29) * PRIME_3;
    return hash ^ hash >> 32;
}
