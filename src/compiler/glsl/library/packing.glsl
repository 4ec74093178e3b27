// GLSL's functions that take floats apart, and pack them into fewer bits.

// A denormal is first scaled into the normal range. Zero, infinity and NaN give themselves and 0.
genType frexp(genType x, out genIType exponent) {
    genBType is_tiny = _less(abs(x), genType(1.17549435e-38));
    genIType bits = floatBitsToInt(mix(x, x * 16777216.0, is_tiny));
    genIType biased = bits >> 23 & 0xff;
    genBType is_plain = _less(genUType(biased - 1), genUType(254));

    exponent = mix(genIType(0), biased - 126 - 24 * genIType(is_tiny), is_plain);
    return mix(x, intBitsToFloat(bits & 0x807fffff | 0x3f000000), is_plain);
}

// In three factors, each of which is a normal float.
genType ldexp(genType x, genIType exponent) {
    exponent = clamp(exponent, -300, 300);
    genIType third = exponent * 21845 >> 16;
    genType factor = intBitsToFloat(third + 127 << 23);
    return x * intBitsToFloat(exponent - 2 * third + 127 << 23) * factor * factor;
}

uint _pack(ivec2 parts) { return uint(parts.x & 0xffff | parts.y << 16); }
uint _pack(ivec4 parts) {
    parts &= 0xff;
    return uint(parts.x | parts.y << 8 | parts.z << 16 | parts.w << 24);
}

uint packUnorm2x16(vec2 v) { return _pack(ivec2(round(clamp(v, 0.0, 1.0) * 65535.0))); }
uint packSnorm2x16(vec2 v) { return _pack(ivec2(round(clamp(v, -1.0, 1.0) * 32767.0))); }
uint packUnorm4x8(vec4 v) { return _pack(ivec4(round(clamp(v, 0.0, 1.0) * 255.0))); }
uint packSnorm4x8(vec4 v) { return _pack(ivec4(round(clamp(v, -1.0, 1.0) * 127.0))); }

vec2 unpackUnorm2x16(uint p) { return vec2(ivec2(p & 0xffffu, p >> 16)) / 65535.0; }
vec2 unpackSnorm2x16(uint p) { return max(vec2(ivec2(p << 16, p) >> 16) / 32767.0, -1.0); }
vec4 unpackUnorm4x8(uint p) { return vec4(ivec4(p, p >> 8, p >> 16, p >> 24) & 0xff) / 255.0; }
vec4 unpackSnorm4x8(uint p) {
    return max(vec4(ivec4(p << 24, p << 16, p << 8, p) >> 24) / 127.0, -1.0);
}

// To the nearest half, and a tie to the even one.
int _toHalf(float x) {
    int sign_bit = floatBitsToInt(x) >> 16 & 0x8000;
    int bits = floatBitsToInt(abs(x));
    if (isnan(x))
        return 0x7e00;
    if (abs(x) < 6.103515625e-5)
        return sign_bit | int(round(abs(x) * 16777216.0));
    return sign_bit | min(bits - (112 << 23) + 0xfff + (bits >> 13 & 1) >> 13, 0x7c00);
}

float _fromHalf(uint bits) {
    uint size = bits & 0x7fffu;
    uint bias = size >= 0x7c00u ? 224u : 112u;
    float value = size < 0x400u ? float(size) / 16777216.0 : uintBitsToFloat((size << 13) + (bias << 23));
    return (bits & 0x8000u) == 0u ? value : -value;
}

uint packHalf2x16(vec2 v) { return _pack(ivec2(_toHalf(v.x), _toHalf(v.y))); }
vec2 unpackHalf2x16(uint p) { return vec2(_fromHalf(p), _fromHalf(p >> 16)); }
