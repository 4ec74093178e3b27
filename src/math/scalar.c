// Comparison of floats.
#include "mote/math/scalar.h"

#include "base/common.h"

bool mote_nearly_equal(float a, float b, float relative, float absolute) {
    if (!isfinite(a) || !isfinite(b))
        return a == b;

    double gap = fabs((double)a - b);
    return gap <= absolute || gap <= (double)relative * MAX(fabsf(a), fabsf(b));
}

// Counts floats from 0, downward for the negative ones.
static int64_t rank_of(float x) {
    int64_t rank = bits_of_float(fabsf(x));
    return x < 0 ? -rank : rank;
}

uint32_t mote_ulp_distance(float a, float b) {
    if (isnan(a) || isnan(b))
        return UINT32_MAX;

    int64_t steps = rank_of(a) - rank_of(b);
    return (uint32_t)MAX(steps, -steps);
}

float mote_ulp(float x) {
    float power_of_two = float_of_bits(bits_of_float(x) & 0x7f800000);
    return MAX(power_of_two, 0x1p-126f) * 0x1p-23f;
}
