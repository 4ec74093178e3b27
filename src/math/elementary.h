// Trigonometry, exponentials and logarithms on lanes, with the same bits on every instruction set.
//
// Each reduces its argument and evaluates a minimax polynomial. mote/math/elementary.h states the
// errors. Special values are as in C, but for asin and acos, which clamp their argument.
#pragma once

#include "base/simd/lanes.h"

#include <math.h>

// c[0] + c[1] x + c[2] x^2 + ...
FORCE_INLINE vfloat vf_polynomial(vfloat x, const float *c, int count) {
    vfloat sum = vf_set(c[count - 1]);
    UNROLL
    for (int i = count - 2; i >= 0; i--)
        sum = vf_mul_add(sum, x, vf_set(c[i]));
    return sum;
}

// A whole number, as both types.
typedef struct vwhole {
    vfloat real;
    vint integer;
} vwhole;

// For |x| < 2^22. Adding 1.5 * 2^23 leaves the nearest integer in the low bits of the sum.
FORCE_INLINE vwhole vf_nearest_whole(vfloat x) {
    vfloat push = vf_set(0x1.8p23f);
    vfloat sum = vf_add(x, push);
    return (vwhole){vf_sub(sum, push), vi_sub(vf_bits(sum), vf_bits(push))};
}

// Sine, cosine and tangent

// An angle as a whole number of quarter turns, and a remainder from -pi/4 to pi/4.
typedef struct vquarters {
    vint count;
    vfloat rest;
} vquarters;

// The size of angle, in radians, at which the fast reduction runs out of bits.
#define LARGE_ANGLE 6400.0f

// Payne and Hanek's reduction. The angle is a whole number times a power of two, so the leading
// bits of 2/pi add only whole turns to its product with them, and the next 96 determine the
// remainder.
static inline float reduce_large_angle(uint32_t bits, uint32_t *quarters) {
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

// Reduces those of `count` angles that are from LARGE_ANGLE up, and leaves the others' results.
NEVER_INLINE void reduce_large_angles(const float *angles, int count, uint32_t *quarters,
                                      float *rests) {
    for (int i = 0; i < count; i++)
        if (angles[i] >= LARGE_ANGLE && angles[i] < INFINITY)
            rests[i] = reduce_large_angle(bits_of_float(angles[i]), &quarters[i]);
}

// Cody and Waite's reduction, for an angle that is not negative. The parts of pi/2 have 12 bits,
// so their products with the count are exact.
FORCE_INLINE vquarters vf_quarter_turns(vfloat angle) {
    vwhole count = vf_nearest_whole(vf_mul(angle, vf_set(0.63661975f)));
    vfloat rest = vf_mul_add(count.real, vf_set(-0x1.922p0f), angle);
    rest = vf_mul_add(count.real, vf_set(0x1.2aep-18f), rest);
    rest = vf_mul_add(count.real, vf_set(0x1.deap-31f), rest);
    rest = vf_mul_add(count.real, vf_set(-0x1.184698p-44f), rest);
    if (!vi_lane_bits(vf_less_equal(vf_set(LARGE_ANGLE), angle)))
        return (vquarters){count.integer, rest};

    float angles[LANE_COUNT];
    float rests[LANE_COUNT];
    uint32_t counts[LANE_COUNT];
    vf_store(angles, angle);
    vf_store(rests, rest);
    vi_store(counts, count.integer);
    reduce_large_angles(angles, LANE_COUNT, counts, rests);
    return (vquarters){vi_load(counts), vf_load(rests)};
}

// The sine of `count` quarter turns and `rest`.
FORCE_INLINE vfloat vf_sin_of_quarters(vint count, vfloat rest) {
    static const float sine_terms[] = {-0.16666655f, 0.008332183f, -0.00019516831f};
    static const float cosine_terms[] = {1, -0.5f, 0.041666646f, -0.0013887301f, 2.4430661e-05f};

    vfloat square = vf_mul(rest, rest);
    vfloat tail = vf_polynomial(square, sine_terms, COUNT_OF(sine_terms));
    vfloat sine = vf_mul_add(vf_mul(rest, square), tail, rest);
    vfloat cosine = vf_polynomial(square, cosine_terms, COUNT_OF(cosine_terms));

    vint odd = vi_shift_right_signed(vi_shift_left(count, 31), 31);
    return vf_flip(vf_select(odd, cosine, sine), vi_shift_left(count, 30));
}

FORCE_INLINE vfloat vf_sin(vfloat x) {
    vquarters angle = vf_quarter_turns(vf_abs(x));
    return vf_flip(vf_sin_of_quarters(angle.count, angle.rest), vf_bits(x));
}

FORCE_INLINE vfloat vf_cos(vfloat x) {
    vquarters angle = vf_quarter_turns(vf_abs(x));
    return vf_sin_of_quarters(vi_add(angle.count, vi_set(1)), angle.rest);
}

FORCE_INLINE vfloat vf_tan(vfloat x) {
    vquarters angle = vf_quarter_turns(vf_abs(x));
    vfloat sine = vf_sin_of_quarters(angle.count, angle.rest);
    vfloat cosine = vf_sin_of_quarters(vi_add(angle.count, vi_set(1)), angle.rest);
    return vf_flip(vf_div(sine, cosine), vf_bits(x));
}

// Their inverses

// quarters * pi/2 + angle, with pi/2 in two parts. `quarters` is 0, 1 or 2.
FORCE_INLINE vfloat vf_add_quarter_turns(vfloat quarters, vfloat angle) {
    vfloat low = vf_mul_add(quarters, vf_set(-4.371139e-8f), angle);
    return vf_mul_add(quarters, vf_set(1.5707964f), low);
}

// asin |x| where `steep` is off, and acos |x| where it is on: the polynomial reaches only to 0.5,
// and past that acos a = 2 asin sqrt((1 - a) / 2).
FORCE_INLINE vfloat vf_arc(vfloat x, vint *steep) {
    static const float terms[] = {0.16666754f, 0.07495252f, 0.04547604f, 0.024152093f,
                                  0.042211797f};

    vfloat a = vf_min(vf_set(1), vf_abs(x));
    *steep = vf_less(vf_set(0.5f), a);
    vfloat square = vf_select(*steep, vf_mul(vf_sub(vf_set(1), a), vf_set(0.5f)), vf_mul(a, a));
    vfloat sine = vf_select(*steep, vf_sqrt(square), a);

    vfloat tail = vf_polynomial(square, terms, COUNT_OF(terms));
    vfloat angle = vf_mul_add(vf_mul(sine, square), tail, sine);
    return vf_add(angle, vf_keep(*steep, angle));
}

FORCE_INLINE vfloat vf_asin(vfloat x) {
    vint steep;
    vfloat arc = vf_arc(x, &steep);
    vfloat angle = vf_add_quarter_turns(vf_keep(steep, vf_set(1)), vf_flip(arc, steep));
    return vf_flip(angle, vf_bits(x));
}

FORCE_INLINE vfloat vf_acos(vfloat x) {
    vint steep;
    vfloat arc = vf_flip(vf_arc(x, &steep), vf_bits(x));
    vfloat quarters = vf_select(steep, vf_keep(vf_less(x, vf_set(0)), vf_set(2)), vf_set(1));
    return vf_add_quarter_turns(quarters, vf_flip(arc, vi_not(steep)));
}

FORCE_INLINE vfloat vf_atan2(vfloat y, vfloat x) {
    static const float terms[] = {-0.33333167f, 0.19994147f, -0.14214285f,  0.10679223f,
                                  -0.07581154f, 0.04356009f, -0.016585084f, 0.002975537f};

    vfloat rise = vf_abs(y);
    vfloat run = vf_abs(x);
    vint steep = vf_less(run, rise);
    vfloat slope = vf_div(vf_select(steep, run, rise), vf_select(steep, rise, run));

    // 0 / 0 is level, and infinity / infinity is the diagonal.
    slope = vf_select(vf_equal(rise, run), vf_keep(vf_less(vf_set(0), run), vf_set(1)), slope);

    vfloat square = vf_mul(slope, slope);
    vfloat tail = vf_polynomial(square, terms, COUNT_OF(terms));
    vfloat arc = vf_mul_add(vf_mul(slope, square), tail, slope);

    vint left = vi_shift_right_signed(vf_bits(x), 31);
    vfloat quarters = vf_select(steep, vf_set(1), vf_keep(left, vf_set(2)));
    return vf_flip(vf_add_quarter_turns(quarters, vf_flip(arc, vi_xor(steep, left))), vf_bits(y));
}

// Exponentials

// As vf_clamp, but a NaN stays one.
FORCE_INLINE vfloat vf_limit(vfloat x, float limit) {
    return vf_min(vf_set(limit), vf_max(vf_set(-limit), x));
}

// a * 2^n for |n| <= 252. Two factors reach the denormals and infinity with a single rounding.
FORCE_INLINE vfloat vf_scale_by_two(vfloat a, vint n) {
    vint half = vi_shift_right_signed(n, 1);
    vint first = vi_shift_left(vi_add(half, vi_set(127)), 23);
    vint second = vi_shift_left(vi_add(vi_sub(n, half), vi_set(127)), 23);
    return vf_mul(vf_mul(a, vf_from_bits(first)), vf_from_bits(second));
}

// 2^(whole + fraction), for |fraction| <= 0.5.
FORCE_INLINE vfloat vf_exp2_of_parts(vint whole, vfloat fraction) {
    static const float terms[] = {1.0f,         0.6931472f,    0.24022648f,   0.0555036f,
                                  0.009618506f, 0.0013390807f, 0.00015326473f};
    return vf_scale_by_two(vf_polynomial(fraction, terms, COUNT_OF(terms)), whole);
}

FORCE_INLINE vfloat vf_exp2(vfloat x) {
    x = vf_limit(x, 200);
    vwhole n = vf_nearest_whole(x);
    return vf_exp2_of_parts(n.integer, vf_sub(x, n.real));
}

// ln 2, as 12 bits and the remainder.
#define LN2_HIGH 0x1.62ep-1f
#define LN2_LOW 0x1.0bfbe8p-15f

FORCE_INLINE vfloat vf_exp(vfloat x) {
    static const float terms[] = {1.0f,        1.0f,          0.49999994f,  0.16666521f,
                                  0.04166828f, 0.0083686905f, 0.0013819512f};

    x = vf_limit(x, 140);
    vwhole n = vf_nearest_whole(vf_mul(x, vf_set(1.442695f)));
    vfloat rest = vf_mul_add(n.real, vf_set(-LN2_HIGH), x);
    rest = vf_mul_add(n.real, vf_set(-LN2_LOW), rest);
    return vf_scale_by_two(vf_polynomial(rest, terms, COUNT_OF(terms)), n.integer);
}

// Logarithms and powers

// x = 2^exponent (1 + f), with 1 + f from sqrt(1/2) to sqrt(2). With s = f / (2 + f),
// ln(1 + f) = 2 atanh s = 2 s (1 + tail).
typedef struct vlogarithm {
    vfloat exponent;
    vfloat f;
    vfloat s;
    vfloat tail;
} vlogarithm;

// For a finite x above 0.
FORCE_INLINE vlogarithm vf_log_parts(vfloat x) {
    static const float terms[] = {0.33333388f, 0.19988789f, 0.14935526f};

    vint denormal = vf_less(x, vf_set(0x1p-126f));
    vint bits = vf_bits(vf_select(denormal, vf_mul(x, vf_set(0x1p24f)), x));
    vint exponent = vi_shift_right_signed(vi_sub(bits, vf_bits(vf_set(0.70710677f))), 23);
    vfloat mantissa = vf_from_bits(vi_sub(bits, vi_shift_left(exponent, 23)));

    vlogarithm parts;
    parts.exponent = vf_from_int(vi_sub(exponent, vi_and(denormal, vi_set(24))));
    parts.f = vf_sub(mantissa, vf_set(1));
    parts.s = vf_div(parts.f, vf_add(mantissa, vf_set(1)));

    vfloat square = vf_mul(parts.s, parts.s);
    parts.tail = vf_mul(square, vf_polynomial(square, terms, COUNT_OF(terms)));
    return parts;
}

// ln(1 + f). Writing 2 s as f - s f keeps the rounding of s out of the leading term.
FORCE_INLINE vfloat vf_log_of_mantissa(vlogarithm parts) {
    return vf_sub(parts.f, vf_mul(parts.s, vf_sub(parts.f, vf_add(parts.tail, parts.tail))));
}

// Replaces the logarithm of 0, of infinity, of a negative number and of NaN.
FORCE_INLINE vfloat vf_log_specials(vfloat x, vfloat logarithm) {
    logarithm = vf_select(vf_less(x, vf_set(INFINITY)), logarithm, x);
    logarithm = vf_select(vf_less(x, vf_set(0)), vf_set(NAN), logarithm);
    return vf_select(vf_equal(x, vf_set(0)), vf_set(-INFINITY), logarithm);
}

FORCE_INLINE vfloat vf_log(vfloat x) {
    vlogarithm parts = vf_log_parts(x);
    vfloat low = vf_mul_add(parts.exponent, vf_set(LN2_LOW), vf_log_of_mantissa(parts));
    return vf_log_specials(x, vf_mul_add(parts.exponent, vf_set(LN2_HIGH), low));
}

FORCE_INLINE vfloat vf_log2(vfloat x) {
    vlogarithm parts = vf_log_parts(x);
    vfloat natural = vf_log_of_mantissa(parts);
    vfloat binary = vf_mul_add(natural, vf_set(0.44269504f), natural);
    return vf_log_specials(x, vf_add(parts.exponent, binary));
}

// The leading 12 bits. The product of two such numbers is exact.
FORCE_INLINE vfloat vf_high_bits(vfloat a) {
    return vf_from_bits(vi_and(vf_bits(a), vi_set(0xfffff000)));
}

// log2 x to about 32 bits, as a result of 12 bits plus `low`, for a finite x above 0.
FORCE_INLINE vfloat vf_long_log2(vfloat x, vfloat *low) {
    vlogarithm parts = vf_log_parts(x);

    // What s_high lacks is (f - s_high (2 + f)) / (2 + f), and 1 / (2 + f) is (1 - s) / 2.
    vfloat s_high = vf_high_bits(parts.s);
    vfloat f_high = vf_high_bits(parts.f);
    vfloat lack = vf_sub(vf_sub(parts.f, vf_add(s_high, s_high)), vf_mul(s_high, f_high));
    lack = vf_sub(lack, vf_mul(s_high, vf_sub(parts.f, f_high)));
    vfloat s_low = vf_mul(lack, vf_mul_add(parts.s, vf_set(-0.5f), vf_set(0.5f)));

    // Both are multiplied by 2 / ln 2.
    vfloat leading = vf_mul(s_high, vf_set(0x1.716p1f));
    vfloat trailing = vf_mul(vf_mul_add(parts.s, parts.tail, s_low), vf_set(2.88539f));
    trailing = vf_mul_add(s_high, vf_set(-0x1.7135a8p-12f), trailing);

    vfloat high = vf_high_bits(vf_add(vf_add(parts.exponent, leading), trailing));
    *low = vf_add(vf_add(vf_sub(parts.exponent, high), leading), trailing);
    return high;
}

// For a finite x above 0. The exponent y log2 x needs more bits than a float has.
FORCE_INLINE vfloat vf_pow_of_positive(vfloat x, vfloat y) {
    vfloat log_low;
    vfloat log_high = vf_long_log2(x, &log_low);

    y = vf_limit(y, 0x1p40f);
    vfloat y_high = vf_high_bits(y);
    vfloat high = vf_mul(y_high, log_high);
    vfloat low = vf_mul_add(vf_sub(y, y_high), log_high, vf_mul(y, log_low));

    vwhole n = vf_nearest_whole(vf_limit(vf_add(high, low), 200));
    return vf_exp2_of_parts(n.integer, vf_limit(vf_add(vf_sub(high, n.real), low), 1));
}

FORCE_INLINE vfloat vf_pow(vfloat x, vfloat y) {
    vfloat size = vf_abs(x);
    vfloat power = vf_pow_of_positive(size, y);
    vint ordinary = vi_and(vf_less(vf_set(0), x), vf_is_finite(vf_add(x, y)));
    if (vi_lane_bits(ordinary) == ALL_LANE_BITS)
        return power;

    vint finite = vf_is_finite(x);
    vint zero = vf_equal(x, vf_set(0));
    vint extreme = vi_or(zero, vi_not(finite));
    vint grows = vi_xor(zero, vf_less(vf_set(0), y));
    power = vf_select(extreme, vf_keep(grows, vf_set(INFINITY)), power);

    // A negative number has only whole powers, and the odd ones are negative.
    vfloat half = vf_mul(y, vf_set(0.5f));
    vint whole = vf_equal(y, vf_round(y));
    vint odd = vi_and_not(whole, vf_equal(half, vf_round(half)));
    power = vf_flip(power, vi_and(odd, vf_bits(x)));

    vint numbers = vi_and(vf_equal(x, x), vf_equal(y, y));
    vint imaginary = vi_and_not(vi_and(finite, vf_less(x, vf_set(0))), whole);
    power = vf_select(vi_and_not(numbers, imaginary), power, vf_set(NAN));
    return vf_select(vi_or(vf_equal(y, vf_set(0)), vf_equal(x, vf_set(1))), vf_set(1), power);
}
