// Only on mote: built-ins at the ends of their ranges, where Mesa is less exact. The expected
// values are from the definitions, in double precision.
void test() {
    float one = float(n / 4 + 1);
    show(sinh(one * vec4(1e-6, 0.49, -0.51, 80))); // is 1e-6 0.50984492 -0.53239782 2.7703112e34
    show(tanh(one * vec4(1e-6, 0.19, -0.21, 200))); // is 1e-6 0.18774621 -0.20696650 1
    show(asinh(one * vec3(1e-6, -2, 1e30)));        // is 1e-6 -1.4436355 69.770700
    show(acosh(one * vec3(1, 2, 1e30)));            // is 0 1.3169579 69.770700
    show(atanh(one * vec3(1e-6, -0.5, 1)));         // is 1e-6 -0.54930614 inf

    ivec3 power;
    show(frexp(one * vec3(0, 1.4012985e-45, -3e38), power));           // is 0 0.5 -0.88162076
    show(power);                                                       // is 0 -148 128
    show(ldexp(one * vec3(0.5, 1e-38, 1), ivec3(-148, 250, 1000)));    // is 1.4012985e-45 1.8092514e37 inf
    show(ldexp(one, -1000) == 0.0);                                    // is 1

    show(packHalf2x16(one * vec2(1.00048828125, 1.00146484375))); // is 0x3c023c00
    show(packHalf2x16(one * vec2(65519, -65520)));                // is 0xfc007bff
    show(bitfieldExtract(ivec2(-5, n), 0, 32).x);                 // is -5
    show(bitfieldExtract(0xfffffffeu, n / 4, 32));                // is 4294967294
    show(bitfieldInsert(1u, 6u, n / 4, 32));                      // is 6
}
