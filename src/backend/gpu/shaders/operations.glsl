// The IR's operations that GLSL lacks, leaves undefined or may do too roughly: see
// compiler/ir/compute.h.
#include "fixed_point.glsl"
#include "hash.glsl"
#include "quotient.glsl"

const uint SIGN_BIT = 0x80000000u;
#define INFINITY uintBitsToFloat(0x7f800000u)
#define NOT_A_NUMBER uintBitsToFloat(0x7fc00000u)

bool ir_is_nan(float a) {
    return (floatBitsToUint(a) & ~SIGN_BIT) > 0x7f800000u;
}

// Negates `a` if the top bit of `sign` is set.
float flipped(float a, uint sign) {
    return uintBitsToFloat(floatBitsToUint(a) ^ (sign & SIGN_BIT));
}

float ir_fract(float a) {
    precise float rest = a - floor(a);
    return rest;
}

float ir_inverse_length(float squared) {
    return squared > 0.0 ? inversesqrt(squared) : 0.0;
}

uint ir_divide_signed(uint a, uint b) {
    uint divisor = int(b) < 0 ? -b : b;
    uint size = divisor == 0u ? 0u : (int(a) < 0 ? -a : a) / max(divisor, 1u);
    return int(a ^ b) < 0 ? -size : size;
}

uint ir_to_signed(float a) {
    if (ir_is_nan(a))
        return 0u;
    return abs(a) < 2147483648.0 ? uint(int(a)) : a > 0.0 ? ~SIGN_BIT : SIGN_BIT;
}

uint ir_to_unsigned(float a) {
    return a >= 2147483648.0 ? ir_to_signed(a - 2147483648.0) ^ SIGN_BIT : ir_to_signed(a);
}

float ir_phase(float high, float low, float rate) {
    uint turns = fixed_product(high, rate).x + fixed_product(low, rate).x;
    return is_finite(rate) ? float(turns) / FIXED_ONE : NOT_A_NUMBER;
}

// Sine and cosine are those of math/fast_sine.h to the bit, up to 260,000 radians. A shader that
// hashes with them would find other numbers in the hardware's.
float rest_of_half_turns(float angle, out uint signs) {
    precise float count = roundEven(angle * 0.31830987);
    precise float tail = count * 2.416769927e-05;
    precise float rest = count * -3.140625 + angle;
    rest = count * -0.0009918212890625 + rest + tail;
    signs = uint(int(count)) << 31;
    if (abs(tail) < 2.0)
        return rest;

    // 1 / pi as the sum of three floats.
    uvec2 half_turns = fixed_sum(fixed_product(angle, 0.318309873), fixed_product(angle, 1.28412765e-08));
    half_turns = fixed_sum(half_turns, fixed_product(angle, 1.46854774e-16));
    signs = half_turns.y << 31 ^ half_turns.x & SIGN_BIT;
    return is_finite(angle) ? float(int(half_turns.x)) * (3.14159265 / FIXED_ONE) : NOT_A_NUMBER;
}

float ir_sin(float angle) {
    uint signs;
    float rest = rest_of_half_turns(angle, signs);
    rest = flipped(rest, signs);

    precise float square = rest * rest;
    precise float sum = 2.59226726e-06 * square - 0.000198031499;
    sum = (sum * square + 0.00833297055) * square - 0.166666552;
    sum = rest * square * sum + rest;
    return sum;
}

float ir_cos(float angle) {
    uint signs;
    float rest = rest_of_half_turns(angle, signs);

    precise float square = rest * rest;
    precise float sum = -2.60042498e-07 * square + 2.47578446e-05;
    sum = (sum * square - 0.00138883269) * square + 0.0416666344;
    sum = (sum * square - 0.5) * square + 1.0;
    return flipped(sum, signs);
}

// The inverses are those of math/elementary.h, as GLSL asks no precision of its own.
const float QUARTER_TURN = 1.5707964;

// asin |x|, or acos |x| if `is_steep`.
float arc_of(float x, out bool is_steep) {
    float a = 1.0 < abs(x) ? 1.0 : abs(x);
    is_steep = a > 0.5;
    float square = is_steep ? (1.0 - a) * 0.5 : a * a;
    float sine = is_steep ? sqrt(square) : a;

    float tail = (0.042211797 * square + 0.024152093) * square + 0.04547604;
    tail = (tail * square + 0.07495252) * square + 0.16666754;
    return (sine * square * tail + sine) * (is_steep ? 2.0 : 1.0);
}

float ir_asin(float x) {
    bool is_steep;
    float arc = arc_of(x, is_steep);
    return flipped(is_steep ? QUARTER_TURN - arc : arc, floatBitsToUint(x));
}

float ir_acos(float x) {
    bool is_steep;
    float arc = flipped(arc_of(x, is_steep), floatBitsToUint(x));
    return is_steep ? (x < 0.0 ? 2.0 * QUARTER_TURN : 0.0) + arc : QUARTER_TURN - arc;
}

float ir_atan2(float y, float x) {
    bool is_steep = abs(x) < abs(y);
    float slope = is_steep ? abs(x) / abs(y) : abs(y) / abs(x);
    if (abs(x) == abs(y))
        slope = x == 0.0 ? 0.0 : 1.0;

    float square = slope * slope;
    float tail = (0.002975537 * square - 0.016585084) * square + 0.04356009;
    tail = ((tail * square - 0.07581154) * square + 0.10679223) * square - 0.14214285;
    tail = (tail * square + 0.19994147) * square - 0.33333167;
    float arc = slope * square * tail + slope;

    arc = is_steep ? QUARTER_TURN - arc : arc;
    return flipped(floatBitsToInt(x) < 0 ? 2.0 * QUARTER_TURN - arc : arc, floatBitsToUint(y));
}

// A GPU's own is good to about 1e-7 in all, which near 1 is too much of the result.
float ir_log2(float x) {
    if (abs(x - 1.0) < 0.25) {
        precise float rest = x - 1.0;
        float ratio = rest / (x + 1.0), square = ratio * ratio;
        return ratio * (2.88539008 + square * (0.96179669 + square * (0.57707802 + square * 0.41219858)));
    }
    if (x > 0.0)
        return is_finite(x) ? log2(x) : x;
    return x == 0.0 ? -INFINITY : NOT_A_NUMBER;
}

// As C's: a negative number has whole powers.
float ir_pow(float x, float y) {
    if (y == 0.0 || x == 1.0)
        return 1.0;
    if (ir_is_nan(x) || ir_is_nan(y) || (x < 0.0 && is_finite(x) && y != floor(y)))
        return NOT_A_NUMBER;

    float power = abs(x) == 1.0 ? 1.0 : exp2(y * ir_log2(abs(x)));
    return ir_fract(y * 0.5) == 0.5 ? flipped(power, floatBitsToUint(x)) : power;
}
