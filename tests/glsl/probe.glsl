// Comes before a test's shader, on mote and on Mesa. The shader defines test(), which runs for
// each sample `n` and passes values to show().
//
// A point stores only one of them: the kth row of each sample takes the kth.

int n;
uint probe_left;
uvec4 probe_value = uvec4(0);
uint probe_tag = 0u;

void probe_record(int line, int type, int size, uvec4 bits) {
    if (probe_left-- == 0u) {
        probe_value = bits;
        probe_tag = uint(line << 8 | type << 4 | size);
    }
}

#define PROBE_TYPE(type, scalar, vector, bits)                                                     \
    void probe_show(int line, scalar x) { probe_record(line, type, 1, bits(vector##4(x))); }       \
    void probe_show(int line, vector##2 x) { probe_record(line, type, 2, bits(x.xyyy)); }          \
    void probe_show(int line, vector##3 x) { probe_record(line, type, 3, bits(x.xyzz)); }          \
    void probe_show(int line, vector##4 x) { probe_record(line, type, 4, bits(x)); }

PROBE_TYPE(0, float, vec, floatBitsToUint)
PROBE_TYPE(1, int, ivec, uvec4)
PROBE_TYPE(2, uint, uvec, uvec4)
PROBE_TYPE(3, bool, bvec, uvec4)

#define show(x) probe_show(__LINE__, x)

// Random bits for this sample.
uvec4 probe_bits(uint key) {
    uvec4 x = (uvec4(0, 1, 2, 3) + 4u * key + 64u * uint(n) + 1u) * 0x9e3779b9u;
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
}

void test();

void main() {
    uint row = TDIndex();
    n = int(row % uint(SAMPLES));
    probe_left = row / uint(SAMPLES);
    test();
    shown[row] = probe_value;
    shown_tag[row] = probe_tag;
}
