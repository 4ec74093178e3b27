// Hashes the lanes' operations on every pair of awkward values, and on random bits.
#include "operations.h"

#include "hashes.h"
#include "mote/math/random.h"

#include <stdio.h>

// Each comes with either sign.
static const uint32_t awkward[] = {
    0x00000000, 0x00000001, 0x007fffff, 0x00800000, // 0, denormals and the least normal
    0x3effffff, 0x3f000000, 0x3f7fffff, 0x3f800000, // about 0.5 and 1
    0x3fc00000, 0x40200000, 0x4affffff, 0x4b000000, // ties, and the last float with a fraction
    0x4b000001, 0x01000001, 0x4effffff, 0x4f000000, // where conversions round or overflow
    0x4f800000, 0x7f7fffff, 0x7f800000,             // up to infinity
    0x7f800001, 0x7fa12345, 0x7fc00000, 0x7fc54321, 0x7fffffff, // signalling and quiet NaNs
};

#define AWKWARD_COUNT (2 * COUNT_OF(awkward))
#define COUNT 4096

#define EXACT(value) {#value, true},
#define ARITHMETIC(value) {#value, false},
static const struct {
    const char *text;
    bool is_exact;
} operations[] = {LANE_OPERATIONS(EXACT, ARITHMETIC)};

static uint32_t awkward_value(int number) {
    return awkward[number / 2] | (uint32_t)number << 31;
}

bool hash_operations(mote_simd simd) {
    static uint32_t x[COUNT], y[COUNT], z[COUNT], results[COUNT_OF(operations) * COUNT];

    mote_random random = mote_random_make(1, 0);
    for (int i = 0; i < COUNT; i++) {
        bool is_pair = i < AWKWARD_COUNT * AWKWARD_COUNT;
        x[i] = is_pair ? awkward_value(i % AWKWARD_COUNT) : mote_random_bits(&random);
        y[i] = is_pair ? awkward_value(i / AWKWARD_COUNT) : mote_random_bits(&random);
        z[i] = mote_random_bits(&random);
    }

    if (!WIDE_LANES_CHOOSE(simd, sweep_operations)(x, y, z, COUNT, results)) {
        fprintf(stderr, "%s moves values to the wrong lanes\n", mote_simd_name(simd));
        return false;
    }

    for (int operation = 0; operation < COUNT_OF(operations); operation++) {
        uint64_t hash = 0;
        for (int i = 0; i < COUNT; i++) {
            uint32_t bits = results[operation * COUNT + i];
            hash = mix_hash(hash, operations[operation].is_exact ? bits : canonical_bits(bits));
        }
        print_hash("lanes", operations[operation].text, hash);
    }
    return true;
}
