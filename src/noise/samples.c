// Plain samples of noise: the sweeps, on one lane.
#include "noise/fractal.h"

// `point` and `out` are floats or vectors of them. WebAssembly uses the first lane of a vector, to
// keep a second copy of all the noises out of its download.
#if defined(CPU_WASM)
static void sample(mote_noise_kind kind, int axes, const void *point, uint32_t seed, void *out) {
    float inputs[MAX_AXES][4] = {0}, outputs[MAX_AXES][4];
    noise_arrays arrays = {.seeds = (uint32_t[4]){seed}};
    for (int axis = 0; axis < axes; axis++) {
        inputs[axis][0] = ((const float *)point)[axis];
        arrays.point[axis] = inputs[axis];
        arrays.out[axis] = outputs[axis];
    }

    mote_noise_bases_wasm.of[kind][axes - 1].plain(&arrays, 4);
    for (int k = 0; k < output_count(kind, axes, false); k++)
        ((float *)out)[k] = outputs[k][0];
}
#else
static void sample(mote_noise_kind kind, int axes, const void *point, uint32_t seed, void *out) {
    noise_arrays arrays = {.seeds = &seed};
    for (int axis = 0; axis < axes; axis++)
        arrays.point[axis] = (const float *)point + axis;
    for (int k = 0; k < output_count(kind, axes, false); k++)
        arrays.out[k] = (float *)out + k;

    mote_noise_bases_scalar.of[kind][axes - 1].plain(&arrays, 1);
}
#endif

static float value_at(mote_noise_kind kind, int axes, const void *point, uint32_t seed) {
    float value;
    sample(kind, axes, point, seed, &value);
    return value;
}

float mote_value_noise1(float x, uint32_t seed) {
    return value_at(MOTE_NOISE_VALUE, 1, &x, seed);
}

float mote_value_noise2(mote_vec2 p, uint32_t seed) {
    return value_at(MOTE_NOISE_VALUE, 2, &p, seed);
}

float mote_value_noise3(mote_vec3 p, uint32_t seed) {
    return value_at(MOTE_NOISE_VALUE, 3, &p, seed);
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
    return value_at(MOTE_NOISE_PERLIN, 3, &p, seed);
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
