// 64-bit fixed point, since many GPUs have slow doubles or none. A value's x is its fraction and its
// y its whole part, modulo 2^32.

const float FIXED_ONE = 4294967296.0;

uvec2 fixed_sum(uvec2 a, uvec2 b) {
    uvec2 sum = a + b;
    return uvec2(sum.x, sum.y + uint(sum.x < a.x));
}

uvec2 fixed_difference(uvec2 a, uvec2 b) {
    uvec2 difference = a - b;
    return uvec2(difference.x, difference.y - uint(a.x < b.x));
}

float fixed_to_float(uvec2 value) {
    return float(int(value.y)) + float(value.x) / FIXED_ONE;
}

// The 32 bits of `word` x 2^`shift` that start at bit 0.
uint shifted(uint word, int shift) {
    return abs(shift) >= 32 ? 0u : shift >= 0 ? word << shift : word >> -shift;
}

// Rounded toward zero. Both floats must be finite.
uvec2 fixed_product(float a, float b) {
    uvec2 bits = floatBitsToUint(vec2(a, b));
    uvec2 exponents = bits >> 23 & 255u;
    uvec2 mantissas = bits & 0x7fffffu | min(exponents, 1u) << 23;
    int shift = int(max(exponents.x, 1u) + max(exponents.y, 1u)) - 2 * 150 + 32;

    uint low, high;
    umulExtended(mantissas.x, mantissas.y, high, low);
    uvec2 size = uvec2(shifted(low, shift) | shifted(high, shift + 32),
                       shifted(low, shift - 32) | shifted(high, shift));
    return int(bits.x ^ bits.y) < 0 ? fixed_difference(uvec2(0u), size) : size;
}

// A value that is not negative, times `factor` / 2^`bits`.
uvec2 fixed_scaled(uvec2 value, uint factor, int bits) {
    uvec2 low, high;
    umulExtended(value, uvec2(factor), high, low);
    uvec2 upper = fixed_sum(uvec2(low.y, high.y), uvec2(high.x, 0u));
    return uvec2(shifted(low.x, -bits) | shifted(upper.x, 32 - bits),
                 shifted(upper.x, -bits) | shifted(upper.y, 32 - bits));
}

// The two words of a double, the low one first.
uvec2 fixed_as_double(uvec2 value) {
    uvec2 size = int(value.y) < 0 ? fixed_difference(uvec2(0u), value) : value;
    int top = size.y != 0u ? 32 + findMSB(size.y) : findMSB(size.x);
    int shift = 52 - top;
    uvec2 words = uvec2(shifted(size.x, shift) | shifted(size.y, shift + 32),
                        shifted(size.x, shift - 32) | shifted(size.y, shift));

    // The mantissa's leading bit adds one to the exponent.
    words.y += uint(1022 + top - 32) << 20;
    return top < 0 ? uvec2(0u) : uvec2(words.x, words.y | value.y & 0x80000000u);
}
