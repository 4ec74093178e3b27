// GLSL's integer functions.

genUType uaddCarry(genUType x, genUType y, out genUType carry) {
    carry = genUType(_less(x + y, x));
    return x + y;
}

genUType usubBorrow(genUType x, genUType y, out genUType borrow) {
    borrow = genUType(_less(x, y));
    return x - y;
}

// Long multiplication, in halves of 16 bits.
void umulExtended(genUType x, genUType y, out genUType high, out genUType low) {
    genUType middle = (x >> 16) * (y & 0xffffu) + ((x & 0xffffu) * (y & 0xffffu) >> 16);
    genUType other = (x & 0xffffu) * (y >> 16) + (middle & 0xffffu);
    high = (x >> 16) * (y >> 16) + (middle >> 16) + (other >> 16);
    low = x * y;
}

void imulExtended(genIType x, genIType y, out genIType high, out genIType low) {
    genUType upper, lower;
    umulExtended(genUType(x), genUType(y), upper, lower);
    high = genIType(upper) - (x >> 31 & y) - (y >> 31 & x);
    low = genIType(lower);
}

uint _lowBits(int count) { return count >= 32 ? ~0u : (1u << max(count, 0)) - 1u; }

genUType bitfieldExtract(genUType x, int offset, int bits) { return x >> offset & _lowBits(bits); }

genIType bitfieldExtract(genIType x, int offset, int bits) {
    return bits > 0 ? x << 32 - offset - bits >> 32 - bits : genIType(0);
}

genUType bitfieldInsert(genUType base, genUType insert, int offset, int bits) {
    uint field = _lowBits(bits) << offset;
    return base & ~field | insert << offset & field;
}

genIType bitfieldInsert(genIType base, genIType insert, int offset, int bits) {
    return genIType(bitfieldInsert(genUType(base), genUType(insert), offset, bits));
}

genUType bitfieldReverse(genUType x) {
    x = x >> 1 & 0x55555555u | (x & 0x55555555u) << 1;
    x = x >> 2 & 0x33333333u | (x & 0x33333333u) << 2;
    x = x >> 4 & 0x0f0f0f0fu | (x & 0x0f0f0f0fu) << 4;
    x = x >> 8 & 0x00ff00ffu | (x & 0x00ff00ffu) << 8;
    return x >> 16 | x << 16;
}

genIType bitfieldReverse(genIType x) { return genIType(bitfieldReverse(genUType(x))); }

genIType bitCount(genUType x) {
    x -= x >> 1 & 0x55555555u;
    x = (x & 0x33333333u) + (x >> 2 & 0x33333333u);
    return genIType((x + (x >> 4) & 0x0f0f0f0fu) * 0x01010101u >> 24);
}

genIType bitCount(genIType x) { return bitCount(genUType(x)); }

genIType findMSB(genUType x) {
    for (int places = 1; places < 32; places *= 2)
        x |= x >> places;
    return bitCount(x) - 1;
}

genIType findMSB(genIType x) { return findMSB(genUType(x ^ x >> 31)); }
genIType findLSB(genUType x) { return findMSB(x & -x); }
genIType findLSB(genIType x) { return findLSB(genUType(x)); }
