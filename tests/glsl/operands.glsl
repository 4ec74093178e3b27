// The operands of the shaders under builtins/. The floats lie from -4 to 4, and are never whole or
// half-way. They have few bits, so that small sums and products of them are exact.
vec4 floats(uint key) { return vec4(probe_bits(key) >> 23 | 1u) / 64.0 - 4.0; }

// Of all sizes, and for the first samples the extremes.
uvec4 words(uint key) {
    const uint extremes[] = {0u, 1u, 0xffffffffu, 0x80000000u, 0x7fffffffu};
    if (n < 10)
        return uvec4(extremes[(n * int(key) + n / 5) % 5], extremes[n % 5], key, ~key);
    return uvec4(ivec4(probe_bits(key)) >> (probe_bits(key + 8u) & 31u));
}

#define OPERANDS                                                                                   \
    genType a = genType(floats(0u)), b = genType(floats(1u)), c = genType(floats(2u));             \
    genIType i = genIType(words(3u)), j = genIType(words(4u));                                     \
    genUType u = genUType(words(6u)), v = genUType(words(7u));                                     \
    genBType p = genBType(probe_bits(5u) & 1u), q = genBType(probe_bits(5u) & 2u);                 \
    float s = floats(3u).x;
