// What each arithmetic operation computes, as compute_NAME(a, b, c) on the bits of lanes.
//
// GLSL leaves some results undefined. Here an integer divided by 0 is 0, a shift count is taken
// modulo 32, and a float that does not fit an integer saturates, with NaN as 0.
#pragma once

#include "base/simd/lanes.h"
#include "compiler/ir/ops.h"
#include "math/elementary.h"
#include "math/fast_sine.h"
#include "math/hash.h"

#include <math.h>

FORCE_INLINE vfloat sum_of_squares(vfloat x, vfloat y, vfloat z) {
    return vf_mul_add(z, z, vf_mul_add(y, y, vf_mul(x, x)));
}

// Exact at both ends.
FORCE_INLINE vfloat mix(vfloat x, vfloat y, vfloat t) {
    return vf_mul_add(x, vf_sub(vf_set(1.0f), t), vf_mul(y, t));
}

FORCE_INLINE vfloat scaled_fraction(vfloat a, vfloat scale) {
    vfloat product = vf_mul(a, scale);
    return vf_sub(product, vf_floor(product));
}

// Of a squared length. It is 0 for 0, which makes normalize(0) 0.
FORCE_INLINE vfloat inverse_length(vfloat squared) {
    return vf_keep(vf_less(vf_set(0.0f), squared), vf_div(vf_set(1.0f), vf_sqrt(squared)));
}

// Rounds a tiny value to 0 before its square is denormal, which is slow on many CPUs.
FORCE_INLINE vfloat snap(vfloat a) {
    return vf_from_bits(vi_and_not(vf_bits(a), vf_less(vf_abs(a), vf_set(1e-15f))));
}

FORCE_INLINE vint unsigned_less(vint a, vint b) {
    vint top = vi_set(0x80000000);
    return vi_less(vi_xor(a, top), vi_xor(b, top));
}

// An index past `last` is clamped to it.
FORCE_INLINE vint gather_within(const void *words, int last, vint indices) {
    vint limit = vi_set((uint32_t)last);
    return vi_gather(words, vi_select(unsigned_less(indices, limit), indices, limit));
}

// In [0, 1).
FORCE_INLINE vfloat bits_to_unit(vint bits) {
    return vf_mul(vf_from_int(vi_shift_right(bits, 8)), vf_set(0x1p-24f));
}

FORCE_INLINE int shift_count(vint counts) {
    uint32_t lanes[LANE_COUNT];
    vi_store(lanes, counts);
    return (int)(lanes[0] & 31);
}

#define SHIFT_IF_SET(a, counts, bit, shift) \
    vi_select(vi_equal(vi_and(counts, vi_set(bit)), vi_set(bit)), shift(a, bit), a)

// Not every instruction set shifts each lane by its own count, so this goes bit by bit.
#define DEFINE_SHIFT_EACH(shift)                          \
    FORCE_INLINE vint shift##_each(vint a, vint counts) { \
        a = SHIFT_IF_SET(a, counts, 1, shift);            \
        a = SHIFT_IF_SET(a, counts, 2, shift);            \
        a = SHIFT_IF_SET(a, counts, 4, shift);            \
        a = SHIFT_IF_SET(a, counts, 8, shift);            \
        return SHIFT_IF_SET(a, counts, 16, shift);        \
    }
DEFINE_SHIFT_EACH(vi_shift_left)
DEFINE_SHIFT_EACH(vi_shift_right)
DEFINE_SHIFT_EACH(vi_shift_right_signed)
#define shift_each(a, counts, shift) shift##_each(a, counts)

FORCE_INLINE vint divide_unsigned(vint a, vint b) {
    uint32_t dividends[LANE_COUNT];
    uint32_t divisors[LANE_COUNT];
    vi_store(dividends, a);
    vi_store(divisors, b);

    for (int i = 0; i < LANE_COUNT; i++)
        dividends[i] = divisors[i] ? dividends[i] / divisors[i] : 0;
    return vi_load(dividends);
}

FORCE_INLINE vint negate_where(vint mask, vint a) {
    return vi_sub(vi_xor(a, mask), mask);
}

FORCE_INLINE vint divide_signed(vint a, vint b) {
    vint a_negative = vi_shift_right_signed(a, 31);
    vint b_negative = vi_shift_right_signed(b, 31);
    vint size = divide_unsigned(negate_where(a_negative, a), negate_where(b_negative, b));
    return negate_where(vi_xor(a_negative, b_negative), size);
}

// Both halves convert exactly, so the sum is rounded once.
FORCE_INLINE vfloat unsigned_to_float(vint a) {
    vfloat high = vf_from_int(vi_shift_right(a, 16));
    vfloat low = vf_from_int(vi_and(a, vi_set(0xffff)));
    return vf_mul_add(high, vf_set(65536.0f), low);
}

FORCE_INLINE vint float_to_signed(vfloat a) {
    vint too_large = vf_less_equal(vf_set(0x1p31f), a);
    return vi_and(vi_xor(vf_to_int(a), too_large), vf_equal(a, a));
}

// A negative value wraps as it does through int, which hashes of cell coordinates rely on.
FORCE_INLINE vint float_to_unsigned(vfloat a) {
    vfloat half = vf_set(0x1p31f);
    vint upper = vi_xor(float_to_signed(vf_sub(a, half)), vi_set(0x80000000));
    return vi_select(vf_less_equal(half, a), upper, float_to_signed(a));
}

// CPUs disagree on the sign and payload of the NaNs that they make.
FORCE_INLINE vint portable_bits(vfloat a) {
    return vi_select(vf_equal(a, a), vf_bits(a), vi_set(0x7fc00000));
}

// The fraction of (high + low) * rate, in double precision.
FORCE_INLINE vfloat phase(vfloat high, vfloat low, vfloat rate) {
    float highs[LANE_COUNT];
    float lows[LANE_COUNT];
    float rates[LANE_COUNT];
    vf_store(highs, high);
    vf_store(lows, low);
    vf_store(rates, rate);

    // turns - floor(turns). With signs in place of comparisons, compilers turn it into vector code.
    for (int i = 0; i < LANE_COUNT; i++) {
        double turns = ((double)highs[i] + lows[i]) * rates[i];
        double big = copysign(0x1p52, turns);
        double rest = turns - (turns + big - big) + 0.0; // which is never -0
        double is_negative = 0.5 - copysign(0.5, rest);
        double has_fraction = 0.5 - copysign(0.5, fabs(turns) - 0x1p52);
        rates[i] = (float)((rest + is_negative) * has_fraction);
    }
    return vf_load(rates);
}

#define OPERAND_FLOAT(name, bits) vfloat name = vf_from_bits(bits)
#define OPERAND_INT(name, bits) vint name = bits
#define RESULT_FLOAT(value) vf_bits(value)
#define RESULT_INT(value) (value)
#define RESULT_BOOL(value) (value)
#define RESULT_SAME(value) (value)

#define DEFINE_COMPUTE(name, operands, operand_type, result_type, expression) \
    FORCE_INLINE vint compute_##name(vint first, vint second, vint third) {   \
        OPERAND_##operand_type(a, first);                                     \
        OPERAND_##operand_type(b, second);                                    \
        OPERAND_##operand_type(c, third);                                     \
        (void)b;                                                              \
        (void)c;                                                              \
        return RESULT_##result_type(expression);                              \
    }
IR_ARITHMETIC(DEFINE_COMPUTE)
