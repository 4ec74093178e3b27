// Runs every operation of the lanes.
#include "operations.h"

#include "base/simd/lanes.h"

// AVX-512 has no shuffles.
#if LANE_COUNT <= MAX_LANES

static bool lane_is(vfloat a, int lane, uint32_t expected) {
    uint32_t lanes[LANE_COUNT];
    vf_store(lanes, a);
    return lanes[lane] == expected;
}

static bool splits_well(const uint32_t *x) {
    vfloat evens = vf_evens(vf_load(x), vf_load(x + LANE_COUNT));
    vfloat odds = vf_odds(vf_load(x), vf_load(x + LANE_COUNT));
    uint32_t negatives = vi_lane_bits(vi_less(vi_load(x), vi_set(0)));

    bool ok = negatives <= ALL_LANE_BITS;
    for (int lane = 0; lane < LANE_COUNT; lane++)
        ok = ok && lane_is(evens, lane, x[2 * lane]) && lane_is(odds, lane, x[2 * lane + 1]) &&
             lane_is(vf_zip_low(evens, odds), lane, x[lane]) &&
             lane_is(vf_zip_high(evens, odds), lane, x[LANE_COUNT + lane]) &&
             lane_is(vf_from_bits(vi_lane_numbers()), lane, lane) &&
             (negatives >> lane & 1) == x[lane] >> 31;
    return ok;
}

static bool moves_quads_well(const uint32_t *x) {
    float given[4 * LANE_COUNT], stored[4 * LANE_COUNT], scattered[4 * LANE_COUNT];
    memcpy(given, x, sizeof given);
    int32_t starts[LANE_COUNT];
    for (int lane = 0; lane < LANE_COUNT; lane++)
        starts[lane] = 4 * ((3 * lane + 1) % LANE_COUNT);

    vfloat parts[4];
    vf_gather_quads(given, starts, parts);
    vf_store_quads(stored, parts);
    vf_scatter_quads(scattered, starts, parts);

    bool ok = true;
    for (int i = 0; i < 4 * LANE_COUNT; i++) {
        uint32_t expected = x[starts[i / 4] + i % 4];
        ok = ok && lane_is(parts[i % 4], i / 4, expected) && bits_of_float(stored[i]) == expected &&
             bits_of_float(scattered[i]) == x[i];
    }
    return ok;
}

#endif

bool LANES_NAME(sweep_operations)(const uint32_t *x, const uint32_t *y, const uint32_t *z,
                                  int count, uint32_t *results) {
    for (int at = 0; at < count; at += LANE_COUNT) {
        vfloat a = vf_load(x + at), b = vf_load(y + at), c = vf_load(z + at);
        vint i = vi_load(x + at), j = vi_load(y + at), k = vi_load(z + at);
        int shift = at / WIDEST_LANES % 32;
        int operation = 0;

#define STORE_INTEGERS(value) vi_store(results + count * operation++ + at, value);
#define STORE_FLOATS(value) vf_store(results + count * operation++ + at, value);
        LANE_OPERATIONS(STORE_INTEGERS, STORE_FLOATS)
    }

#if LANE_COUNT <= MAX_LANES
    for (int at = 0; at < count; at += 4 * LANE_COUNT)
        if (!splits_well(z + at) || !moves_quads_well(z + at))
            return false;
#endif
    return true;
}
