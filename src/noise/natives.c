// The noise functions of kernels: each form of each kind, in each of its dimensions.
#include "noise/natives.h"

#include "noise/fractal.h"

// A form is a set of these. The arguments follow the point and the seed in this order.
enum {
    OCTAVES = 1,   // int octaves, float lacunarity, float gain
    DETAIL = 2,    // int octaves, float falloff
    WARP = 4,      // float warp
    PERIOD = 8,    // a float for each axis
    GRADIENT = 16, // the result is the gradient alone
    RIDGED = 32,
    LIKE_P5 = 64, // from 0 to 1, and with 4 octaves unless it has DETAIL
};

// Storage for the settings and the output that a form leaves out.
typedef struct spare_arrays {
    int32_t octaves[NOISE_BLOCK];
    float lacunarity[NOISE_BLOCK];
    float gain[NOISE_BLOCK];
    float value[NOISE_BLOCK];
} spare_arrays;

static void use_p5_detail(noise_job *job, spare_arrays *spare) {
    for (int i = 0; i < NOISE_BLOCK; i++) {
        spare->octaves[i] = 4;
        spare->lacunarity[i] = 2;
        spare->gain[i] = 0.5f;
    }

    job->octaves = spare->octaves;
    job->lacunarity = spare->lacunarity;
    job->gain = spare->gain;
    job->zero_to_one = true;
}

// The next input, from its lane `first`.
static const void *next_input(const void *const **inputs, int first) {
    return (const uint32_t *)*(*inputs)++ + first;
}

static void read_arguments(noise_job *job, int form, const void *const *inputs, int first) {
    for (int axis = 0; axis < job->axes; axis++)
        job->arrays.point[axis] = next_input(&inputs, first);
    job->arrays.seeds = next_input(&inputs, first);

    if (form & (OCTAVES | DETAIL)) {
        job->octaves = next_input(&inputs, first);
        if (form & OCTAVES)
            job->lacunarity = next_input(&inputs, first);
        job->gain = next_input(&inputs, first);
    }
    if (form & WARP)
        job->warp = next_input(&inputs, first);
    for (int axis = 0; axis < job->axes && form & PERIOD; axis++)
        job->arrays.period[axis] = next_input(&inputs, first);
}

void mote_noise_sweep(mote_simd simd, int function, const void *const *inputs, void *const *outputs,
                      int count, lookahead next) {
    mote_noise_kind kind = mote_noise_library.functions[function].kind;
    int axes = mote_noise_library.functions[function].axes;
    int form = mote_noise_library.functions[function].form;

    spare_arrays spare;
    noise_job job = {.kind = kind,
                     .axes = axes,
                     .gradient = form & GRADIENT,
                     .ridged = form & RIDGED,
                     .widest = WIDE_LANES_CHOOSE(simd, mote_noise_bases),
                     .arrays = {.stride = 1, .out = {spare.value}}};
    if (form & LIKE_P5)
        use_p5_detail(&job, &spare);

    int dropped = job.gradient ? 1 : 0;
    int block = form & ~PERIOD ? NOISE_BLOCK : count;
    for (int first = 0; first < count; first += block) {
        job.arrays.next = (lookahead){next.columns, next.count, next.first + first};
        read_arguments(&job, form, inputs, first);
        for (int k = dropped; k < output_count(kind, axes, job.gradient); k++)
            job.arrays.out[k] = (float *)outputs[k - dropped] + first;
        (*LANES_CHOOSE(simd, mote_noise_run))(&job, MIN(block, count - first));
    }
}

// The table

#define TYPE_1 "float"
#define TYPE_2 "vec2"
#define TYPE_3 "vec3"
#define TYPE_4 "vec4"

#define NAME_VALUE "valueNoise"
#define NAME_PERLIN "perlinNoise"
#define NAME_SIMPLEX "simplexNoise"
#define NAME_CELLULAR "cellularNoise"
#define NAME_CELL_EDGE "cellEdgeNoise"
#define NAME_CELL_VALUE "cellValueNoise"
#define NAME_CURL "curlNoise"

#define OCTAVE_PARAMETERS ", int octaves, float lacunarity, float gain"

// NATIVE(kind, dimensions, form, result, name, further parameters), for each function.
// clang-format off
#define COMMON_FORMS(kind, n)                                                                     \
    NATIVE(kind, n, 0, "float", NAME_##kind, "")                                                  \
    NATIVE(kind, n, GRADIENT, TYPE_##n, NAME_##kind "Gradient", "")                               \
    NATIVE(kind, n, OCTAVES, "float", NAME_##kind "Fbm", OCTAVE_PARAMETERS)                       \
    NATIVE(kind, n, OCTAVES | RIDGED, "float", NAME_##kind "Ridged", OCTAVE_PARAMETERS)           \
    NATIVE(kind, n, OCTAVES | WARP, "float", NAME_##kind "Warped",                                \
           OCTAVE_PARAMETERS ", float warp")

#define TILED_FORMS(kind, n)                                                                      \
    NATIVE(kind, n, PERIOD, "float", NAME_##kind "Tiled", ", " TYPE_##n " period")                \
    NATIVE(kind, n, OCTAVES | PERIOD, "float", NAME_##kind "Tiled",                               \
           OCTAVE_PARAMETERS ", " TYPE_##n " period")

#define CURL_FORMS(kind, n)                                                                       \
    NATIVE(kind, n, 0, TYPE_##n, NAME_##kind, "")                                                 \
    NATIVE(kind, n, OCTAVES, TYPE_##n, NAME_##kind "Fbm", OCTAVE_PARAMETERS)

#define P5_FORMS(kind, n)                                                                         \
    NATIVE(kind, n, LIKE_P5, "float", "noise01", "")                                              \
    NATIVE(kind, n, LIKE_P5 | DETAIL, "float", "noise01", ", int octaves, float falloff")

#define ALL_NATIVES                                                                               \
    SQUARE_NOISES(COMMON_FORMS) SIMPLEX_NOISES(COMMON_FORMS) CELLULAR_NOISES(COMMON_FORMS)        \
    SQUARE_NOISES(TILED_FORMS) CELLULAR_NOISES(TILED_FORMS)                                       \
    IN_2_AND_3(CURL_FORMS, CURL) IN_1_TO_4(P5_FORMS, VALUE)
// clang-format on

#define NATIVE(kind, n, form, result, name, parameters) \
    {result " " name "(" TYPE_##n " p, uint seed" parameters ")", MOTE_NOISE_##kind, n, form},
static const native_function functions[] = {ALL_NATIVES};

const native_library mote_noise_library = {functions, COUNT_OF(functions)};
