// The public elementary functions, which are those of elementary.h on one lane, and the reduction
// of large angles that both use.
#include "mote/math/elementary.h"

#include "math/elementary.h"
#include "math/fast_sine.h"

// Payne and Hanek's reduction. The angle is a whole number times a power of two, so the leading
// bits of 2/pi add only whole turns to its product with them, and the next 96 settle the rest.
static float reduce_large_angle(uint32_t bits, uint32_t *quarters) {
    // Each entry holds 64 bits of 2/pi, and starts 32 bits after the one before.
    static const uint64_t two_over_pi[] = {
        0x00000000a2f9836e, 0xa2f9836e4e441529, 0x4e441529fc2757d1, 0xfc2757d1f534ddc0,
        0xf534ddc0db629599, 0xdb6295993c439041, 0x3c439041fe5163ab,
    };

    uint64_t mantissa = (bits & 0x7fffff) | 0x800000;
    uint32_t first_bit = (bits >> 23) - 120;
    const uint64_t *words = two_over_pi + first_bit / 32;
    uint32_t shift = first_bit % 32;
    uint64_t high = words[0] << shift | (uint32_t)words[1] * (UINT64_C(1) << shift) >> 32;
    uint64_t low = words[2] << shift >> 32;

    // Quarter turns, with 62 bits after the point.
    uint64_t turn = mantissa * high + (mantissa * low >> 32);
    *quarters = (uint32_t)((turn + (UINT64_C(1) << 61)) >> 62);
    return (float)((double)(int64_t)(turn << 2) * 0x1.921fb54442d18p-64);
}

void mote_reduce_large_angles(const float *angles, int count, uint32_t *quarters, float *rests) {
    for (int i = 0; i < count; i++)
        if (angles[i] >= LARGE_ANGLE && angles[i] < INFINITY)
            rests[i] = reduce_large_angle(bits_of_float(angles[i]), &quarters[i]);
}

float mote_sin(float x) {
    return vf_sin(x);
}

float mote_cos(float x) {
    return vf_cos(x);
}

float mote_fast_sin(float x) {
    return vf_fast_sin(x);
}

float mote_fast_cos(float x) {
    return vf_fast_cos(x);
}

float mote_tan(float x) {
    return vf_tan(x);
}

float mote_asin(float x) {
    return vf_asin(x);
}

float mote_acos(float x) {
    return vf_acos(x);
}

float mote_atan2(float y, float x) {
    return vf_atan2(y, x);
}

float mote_exp(float x) {
    return vf_exp(x);
}

float mote_exp2(float x) {
    return vf_exp2(x);
}

float mote_log(float x) {
    return vf_log(x);
}

float mote_log2(float x) {
    return vf_log2(x);
}

float mote_pow(float x, float y) {
    return vf_pow(x, y);
}
