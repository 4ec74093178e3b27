// A float as bits that grow as it does, for atomicMax.

uint ordered(float value) {
    uint bits = floatBitsToUint(value);
    return int(bits) < 0 ? ~bits : bits | 0x80000000u;
}

float unordered(uint bits) {
    return uintBitsToFloat(int(bits) < 0 ? bits & 0x7fffffffu : ~bits);
}
