// Each function that kernels can call gives the bits of the C call that its prototype describes.
#include "noise/samples.h"

#include "noise/natives.h"

#define COUNT (NOISE_BLOCK + 3 * WIDEST_LANES)

// The arguments of a native, with every lane's settings different from its neighbour's.
typedef struct call {
    const void *inputs[NATIVE_MAX_INPUTS];
    uint32_t seeds[COUNT];
    int32_t octaves[COUNT];
    float lacunarity[COUNT];
    float gain[COUNT];
    float warp[COUNT];
    float period[COUNT];
} call;

static bool has(const native_function *native, const char *part) {
    return strstr(native->prototype, part) != NULL;
}

// Of the type that `text` starts with.
static int components(const char *text) {
    return text[0] == 'f' ? 1 : text[3] - '0';
}

static mote_noise_desc describe(const native_function *native) {
    static const char *const names[] = {" valueNoise",    " perlinNoise",   " simplexNoise",
                                        " cellularNoise", " cellEdgeNoise", " cellValueNoise",
                                        " curlNoise"};

    mote_noise_desc desc =
        mote_noise_defaults(MOTE_NOISE_VALUE, components(strchr(native->prototype, '(') + 1));
    for (int kind = 0; kind < COUNT_OF(names); kind++)
        if (has(native, names[kind]))
            desc.kind = kind;

    desc.gradient = has(native, "Gradient");
    desc.ridged = has(native, "Ridged");
    desc.zero_to_one = has(native, "noise01");
    desc.octaves = desc.zero_to_one ? 4 : 1;
    return desc;
}

static void pass_arguments(call *arguments, const native_function *native, const samples *set) {
    int axes = describe(native).dimensions;
    const void **next = arguments->inputs;
    for (int axis = 0; axis < axes; axis++)
        *next++ = set->point[axis];
    *next++ = arguments->seeds;

    if (has(native, "octaves"))
        *next++ = arguments->octaves;
    if (has(native, "lacunarity"))
        *next++ = arguments->lacunarity;
    if (has(native, "gain") || has(native, "falloff"))
        *next++ = arguments->gain;
    if (has(native, "warp"))
        *next++ = arguments->warp;
    for (int axis = 0; axis < axes && has(native, "period"); axis++)
        *next++ = arguments->period;
}

static mote_noise_desc describe_lane(const native_function *native, const call *arguments, int i) {
    mote_noise_desc desc = describe(native);
    desc.seed = arguments->seeds[i];
    if (has(native, "octaves")) {
        desc.octaves = arguments->octaves[i];
        desc.gain = arguments->gain[i];
    }
    if (has(native, "lacunarity"))
        desc.lacunarity = arguments->lacunarity[i];
    if (has(native, "warp"))
        desc.warp = arguments->warp[i];
    for (int axis = 0; axis < desc.dimensions && has(native, "period"); axis++)
        desc.period[axis] = (int)arguments->period[i];
    return desc;
}

static void compare_lanes(const native_function *native, const call *arguments,
                          const samples *set) {
    for (int i = 0; i < COUNT; i++) {
        mote_noise_desc desc = describe_lane(native, arguments, i);
        float point[] = {set->point[0][i], set->point[1][i], set->point[2][i], set->point[3][i]};
        float expected[MAX_NOISE_OUTPUTS];
        mote_error error;
        require_ok(mote_noise_sample(&desc, point, expected, &error), error);

        int results = components(native->prototype);
        assert_int_equal(results + desc.gradient, mote_noise_outputs(&desc, NULL));
        for (int k = 0; k < results; k++)
            require_same_bits(&desc, &set->out[k][i], &expected[k + desc.gradient], 1);
    }
}

TEST(natives_match_the_c_calls) {
    samples set = scatter(COUNT, 50);
    add_hostile_points(&set);

    call arguments;
    for (int i = 0; i < COUNT; i++) {
        arguments.seeds[i] = 1000003u * i;
        arguments.octaves[i] = 1 + i % 3;
        arguments.lacunarity[i] = (float)(2 + i % 2);
        arguments.gain[i] = 0.25f * (float)(i % 5);
        arguments.warp[i] = 0.3f * (float)(i % 4);
        arguments.period[i] = (float)(i % 7);
    }

    FOR_EACH_SIMD(simd) {
        for (int n = 0; n < mote_noise_library.count; n++) {
            const native_function *native = &mote_noise_library.functions[n];
            pass_arguments(&arguments, native, &set);
            mote_noise_sweep(simd, n, arguments.inputs, (void *const *)set.out, COUNT,
                             (lookahead){0});
            compare_lanes(native, &arguments, &set);
        }
    }
    release_samples(&set);
}

// Lanes that are switched off hold any bits at all.
TEST(natives_take_any_bits) {
    static const uint32_t specials[] = {0x7fc00000, 0x7f800000, 0xff800000, 0x7f7fffff,
                                        0x80000000, 0xffffffff, 0};

    uint32_t garbage[COUNT + NATIVE_MAX_INPUTS];
    for (int i = 0; i < COUNT_OF(garbage); i++)
        garbage[i] = i % 3 ? 2654435761u * i * i : specials[i % COUNT_OF(specials)];

    const void *inputs[NATIVE_MAX_INPUTS];
    for (int k = 0; k < NATIVE_MAX_INPUTS; k++)
        inputs[k] = garbage + k;

    samples expected = scatter(COUNT, 1);
    samples actual = scatter(COUNT, 1);
    for (int n = 0; n < mote_noise_library.count; n++) {
        const native_function *reference = &mote_noise_library.functions[n];
        int results = COUNT * components(reference->prototype);
        mote_noise_sweep(MOTE_SIMD_SCALAR, n, inputs, (void *const *)expected.out, COUNT,
                         (lookahead){0});
        for (int i = 0; i < results; i++)
            assert_between(expected.out[0][i], -20, 20);

        FOR_EACH_SIMD(simd) {
            mote_noise_desc desc = describe(reference);
            mote_noise_sweep(simd, n, inputs, (void *const *)actual.out, COUNT, (lookahead){0});
            require_same_bits(&desc, actual.out[0], expected.out[0], results);
        }
    }
    release_samples(&expected);
    release_samples(&actual);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(natives_match_the_c_calls),
        cmocka_unit_test(natives_take_any_bits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
