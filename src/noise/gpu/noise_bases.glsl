// One octave of each kind of noise: the GLSL versions of the headers in noise/, which explain the
// methods.
//
// A point always has four axes here, of which `axes` count. That is a constant wherever these are
// inlined, so the others cost nothing.
#include "operations.glsl"

struct noise_site {
    vec4 point;
    int axes;
    uint key;
    vec4 period; // 0 along an axis that does not tile
};

// For a curl, `gradient` is the flow.
struct noise_sample {
    float value;
    vec4 gradient;
};

const uvec4 CODE_STEPS = uvec4(0x41ab086du, 0x3526c16fu, 0x107288b3u, 0x72c5e57bu);
const float HASH_RANGE = 2147483648.0;

noise_sample scaled(noise_sample of, float factor) {
    return noise_sample(of.value * factor, of.gradient * factor);
}

uint whole_of(float cell) {
    return abs(cell) < HASH_RANGE ? uint(int(cell)) : SIGN_BIT;
}

float fraction_in_cell(float x) {
    return is_finite(x) ? ir_fract(x) : 0.0;
}

uint cell_code(noise_site site, int axis, int offset) {
    float cell = floor(site.point[axis]);
    float period = site.period[axis];
    uint number = whole_of(cell) + uint(offset);
    if (period >= 1.0) {
        // A GPU's quotient may fall just short of a whole number.
        float position = cell + float(offset);
        float laps = floor(position / period);
        laps += float((laps + 1.0) * period <= position) - float(laps * period > position);
        number -= whole_of(laps * period);
    }
    return number * CODE_STEPS[axis];
}

uint hash_of_code(uint code) {
    return (code ^ code >> 16) * code;
}

vec4 random_vector(uint hash, int axes) {
    vec4 vector = vec4(0.0);
    for (int axis = 0; axis < axes; axis++)
        vector[axis] = float(int(hash << axis * (24 / axes)));
    return vector;
}

vec4 random_slope(uint hash, int axes) {
    vec4 slope = random_vector(hash, axes);
    return slope * (axes == 1 ? 1.0 / HASH_RANGE : inversesqrt(dot(slope, slope) + 1.0));
}

// Value and Perlin noise

vec4 edge_direction(uint hash, int axes) {
    float first = flipped(1.0, hash << 12);
    float second = flipped(1.0, hash << 13);
    bool not_x = int(hash) < int(0xd5555555u);
    bool not_z = int(hash) > 0x2aaaaaaa;
    vec3 edge = not_x ? vec3(0.0, first, second)
                      : not_z ? vec3(first, second, 0.0) : vec3(first, 0.0, second);
    bool swaps = axes == 4 && int(hash << 14) < 0;
    return swaps ? vec4(first * vec3(equal(edge, vec3(0.0))), second) : vec4(edge, 0.0);
}

noise_sample square_noise(noise_site site, bool is_perlin) {
    vec4 t = vec4(0.0);
    uvec4 lower = uvec4(0u), upper = uvec4(0u);
    for (int axis = 0; axis < site.axes; axis++) {
        t[axis] = fraction_in_cell(site.point[axis]);
        lower[axis] = cell_code(site, axis, 0);
        upper[axis] = cell_code(site, axis, 1);
    }
    vec4 fade = t * t * t * ((6.0 * t - 15.0) * t + 10.0);
    vec4 fade_slope = 30.0 * t * t * (t - 1.0) * (t - 1.0);

    noise_sample sum = noise_sample(0.0, vec4(0.0));
    for (int corner = 0; corner < 1 << site.axes; corner++) {
        uvec4 side = uvec4(corner) >> uvec4(0, 1, 2, 3) & 1u;
        uvec4 codes = upper * side + lower * (1u - side);
        uint hash = hash_of_code(site.key + codes.x + codes.y + codes.z + codes.w);

        vec4 slope = vec4(0.0);
        if (is_perlin)
            slope = site.axes <= 2 ? random_slope(hash, site.axes) : edge_direction(hash, site.axes);
        float contribution = is_perlin ? dot(slope, t - vec4(side)) : float(int(hash)) / HASH_RANGE;

        vec4 shares = mix(1.0 - fade, fade, bvec4(side));
        vec4 others = shares.yzwx * shares.zwxy * shares.wxyz;
        float weight = shares.x * others.x;
        sum.value += weight * contribution;
        sum.gradient +=
            weight * slope + contribution * others * fade_slope * (2.0 * vec4(side) - 1.0);
    }
    return scaled(sum, is_perlin ? vec4(1.9999, 1.4141, 0.9648, 0.9315)[site.axes - 1] : 0.9999);
}

// Simplex noise and curls

struct simplex {
    uint code;
    vec4 offset;
    ivec4 rank; // of each axis in the walk to the highest corner; 4 for one that does not count
};

const vec4 SKEWS = vec4(0.41421356, 0.3660254, 0.33333333, 0.309017);
const vec4 UNSKEWS = vec4(0.29289322, 0.21132487, 0.16666667, 0.1381966);

// Far from the origin, rounding the skew as the CPU does matters more than all else.
simplex find_simplex(noise_site site, uvec4 steps) {
    simplex found = simplex(site.key, vec4(0.0), ivec4(4));
    precise float skew = site.point.x;
    for (int axis = 1; axis < site.axes; axis++)
        skew += site.point[axis];
    skew *= SKEWS[site.axes - 1];

    vec4 fraction = vec4(0.0);
    for (int axis = 0; axis < site.axes; axis++) {
        precise float skewed = site.point[axis] + skew;
        fraction[axis] = fraction_in_cell(skewed);
        found.code += whole_of(floor(skewed)) * steps[axis];
    }

    float unskew = dot(fraction, vec4(1.0)) * UNSKEWS[site.axes - 1];
    for (int axis = 0; axis < site.axes; axis++) {
        found.offset[axis] = fraction[axis] - unskew;
        found.rank[axis] = 0;
        for (int other = 0; other < site.axes; other++)
            found.rank[axis] += int(other < axis ? fraction[other] >= fraction[axis]
                                                 : fraction[other] > fraction[axis]);
    }
    return found;
}

// Returns the weight t of the corner that `taken` steps lead to.
float corner_after(simplex found, int taken, int axes, uvec4 steps, out uint code, out vec4 offset) {
    code = found.code;
    offset = vec4(0.0);
    for (int axis = 0; axis < axes; axis++) {
        bool has_stepped = found.rank[axis] < taken;
        code += has_stepped ? steps[axis] : 0u;
        offset[axis] = found.offset[axis] + (float(taken) * UNSKEWS[axes - 1] - float(has_stepped));
    }
    return max(0.5 - dot(offset, offset), 0.0);
}

noise_sample simplex_noise(noise_site site) {
    simplex found = find_simplex(site, CODE_STEPS);
    noise_sample sum = noise_sample(0.0, vec4(0.0));
    for (int taken = 0; taken <= site.axes; taken++) {
        uint code;
        vec4 offset;
        float t = corner_after(found, taken, site.axes, CODE_STEPS, code, offset);
        vec4 slope = random_slope(hash_of_code(code), site.axes);
        float ramp = dot(slope, offset);
        sum.value += t * t * t * ramp;
        sum.gradient += t * t * (t * slope - 6.0 * ramp * offset);
    }
    return scaled(sum, vec4(26.81, 32.98, 37.83, 41.4)[site.axes - 1]);
}

noise_sample plane_curl(noise_site site) {
    vec2 slope = simplex_noise(site).gradient.xy * 0.3552;
    return noise_sample(0.0, vec4(slope.y, -slope.x, 0.0, 0.0));
}

noise_sample space_curl(noise_site site) {
    const uvec4 steps = uvec4(0x63b8345fu, 0x3c7c93a9u, 0x27557cfdu, 0u);
    precise float wrapped = floor(site.point.y * (1.0 / 768.0) + 0.5) * -768.0 + site.point.y;
    site.point.y = wrapped;

    simplex found = find_simplex(site, steps);
    vec3 flow = vec3(0.0);
    for (int taken = 0; taken < 4; taken++) {
        uint code;
        vec4 d;
        float t = corner_after(found, taken, 3, steps, code, d);
        uint hash = ir_hash(code);
        vec3 a = random_vector(hash, 3).xyz;
        flow += t * t * ((t * (4.0 / 3.0) - 0.5) * a + dot(a, d.xyz) * d.xyz +
                         flipped(1.0, hash << 31) * cross(d.xyz, a));
    }
    return noise_sample(0.0, vec4(flow * (23.31 / HASH_RANGE), 0.0));
}

// Cellular noise

struct feature {
    float square; // of the distance
    vec3 offset;
    uint hash;
};

// The cells along an axis are searched in the order 0, -1, 1, -2, 2.
int search_offset(int i) {
    return (i & 1) != 0 ? -(i + 1) / 2 : i / 2;
}

void find_features(noise_site site, int wanted, out feature nearest, out feature second) {
    nearest = second = feature(4.0, vec3(0.0), 0u);
    vec3 fraction = vec3(0.5);
    for (int axis = 0; axis < site.axes; axis++)
        fraction[axis] = fraction_in_cell(site.point[axis]);

    for (int i = 0; i < (site.axes == 3 ? 125 : 25); i++) {
        ivec3 cell = ivec3(search_offset(i % 5), search_offset(i / 5 % 5), search_offset(i / 25));
        vec3 middle = vec3(cell) + 0.5 - fraction;
        vec3 gap = max(abs(middle) - 0.5, 0.0);
        if (dot(gap, gap) >= (wanted == 2 ? second.square : nearest.square))
            continue;

        uint code = site.key;
        for (int axis = 0; axis < site.axes; axis++)
            code += cell_code(site, axis, cell[axis]);

        uint hash = hash_of_code(code);
        vec3 offset = random_vector(hash, site.axes).xyz * (0.5 / HASH_RANGE) + middle;
        feature point = feature(dot(offset, offset), offset, hash);
        if (point.square < nearest.square) {
            second = nearest;
            nearest = point;
        } else if (point.square < second.square) {
            second = point;
        }
    }
}

noise_sample distance_to(feature point) {
    float size = sqrt(point.square);
    return noise_sample(size, vec4(point.offset / -max(size, 8.6736174e-19), 0.0));
}

noise_sample cellular_noise(noise_site site, bool is_edge) {
    feature nearest, second;
    find_features(site, is_edge ? 2 : 1, nearest, second);
    noise_sample found = distance_to(nearest);
    if (is_edge) {
        noise_sample further = distance_to(second);
        found = noise_sample(further.value - found.value, further.gradient - found.gradient);
    }
    return noise_sample(min(2.0 * found.value - 1.0, 1.0),
                        found.value < 1.0 ? 2.0 * found.gradient : vec4(0.0));
}

noise_sample cell_value_noise(noise_site site) {
    feature nearest, second;
    find_features(site, 1, nearest, second);
    return noise_sample(float(int(ir_hash(nearest.hash))) / HASH_RANGE, vec4(0.0));
}
