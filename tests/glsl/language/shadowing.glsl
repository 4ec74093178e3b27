// Only on mote: a function with a built-in's parameters hides it, and leaves the rest alone.
float sin(float x) { return 42.0; }
float dot(vec3 a, vec3 b) { return -1.0; }
vec3 TDHSVToRGB(vec3 c) { return c.zyx; }

void test() {
    show(sin(float(n)));                // is 42
    show(sin(vec2(0.0, 0.52359878)));   // is 0 0.5
    show(length(vec3(2, 3, 6)));        // is 7
    show(TDHSVToRGB(vec3(1, 2, 3)));    // is 3 2 1
}
