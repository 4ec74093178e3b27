// Overloads, parameters, prototypes, scopes and globals.
precision highp float;

int which(float x) { return 1; }
int which(int x) { return 2; }
int which(uint x) { return 3; }
int which(vec2 x) { return 4; }
int which(float x, int y) { return 5; }

void swap(inout float a, inout float b) {
    float kept = a;
    a = b;
    b = kept;
}

void split(in highp float x, out int whole, const int scale) {
    whole = int(x) * scale;
    x = 0.0;
}

float later(float);
float total = 1.0;
void add(float x) { total += x; }
float addAndCopy(inout float x) {
    x += 10.0;
    return total;
}

float[2] reversed(float pair[2]) { return float[](pair[1], pair[0]); }

// These share their names with built-ins, mote's or GLSL's.
float random(vec2 p) { return p.x; }
float perlinNoise(vec3 p, float gain) { return gain; }
float _less(float a, float b) { return a - b; }
float kill() { return 8.0; }

void test(void) {
    show(ivec4(which(1.0), which(n), which(1u), which(ivec2(n)))); // is 1 2 3 4
    show(which(n, n));                                             // is 5

    vec3 v = vec3(1, 2, 3);
    swap(v.x, v[2 - n % 2]);
    show(v); // is 3 2 1 | 2 1 3 | 3 2 1 | 2 1 3

    float x = 2.5, widened;
    split(x, widened, n);
    show(vec2(x, widened)); // is 2.5 0 | 2.5 2 | 2.5 4 | 2.5 6

    for (int i = 0; i < n; i++)
        add(later(float(i)));
    show(total);             // is 1 | 1 | 3 | 7
    show(addAndCopy(total)); // is 1 | 1 | 3 | 7
    show(total);             // is 11 | 11 | 13 | 17

    show(reversed(float[](4.0, 5.0))[n % 2]);                                          // is 5 | 4 | 5 | 4
    show(vec4(random(vec2(6)), perlinNoise(v, 7), _less(3.0, 1.0), kill())); // is 6 7 2 8

    {
        float x = x * 2.0;
        float length = length(vec2(3, 4));
        show(x + length); // is 10
    }
    show(x); // is 2.5
}

float later(float x) { return 2.0 * x; }
