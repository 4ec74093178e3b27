// The peer ISPC: the two shaders over columns, and the least that any program could do with them.
// It is compiled for each VARIANT: of vector width, and with or without FMA.

#define JOIN(a, b) a##_##b
#define NAMED(name, variant) JOIN(name, variant)

static const uniform float STEP = 1.0f / 60;
static const uniform float REACH = 0.01f;
static const uniform unsigned int KEY = 0x01fce552; // the hash of seed 0
static const uniform int STEP_X = 0x41ab086d, STEP_Y = 0x3526c16f, STEP_Z = 0x107288b3;

static inline float corner(unsigned int code, float x, float y, float z) {
    int mixed = (int)((code ^ (code >> 16)) * code);
    float a = (float)mixed, b = (float)(mixed << 8), c = (float)(mixed << 16);
    float t = max(0.5f - (x * x + y * y + z * z), 0.0f);
    return t * t * t * (a * x + b * y + c * z) / sqrt(a * a + b * b + c * c + 1);
}

// The corner that lies a step along each of the axes that are true.
static inline float after(unsigned int code, float x, float y, float z, bool i, bool j, bool k,
                          uniform float unskew) {
    code += select(i, STEP_X, 0) + select(j, STEP_Y, 0) + select(k, STEP_Z, 0);
    return corner(code, x + select(i, unskew - 1, unskew), y + select(j, unskew - 1, unskew),
                  z + select(k, unskew - 1, unskew));
}

static inline float simplex(float x, float y, float z) {
    float skew = (x + y + z) * (1.0f / 3);
    x += skew, y += skew, z += skew;
    float i = floor(x), j = floor(y), k = floor(z);
    unsigned int code = KEY + (int)i * STEP_X + (int)j * STEP_Y + (int)k * STEP_Z;

    x -= i, y -= j, z -= k;
    bool xy = x >= y, xz = x >= z, yz = y >= z;
    float unskew = (x + y + z) * (1.0f / 6);
    x -= unskew, y -= unskew, z -= unskew;

    return 37.83f * (corner(code, x, y, z) +
                     after(code, x, y, z, and(xy, xz), and(!xy, yz), !or(xz, yz), 1.0f / 6) +
                     after(code, x, y, z, or(xy, xz), or(!xy, yz), !and(xz, yz), 1.0f / 3) +
                     corner(code + STEP_X + STEP_Y + STEP_Z, x - 0.5f, y - 0.5f, z - 0.5f));
}

#define COLUMN(name, number) uniform float *uniform name = words + number * stride
#define COLUMNS COLUMN(x, 0); COLUMN(y, 1); COLUMN(z, 2); COLUMN(u, 3); COLUMN(v, 4); COLUMN(w, 5)

static inline void move(uniform float position[], uniform float velocity[], int i, float at,
                        float push, uniform float keep) {
    float moving = (velocity[i] + push * STEP) * keep;
    velocity[i] = moving;
    position[i] = at + moving * STEP;
}

#define KERNEL(name)                                                               \
    export void NAMED(name, VARIANT)(uniform float words[], uniform int64 stride, \
                                     uniform int count, uniform float time)

KERNEL(orbit) {
    COLUMNS;
    foreach (i = 0 ... count) {
        float p = x[i], q = y[i], r = z[i];
        float pull = -4.0f / sqrt(p * p + q * q + r * r);
        move(x, u, i, p, p * pull, 0.99f);
        move(y, v, i, q, q * pull - 9.81f, 0.99f);
        move(z, w, i, r, r * pull, 0.99f);
    }
}

KERNEL(curl) {
    COLUMNS;
    const uniform float scale = 3 / (2 * REACH);
    foreach (i = 0 ... count) {
        float p = x[i], q = y[i], r = z[i];
        float a = p * 0.8f, b = q * 0.8f + time * 0.1f, c = r * 0.8f;
        float dx = simplex(a + REACH, b, c) - simplex(a - REACH, b, c);
        float dy = simplex(a, b + REACH, c) - simplex(a, b - REACH, c);
        float dz = simplex(a, b, c + REACH) - simplex(a, b, c - REACH);

        float pull = -1.5f / sqrt(p * p + q * q + r * r);
        move(x, u, i, p, (dy - dz) * scale + p * pull, 0.985f);
        move(y, v, i, q, (dz - dx) * scale + q * pull, 0.985f);
        move(z, w, i, r, (dx - dy) * scale + r * pull, 0.985f);
    }
}

// Reads and writes each word once: the six columns side by side, or one after another.
KERNEL(touch_across) {
    COLUMNS;
    foreach (i = 0 ... count) {
        x[i] = -x[i], y[i] = -y[i], z[i] = -z[i];
        u[i] = -u[i], v[i] = -v[i], w[i] = -w[i];
    }
}

KERNEL(touch_along) {
    for (uniform int column = 0; column < 6; column++) {
        COLUMN(x, column);
        foreach (i = 0 ... count)
            x[i] = -x[i];
    }
}
