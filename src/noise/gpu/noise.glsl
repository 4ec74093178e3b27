// The noise functions of kernels, with the prototypes of noise/natives.c.
#include "noise_bases.glsl"

vec4 to_vec4(float a) { return vec4(a, 0.0, 0.0, 0.0); }
vec4 to_vec4(vec2 a) { return vec4(a, 0.0, 0.0); }
vec4 to_vec4(vec3 a) { return vec4(a, 0.0); }
vec4 to_vec4(vec4 a) { return a; }

struct noise_detail {
    int octaves;
    float lacunarity, gain;
    bool is_ridged;
};

const vec4 OCTAVE_SHIFT = vec4(0.3828125, 0.7265625, 0.2734375, 0.5859375);

noise_site site_of(vec4 point, int axes, uint seed, vec4 period) {
    return noise_site(point, axes, ir_hash(seed + 0x9e3779b9u), period);
}

// NaN counts as `low`.
float clamp_or_low(float a, float low, float high) {
    return ir_is_nan(a) ? low : clamp(a, low, high);
}

// GLSL cannot pass a function, so each kind has its own copy of these. A switch on the kind would
// have the driver inline all kinds into every call.
#define DEFINE_KIND(name, basis)                                                                  \
    noise_sample name##_octave(noise_site site) { return basis; }                                 \
                                                                                                  \
    noise_sample name##_octaves(vec4 p, int axes, uint seed, noise_detail detail, vec4 period) {  \
        noise_sample sum = noise_sample(0.0, vec4(0.0));                                          \
        precise float frequency = 1.0;                                                            \
        float weight = 1.0, total = 0.0;                                                          \
        for (int number = 0; number < clamp(detail.octaves, 1, 16); number++) {                   \
            precise vec4 point = p * frequency + OCTAVE_SHIFT * float(number);                    \
            uint own_seed = seed + 0x632be5abu * uint(number);                                    \
            noise_sample next = name##_octave(site_of(point, axes, own_seed, period * frequency)); \
            sum.value += weight * (detail.is_ridged ? 1.0 - 2.0 * abs(next.value) : next.value);  \
            sum.gradient += weight * next.gradient;                                               \
            total += weight;                                                                      \
            frequency *= clamp_or_low(detail.lacunarity, 1.0, 16.0);                              \
            weight *= clamp_or_low(detail.gain, 0.0, 1.0);                                        \
        }                                                                                         \
        return scaled(sum, 1.0 / total);                                                          \
    }                                                                                             \
                                                                                                  \
    float name##_warped(vec4 p, int axes, uint seed, noise_detail detail, float warp) {           \
        vec4 moved = p;                                                                           \
        for (int axis = 0; axis < axes; axis++) {                                                 \
            uint own_seed = seed + 0x85157af5u * uint(axis + 1);                                  \
            moved[axis] += warp * name##_octaves(p, axes, own_seed, detail, vec4(0.0)).value;     \
        }                                                                                         \
        return name##_octaves(moved, axes, seed, detail, vec4(0.0)).value;                        \
    }

DEFINE_KIND(valueNoise, square_noise(site, false))
DEFINE_KIND(perlinNoise, square_noise(site, true))
DEFINE_KIND(simplexNoise, simplex_noise(site))
DEFINE_KIND(cellularNoise, cellular_noise(site, false))
DEFINE_KIND(cellEdgeNoise, cellular_noise(site, true))
DEFINE_KIND(cellValueNoise, cell_value_noise(site))
DEFINE_KIND(plane, plane_curl(site))
DEFINE_KIND(space, space_curl(site))

#define DETAIL_PARAMETERS int octaves, float lacunarity, float gain
#define DETAIL(is_ridged) noise_detail(octaves, lacunarity, gain, is_ridged)
#define ONE(name, n, period) name##_octave(site_of(to_vec4(p), n, seed, period))
#define MANY(name, n, detail, period) name##_octaves(to_vec4(p), n, seed, detail, period)

#define COMMON_FORMS(name, T, n)                                                                  \
    float name(T p, uint seed) { return ONE(name, n, vec4(0.0)).value; }                          \
    T name##Gradient(T p, uint seed) { return T(ONE(name, n, vec4(0.0)).gradient); }              \
    float name##Fbm(T p, uint seed, DETAIL_PARAMETERS) {                                          \
        return MANY(name, n, DETAIL(false), vec4(0.0)).value;                                     \
    }                                                                                             \
    float name##Ridged(T p, uint seed, DETAIL_PARAMETERS) {                                       \
        return MANY(name, n, DETAIL(true), vec4(0.0)).value;                                      \
    }                                                                                             \
    float name##Warped(T p, uint seed, DETAIL_PARAMETERS, float warp) {                           \
        return name##_warped(to_vec4(p), n, seed, DETAIL(false), warp);                           \
    }

#define ALL_FORMS(name, T, n)                                                                     \
    COMMON_FORMS(name, T, n)                                                                      \
    float name##Tiled(T p, uint seed, T period) { return ONE(name, n, to_vec4(period)).value; }   \
    float name##Tiled(T p, uint seed, DETAIL_PARAMETERS, T period) {                              \
        return MANY(name, n, DETAIL(false), to_vec4(period)).value;                               \
    }

#define CURL_FORMS(name, T, n)                                                                    \
    T curlNoise(T p, uint seed) { return T(ONE(name, n, vec4(0.0)).gradient); }                   \
    T curlNoiseFbm(T p, uint seed, DETAIL_PARAMETERS) {                                           \
        return T(MANY(name, n, DETAIL(false), vec4(0.0)).gradient);                               \
    }

#define P5_FORMS(name, T, n)                                                                      \
    float noise01(T p, uint seed, int octaves, float falloff) {                                   \
        return name##Fbm(p, seed, octaves, 2.0, falloff) * 0.5 + 0.5;                             \
    }                                                                                             \
    float noise01(T p, uint seed) { return noise01(p, seed, 4, 0.5); }

#define IN_2_AND_3(X, name) X(name, vec2, 2) X(name, vec3, 3)
#define IN_1_TO_4(X, name) X(name, float, 1) IN_2_AND_3(X, name) X(name, vec4, 4)

IN_1_TO_4(ALL_FORMS, valueNoise)
IN_1_TO_4(ALL_FORMS, perlinNoise)
IN_1_TO_4(COMMON_FORMS, simplexNoise)
IN_2_AND_3(ALL_FORMS, cellularNoise)
IN_2_AND_3(ALL_FORMS, cellEdgeNoise)
IN_2_AND_3(ALL_FORMS, cellValueNoise)
CURL_FORMS(plane, vec2, 2)
CURL_FORMS(space, vec3, 3)
IN_1_TO_4(P5_FORMS, valueNoise)
