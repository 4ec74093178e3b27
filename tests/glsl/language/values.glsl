// Literals, conversions, constructors and swizzles.
void test() {
    show(ivec4(017, 0x1F, 0XffU, -0x80000000)); // is 15 31 255 -2147483648
    show(vec4(1., .5, 1e2, 2.5E-1f));           // is 1 0.5 100 0.25
    show(4294967295u + uint(n));                // is 4294967295 | 0 | 1 | 2
    show(n - 2u);                               // is 4294967294 | 4294967295 | 0 | 1
    show(n / 2 + n / 2.0);                      // is 0 | 0.5 | 2 | 2.5
    show(n > 1 ? n : 0.5);                      // is 0.5 | 0.5 | 2 | 3
    show(ivec3(-1.9, 1.9, true));               // is -1 1 1
    show(bvec3(n, 0.0, -0.5));                  // is 0 0 1 | 1 0 1
    show(vec3(vec2(1, 2), vec4(3, 4, 5, 6)));   // is 1 2 3
    show(vec4(mat2(1, 2, 3, 4)));               // is 1 2 3 4
    show(float(ivec3(7, 8, 9)));                // is 7
    show(mat3(mat2(1, 2, 3, 4))[n % 3]);        // is 1 2 0 | 3 4 0 | 0 0 1 | 1 2 0
    show(mat2x3(5)[1]);                         // is 0 5 0
    show(mat2(1, 2, 3, 4) * vec2(1, 10));       // is 31 42
    show(vec2(1, 10) * mat2(1, 2, 3, 4));       // is 21 43
    show(2 + 3 * 4 << 1 & 0xf | 1 ^ 3);         // is 14
    show((n, 6));                               // is 6

    float x = float(n);
    vec4 v = x.xxxx;
    v.wy = vec2(8, 9);
    v.zyx.yx += vec2(10, 20);
    show(v);         // is 0 19 20 8 | 1 19 21 8 | 2 19 22 8 | 3 19 23 8
    v.rg = v.gr;
    show(v.stpq.ts); // is 0 19 | 1 19 | 2 19 | 3 19
    x.x = v.a = 4.0;
    show(x++ * v.w); // is 16
    show(--x);       // is 4
}
