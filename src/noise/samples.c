// Plain samples of noise: the sweeps, on one point.
#include "noise/cube.h"
#include "noise/fractal.h"
#include "noise/lattice.h"

// A vector takes no longer than a scalar, and has no branches to mispredict.
#if defined(FOUR_LANES)
#define SAMPLE_LANES 4
#define SAMPLE_BASES FOUR_LANES(mote_noise_bases)
#else
#define SAMPLE_LANES 1
#define SAMPLE_BASES mote_noise_bases_scalar
#endif

// `point` and `out` are floats or vectors of them.
static void sample(mote_noise_kind kind, int axes, const void *point, uint32_t seed, void *out) {
    float inputs[MAX_AXES][SAMPLE_LANES], outputs[MAX_AXES][SAMPLE_LANES];
    uint32_t seeds[SAMPLE_LANES];
    noise_arrays arrays = {.point = {inputs[0], inputs[1], inputs[2], inputs[3]},
                           .out = {outputs[0], outputs[1], outputs[2]},
                           .seeds = seeds};
    for (int lane = 0; lane < SAMPLE_LANES; lane++)
        seeds[lane] = seed;
    for (int axis = 0; axis < axes; axis++)
        for (int lane = 0; lane < SAMPLE_LANES; lane++)
            inputs[axis][lane] = ((const float *)point)[axis];

    SAMPLE_BASES.of[kind][axes - 1].plain(&arrays, SAMPLE_LANES);
    for (int k = 0; k < output_count(kind, axes, false); k++)
        ((float *)out)[k] = outputs[k][0];
}

static float value_at(mote_noise_kind kind, int axes, const void *point, uint32_t seed) {
    float value;
    sample(kind, axes, point, seed, &value);
    return value;
}

FORCE_INLINE float cube_value_at(mote_noise_kind kind, mote_vec3 p, uint32_t seed) {
#if defined(FOUR_LANES)
    if (fabsf(p.x) + fabsf(p.y) + fabsf(p.z) < 0x1p31f)
        return kind == MOTE_NOISE_PERLIN ? mote_cube_perlin_noise(p.x, p.y, p.z, key_of(seed))
                                         : mote_cube_value_noise(p.x, p.y, p.z, key_of(seed));
#endif
    return value_at(kind, 3, (float[]){p.x, p.y, p.z}, seed);
}

float mote_value_noise1(float x, uint32_t seed) {
    return value_at(MOTE_NOISE_VALUE, 1, &x, seed);
}

float mote_value_noise2(mote_vec2 p, uint32_t seed) {
    return value_at(MOTE_NOISE_VALUE, 2, &p, seed);
}

float mote_value_noise3(mote_vec3 p, uint32_t seed) {
    return cube_value_at(MOTE_NOISE_VALUE, p, seed);
}

float mote_value_noise4(mote_vec4 p, uint32_t seed) {
    return value_at(MOTE_NOISE_VALUE, 4, &p, seed);
}

float mote_perlin_noise1(float x, uint32_t seed) {
    return value_at(MOTE_NOISE_PERLIN, 1, &x, seed);
}

float mote_perlin_noise2(mote_vec2 p, uint32_t seed) {
    return value_at(MOTE_NOISE_PERLIN, 2, &p, seed);
}

float mote_perlin_noise3(mote_vec3 p, uint32_t seed) {
    return cube_value_at(MOTE_NOISE_PERLIN, p, seed);
}

float mote_perlin_noise4(mote_vec4 p, uint32_t seed) {
    return value_at(MOTE_NOISE_PERLIN, 4, &p, seed);
}

float mote_simplex_noise1(float x, uint32_t seed) {
    return value_at(MOTE_NOISE_SIMPLEX, 1, &x, seed);
}

float mote_simplex_noise2(mote_vec2 p, uint32_t seed) {
    return value_at(MOTE_NOISE_SIMPLEX, 2, &p, seed);
}

float mote_simplex_noise3(mote_vec3 p, uint32_t seed) {
    return value_at(MOTE_NOISE_SIMPLEX, 3, &p, seed);
}

float mote_simplex_noise4(mote_vec4 p, uint32_t seed) {
    return value_at(MOTE_NOISE_SIMPLEX, 4, &p, seed);
}

float mote_cellular_noise2(mote_vec2 p, uint32_t seed) {
    return value_at(MOTE_NOISE_CELLULAR, 2, &p, seed);
}

float mote_cellular_noise3(mote_vec3 p, uint32_t seed) {
    return value_at(MOTE_NOISE_CELLULAR, 3, &p, seed);
}

mote_vec2 mote_curl_noise2(mote_vec2 p, uint32_t seed) {
    mote_vec2 flow;
    sample(MOTE_NOISE_CURL, 2, &p, seed, &flow);
    return flow;
}

mote_vec3 mote_curl_noise3(mote_vec3 p, uint32_t seed) {
    mote_vec3 flow;
    sample(MOTE_NOISE_CURL, 3, &p, seed, &flow);
    return flow;
}

float mote_noise01(mote_vec3 p, uint32_t seed, int octaves, float falloff) {
    float value;
    noise_job job = {
        .kind = MOTE_NOISE_VALUE,
        .axes = 3,
        .zero_to_one = true,
        .arrays = {.point = {&p.x, &p.y, &p.z}, .out = {&value}, .seeds = &seed},
        .octaves = &(int32_t){octaves},
        .lacunarity = &(float){2},
        .gain = &falloff,
    };
    mote_noise_run_scalar(&job, 1);
    return value;
}
