// Every operation of base/simd/lanes_scalar.h, over arrays.
#pragma once

#include "base/simd/dispatch.h"

// Of the lanes i, j and k as integers, or a, b and c as floats. ARITHMETIC may give any NaN for a
// NaN; the others must agree in every bit.
#define LANE_OPERATIONS(EXACT, ARITHMETIC)            \
    ARITHMETIC(vf_add(a, b))                          \
    ARITHMETIC(vf_sub(a, b))                          \
    ARITHMETIC(vf_mul(a, b))                          \
    ARITHMETIC(vf_div(a, b))                          \
    ARITHMETIC(vf_sqrt(a))                            \
    ARITHMETIC(vf_round(a))                           \
    ARITHMETIC(vf_floor(a))                           \
    ARITHMETIC(vf_mul_add(a, b, c))                   \
    EXACT(vf_bits(vf_min(a, b)))                      \
    EXACT(vf_bits(vf_max(a, b)))                      \
    EXACT(vf_bits(vf_clamp(a, vf_set(0), vf_set(1)))) \
    EXACT(vf_bits(vf_select(vi_less(k, j), a, b)))    \
    EXACT(vf_bits(vf_neg(a)))                         \
    EXACT(vf_bits(vf_abs(a)))                         \
    EXACT(vf_bits(vf_from_int(i)))                    \
    EXACT(vf_to_int(a))                               \
    EXACT(vf_less(a, b))                              \
    EXACT(vf_less_equal(a, b))                        \
    EXACT(vf_equal(a, b))                             \
    EXACT(vi_add(i, j))                               \
    EXACT(vi_sub(i, j))                               \
    EXACT(vi_mul(i, j))                               \
    EXACT(vi_and(i, j))                               \
    EXACT(vi_and_not(i, j))                           \
    EXACT(vi_or(i, j))                                \
    EXACT(vi_xor(i, j))                               \
    EXACT(vi_shift_left(i, shift))                    \
    EXACT(vi_shift_right(i, shift))                   \
    EXACT(vi_shift_right_signed(i, shift))            \
    EXACT(vi_equal(i, j))                             \
    EXACT(vi_less(i, j))                              \
    EXACT(vi_select(vi_less(k, j), i, j))             \
    EXACT(vi_min(i, j))                               \
    EXACT(vi_max(i, j))                               \
    EXACT(vi_gather(x + 16, vi_sub(vi_and(k, vi_set(31)), vi_set(16))))

// Writes `count` results, a multiple of 4 * MAX_LANES, for each operation in turn. It is false if
// one of the operations that move values between lanes misplaces them.
typedef bool operation_sweep(const uint32_t *x, const uint32_t *y, const uint32_t *z, int count,
                             uint32_t *results);

LANES_DECLARE(operation_sweep, sweep_operations);
