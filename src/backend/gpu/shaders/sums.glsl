// Scattered values, as backend/vm/scatter.c gathers them. Each row has three words: a sum with 32
// bits after the point, lowest word first; or else the key of a minimum or a maximum.

const uint TOP_BIT = 0x80000000u;

bool keeps_extremes(uint kind) {
    return kind == SCATTER_MIN || kind == SCATTER_MAX;
}

uint key_of(float value, uint kind) {
    uint bits = floatBitsToUint(value);
    uint rising = bits >= TOP_BIT ? ~bits : bits | TOP_BIT;
    return kind == SCATTER_MAX ? rising : ~rising;
}

uvec3 negate_sum(uvec3 sum) {
    return ~sum + uvec3(1u, uint(sum.x == 0u), uint((sum.x | sum.y) == 0u));
}
