// Exact products of floats in 64-bit fixed point, since many GPUs have slow doubles or none. A
// value's x is its fraction and its y its whole part, modulo 2^32.

uvec2 fixed_sum(uvec2 a, uvec2 b) {
    uvec2 sum = a + b;
    return uvec2(sum.x, sum.y + uint(sum.x < a.x));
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
    return int(bits.x ^ bits.y) < 0 ? fixed_sum(~size, uvec2(1u, 0u)) : size;
}
