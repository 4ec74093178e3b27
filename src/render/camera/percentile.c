// Weighted percentiles by radix selection: one pass over the items for each byte of the answer.
#include "render/camera/percentile.h"

#define SIGN_BIT 0x80000000

// An integer that sorts as the float does.
static uint32_t key_of(float value) {
    uint32_t bits = bits_of_float(value);
    return bits & SIGN_BIT ? ~bits : bits | SIGN_BIT;
}

float mote_percentile(const weighted *items, int count, double share) {
    double wanted = 0;
    for (int i = 0; i < count; i++)
        wanted += share * items[i].weight;
    if (!(wanted > 0))
        return 0;

    uint32_t found = 0;
    uint32_t known = 0; // the bits of `found` that are settled
    for (int shift = 24; shift >= 0; shift -= 8) {
        double weights[256] = {0};
        for (int i = 0; i < count; i++) {
            uint32_t key = key_of(items[i].value);
            if ((key & known) == found)
                weights[key >> shift & 0xff] += items[i].weight;
        }

        // Rounding may leave `wanted` a little above the total, so stop at the last bucket that has
        // any weight.
        uint32_t last = 0xff;
        while (last > 0 && weights[last] == 0)
            last--;
        uint32_t byte = 0;
        for (; byte < last && weights[byte] < wanted; byte++)
            wanted -= weights[byte];

        found |= byte << shift;
        known |= 0xffu << shift;
    }
    return float_of_bits(found & SIGN_BIT ? found ^ SIGN_BIT : ~found);
}
