// Scattered values, as backend/vm/scatter.c gathers them. Each copy of a row has four words: a sum
// with 48 bits after the point, lowest word first; or else the key of a minimum or a maximum.

const uint TOP_BIT = 0x80000000u;

bool keeps_extremes(uint kind) {
    return kind == SCATTER_MIN || kind == SCATTER_MAX;
}

uint key_of(float value, uint kind) {
    uint bits = floatBitsToUint(value);
    uint rising = bits >= TOP_BIT ? ~bits : bits | TOP_BIT;
    return kind == SCATTER_MAX ? rising : ~rising;
}

uvec4 add_sums(uvec4 a, uvec4 b) {
    uint carry = 0u;
    for (int k = 0; k < 4; k++) {
        uint word = b[k] + carry;
        a[k] += word;
        carry = uint(word < carry || a[k] < word);
    }
    return a;
}

uvec4 negate_sum(uvec4 sum) {
    return add_sums(~sum, uvec4(1u, 0u, 0u, 0u));
}
