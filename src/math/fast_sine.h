// The sine and cosine of kernels. Shaders use them as hashes, by the hundred and on angles in the
// thousands, so these bound the absolute error (by 3e-7) where mote_sin bounds the relative one.
// That takes half the operations. Neither ever leaves [-1, 1].
#pragma once

#include "math/elementary.h"

// Cody and Waite's reduction by half turns. The first two parts of pi have at most 8 bits, so their
// products with a count of up to 83,468 are exact. The third's product reaches 2 just before that,
// at about 260,000 radians, and its bits go into `excess`.
//
// The top bit of `signs` says whether the count is odd.
FORCE_INLINE vfloat reduce_by_half_turns(vfloat angle, vint *signs, vint *excess) {
    vfloat push = vf_set(0x1.8p23f);
    vfloat pushed = vf_mul_add(angle, vf_set(0.31830987f), push);
    vfloat count = vf_sub(pushed, push);
    vfloat tail = vf_mul(count, vf_set(2.416769927e-05f));
    *signs = vi_shift_left(vf_bits(pushed), 31);
    *excess = vi_or(*excess, vf_bits(tail));

    vfloat rest = vf_mul_add(count, vf_set(-0x1.92p1f), angle);
    return vf_add(vf_mul_add(count, vf_set(-0x1.04p-10f), rest), tail);
}

// The top bit of a float's exponent is set from 2 on.
FORCE_INLINE vint is_huge(vint excess) {
    return vi_shift_right_signed(vi_shift_left(excess, 1), 31);
}

// The polynomials reach to 1.61, as the count of a large angle may be rounded the wrong way.
FORCE_INLINE vfloat sin_of_reduced(vfloat rest) {
    static const float terms[] = {-0.166666552f, 0.00833297055f, -0.000198031499f, 2.59226726e-06f};

    vfloat square = vf_mul(rest, rest);
    return vf_mul_add(vf_mul(rest, square), vf_polynomial(square, terms, COUNT_OF(terms)), rest);
}

// The angle from -pi/2 to pi/2 that has the same sine.
FORCE_INLINE vfloat fold_angle(vfloat angle, vint *excess) {
    vint signs;
    vfloat rest = reduce_by_half_turns(angle, &signs, excess);
    return vf_from_bits(vi_xor(vf_bits(rest), signs));
}

// The fallbacks for huge angles are rarely needed, and so stay out of line.
NEVER_INLINE vfloat huge_angle_sine(vfloat angle, vfloat sine, vint excess) {
    return vf_select(is_huge(excess), vf_sin(angle), sine);
}

NEVER_INLINE vfloat huge_angle_cosine(vfloat angle, vfloat cosine, vint excess) {
    return vf_select(is_huge(excess), vf_cos(angle), cosine);
}

// The first half of a sine.
typedef struct folded_angle {
    vfloat angle;
    vfloat rest;
    vint excess;
} folded_angle;

FORCE_INLINE folded_angle begin_sine(vfloat angle) {
    vint excess = vi_set(0);
    vfloat rest = fold_angle(angle, &excess);
    return (folded_angle){angle, rest, excess};
}

FORCE_INLINE vfloat finish_sine(folded_angle half) {
    vfloat sine = sin_of_reduced(half.rest);
    return UNLIKELY(vi_lane_bits(is_huge(half.excess)))
               ? huge_angle_sine(half.angle, sine, half.excess)
               : sine;
}

FORCE_INLINE vfloat vf_fast_sin(vfloat angle) {
    return finish_sine(begin_sine(angle));
}

FORCE_INLINE vfloat vf_fast_cos(vfloat angle) {
    static const float terms[] = {
        1, -0.5f, 0.0416666344f, -0.00138883269f, 2.47578446e-05f, -2.60042498e-07f};

    vint signs;
    vint excess = vi_set(0);
    vfloat rest = reduce_by_half_turns(angle, &signs, &excess);
    vfloat cosine = vf_flip(vf_polynomial(vf_mul(rest, rest), terms, COUNT_OF(terms)), signs);
    return UNLIKELY(vi_lane_bits(is_huge(excess))) ? huge_angle_cosine(angle, cosine, excess)
                                                   : cosine;
}
