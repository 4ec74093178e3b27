// Writes numbers as decimal text, quickly and whatever the process's locale.
//
// The shortest digits of a float are found by Raffaello Giulietti's method, "The Schubfach way to
// render doubles": scale by a power of ten so that the reals which round to the float span from 1
// to 10 units. They then hold at most one multiple of ten, and at least one whole number.
#include "io/text/decimal.h"

#define FIRST_POWER (-31)

// The leading 64 bits of 1e-31 to 1e45, rounded up.
static const uint64_t powers_of_ten[] = {
    0x81ceb32c4b43fcf5, 0xa2425ff75e14fc32, 0xcad2f7f5359a3b3f, 0xfd87b5f28300ca0e,
    0x9e74d1b791e07e49, 0xc612062576589ddb, 0xf79687aed3eec552, 0x9abe14cd44753b53,
    0xc16d9a0095928a28, 0xf1c90080baf72cb2, 0x971da05074da7bef, 0xbce5086492111aeb,
    0xec1e4a7db69561a6, 0x9392ee8e921d5d08, 0xb877aa3236a4b44a, 0xe69594bec44de15c,
    0x901d7cf73ab0acda, 0xb424dc35095cd810, 0xe12e13424bb40e14, 0x8cbccc096f5088cc,
    0xafebff0bcb24aaff, 0xdbe6fecebdedd5bf, 0x89705f4136b4a598, 0xabcc77118461cefd,
    0xd6bf94d5e57a42bd, 0x8637bd05af6c69b6, 0xa7c5ac471b478424, 0xd1b71758e219652c,
    0x83126e978d4fdf3c, 0xa3d70a3d70a3d70b, 0xcccccccccccccccd, 0x8000000000000000,
    0xa000000000000000, 0xc800000000000000, 0xfa00000000000000, 0x9c40000000000000,
    0xc350000000000000, 0xf424000000000000, 0x9896800000000000, 0xbebc200000000000,
    0xee6b280000000000, 0x9502f90000000000, 0xba43b74000000000, 0xe8d4a51000000000,
    0x9184e72a00000000, 0xb5e620f480000000, 0xe35fa931a0000000, 0x8e1bc9bf04000000,
    0xb1a2bc2ec5000000, 0xde0b6b3a76400000, 0x8ac7230489e80000, 0xad78ebc5ac620000,
    0xd8d726b7177a8000, 0x878678326eac9000, 0xa968163f0a57b400, 0xd3c21bcecceda100,
    0x84595161401484a0, 0xa56fa5b99019a5c8, 0xcecb8f27f4200f3a, 0x813f3978f8940985,
    0xa18f07d736b90be6, 0xc9f2c9cd04674edf, 0xfc6f7c4045812297, 0x9dc5ada82b70b59e,
    0xc5371912364ce306, 0xf684df56c3e01bc7, 0x9a130b963a6c115d, 0xc097ce7bc90715b4,
    0xf0bdc21abb48db21, 0x96769950b50d88f5, 0xbc143fa4e250eb32, 0xeb194f8e1ae525fe,
    0x92efd1b8d0cf37bf, 0xb7abc627050305ae, 0xe596b7b0c643c71a, 0x8f7e32ce7bea5c70,
    0xb35dbf821ae4f38c,
};

typedef struct decimal {
    uint32_t digits;
    int exponent; // of ten
} decimal;

// The whole part of power * value / 2^64, made odd if there is a fraction, so that it compares
// with an even number as the exact product does.
static uint32_t scale_to_odd(uint64_t power, uint32_t value) {
    uint64_t product = (power >> 32) * value + ((power & 0xffffffff) * value >> 32);
    return (uint32_t)(product >> 32) | ((uint32_t)product > 1);
}

// `bits` are those of a finite float above 0.
static decimal shortest_decimal(uint32_t bits) {
    uint32_t fraction = bits & 0x7fffff;
    int biased = (int)(bits >> 23);
    uint32_t significand = biased ? fraction | 0x800000 : fraction;
    int binary_exponent = MAX(biased, 1) - 150;

    // Below a power of two, the next float is half as far away. The constants are log10(2),
    // log10(4/3) and log2(10) in fixed point.
    bool is_asymmetric = fraction == 0 && biased > 1;
    int decimal_exponent = (binary_exponent * 1262611 - is_asymmetric * 524031) >> 22;
    int shift = binary_exponent + (-decimal_exponent * 1741647 >> 19) + 1;
    uint64_t power = powers_of_ten[-decimal_exponent - FIRST_POWER];

    // In quarters of a unit. A tie rounds to the even float, so only that owns its interval's ends.
    uint32_t is_odd = significand & 1;
    uint32_t low = scale_to_odd(power, (4 * significand - 2 + is_asymmetric) << shift) + is_odd;
    uint32_t middle = scale_to_odd(power, 4 * significand << shift);
    uint32_t high = scale_to_odd(power, (4 * significand + 2) << shift) - is_odd;

    uint32_t coarse = high / 40;
    if (40 * coarse >= low)
        return (decimal){coarse, decimal_exponent + 1};

    uint32_t below = middle / 4;
    bool above_is_nearer = middle % 4 + below % 2 > 2;
    bool takes_above = (4 * below < low) | (above_is_nearer & (4 * below + 4 <= high));
    return (decimal){below + takes_above, decimal_exponent};
}

static int count_digits(uint32_t value) {
    return 1 + (value >= 10) + (value >= 100) + (value >= 1000) + (value >= 10000) +
           (value >= 100000) + (value >= 1000000) + (value >= 10000000) + (value >= 100000000) +
           (value >= 1000000000);
}

// Writes the last `count` digits of `value`, and returns their end.
static char *put_digits(char *to, uint32_t value, int count) {
    for (int i = count - 1; i >= 0; i--) {
        to[i] = (char)('0' + value % 10);
        value /= 10;
    }
    return to + count;
}

// The same, with a point after the first `whole` digits if any follow.
static char *put_with_point(char *to, uint32_t value, int count, int whole) {
    put_digits(to + 1, value, count);
    for (int i = 0; i < whole; i++)
        to[i] = to[i + 1];
    to[whole] = '.';
    return to + count + (whole < count);
}

static char *put_decimal(char *to, decimal number) {
    while (number.digits % 10 == 0) {
        number.digits /= 10;
        number.exponent++;
    }

    // From 1e7 on, zeros that pad the digits would pass for those of an exact integer.
    int count = count_digits(number.digits);
    int magnitude = count - 1 + number.exponent;
    if (magnitude < -4 || magnitude >= 7) {
        to = put_with_point(to, number.digits, count, 1);
        *to++ = 'e';
        *to++ = magnitude < 0 ? '-' : '+';
        return put_digits(to, MAX(magnitude, -magnitude), 2);
    }

    if (number.exponent >= 0)
        return put_digits(put_digits(to, number.digits, count), 0, number.exponent);
    if (magnitude < 0)
        return put_with_point(to, number.digits, count - magnitude, 1);
    return put_with_point(to, number.digits, count, magnitude + 1);
}

char *mote_put_float(char *to, float value) {
    uint32_t bits = bits_of_float(value);
    uint32_t size = bits & 0x7fffffff;
    if (size > 0x7f800000)
        return (char *)memcpy(to, "nan", 4) + 3;

    *to = '-';
    to += bits >> 31;
    if (size == 0x7f800000)
        return (char *)memcpy(to, "inf", 4) + 3;
    return size ? put_decimal(to, shortest_decimal(size)) : put_digits(to, 0, 1);
}

char *mote_put_unsigned(char *to, uint32_t value) {
    return put_digits(to, value, count_digits(value));
}

char *mote_put_signed(char *to, int32_t value) {
    *to = '-';
    to += value < 0;
    return mote_put_unsigned(to, value < 0 ? 0u - (uint32_t)value : (uint32_t)value);
}
