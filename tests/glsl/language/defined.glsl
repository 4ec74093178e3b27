// Only on mote: what GLSL leaves undefined, or leaves to the hardware.
const int TABLE[8] = {1, 2, 3, 4, 5, 6, 7, 8};
uniform int given[8] = {1, 2, 3, 4, 5, 6, 7, 8};

float early();
float first = early();
float second;
float early() { return second + 1.0; }

void test() {
    int zero = n / 4, far = int[](-1, 8, 0x7fffffff, 0x80000000)[n];
    float nothing = float(zero), nan = nothing / nothing;

    show(ivec2(7 / zero, 7 % zero));                  // is 0 7
    show(ivec2(-7 / (2 + zero), -7 % (2 + zero)));    // is -3 -1
    show(0x80000000 / (zero - 1));                    // is -2147483648
    show(1 << 33 + zero);                             // is 2
    show(ivec3(1e20 + nothing, -1e20 + nothing, nan)); // is 2147483647 -2147483648 0
    show(uvec2(1e20 + nothing, nothing - 1.0));       // is 4294967295 4294967295
    show(vec2(min(nan, 1.0), max(nan, 2.0)));         // is 1 2
    show(floatBitsToUint(nan));                       // is 2143289344
    show(normalize(vec3(nothing)));                   // is 0 0 0
    show(pow(nothing - 2.0, 3.0));                    // is -8
    show(acos(nothing + 2.0));                        // is 0
    show(round(0.5 + float(n)));                      // is 0 | 2 | 2 | 4

    // An index is clamped into its array, to read and to write.
    int before = 10, values[3] = {1, 2, 3}, after = 20;
    show(ivec3(TABLE[far], given[far], values[far])); // is 1 1 1 | 8 8 3 | 8 8 3 | 1 1 1
    show(TABLE[uint(far)]);                           // is 8
    show(vec2(5, 6)[far]);                            // is 5 | 6 | 6 | 5
    values[far] = 0;
    show(ivec4(before, values[0], values[2], after)); // is 10 0 3 20 | 10 1 0 20 | 10 1 0 20 | 10 0 3 20

    vec2 unset;
    show(vec3(unset, first)); // is 0 0 1
}
