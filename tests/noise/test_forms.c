// Samples, batches and grids give the same bits on every instruction set, and refuse bad input.
#include "noise/samples.h"

#include "noise/fill.h"

#include <fenv.h>

#define FORM_COUNT 6

// The plain noise, and then each of its extras.
static mote_noise_desc in_form(mote_noise_desc desc, int form) {
    desc.seed = 77;
    desc.frequency = form == 1 ? 0.7f : 1;
    desc.octaves = form >= 2 ? 3 : 1;
    if (desc.kind == MOTE_NOISE_CURL)
        return desc;

    desc.period[0] = form >= 3 && can_tile(desc.kind) ? 3 : 0;
    desc.ridged = desc.zero_to_one = form == 3;
    desc.warp = form == 4 ? 0.5f : 0;
    desc.gradient = form == 5;
    return desc;
}

// Fills the outputs a point at a time, and returns how many numbers that is.
static int sample_each(const mote_noise_desc *desc, samples *set) {
    int outputs = mote_noise_outputs(desc, NULL);
    for (int i = 0; i < set->count; i++) {
        float point[] = {set->point[0][i], set->point[1][i], set->point[2][i], set->point[3][i]};
        float out[MAX_NOISE_OUTPUTS];
        mote_error error;
        require_ok(mote_noise_sample(desc, point, out, &error), error);
        for (int k = 0; k < outputs; k++)
            set->out[k][i] = out[k];
    }
    return outputs * set->count;
}

TEST(a_sample_may_overwrite_its_point) {
    FOR_EACH_NOISE(plain) {
        for (int form = 0; form < FORM_COUNT; form++) {
            mote_noise_desc desc = in_form(plain, form);
            float point[MAX_NOISE_OUTPUTS] = {1.3f, -2.6f, 0.2f, 8.8f};
            float apart[MAX_NOISE_OUTPUTS];
            require(mote_noise_sample(&desc, point, apart, NULL));
            require(mote_noise_sample(&desc, point, point, NULL));
            require_same_bits(&desc, point, apart, mote_noise_outputs(&desc, NULL));
        }
    }
}

TEST(batches_match_samples) {
    samples expected = scatter(2 * NOISE_BLOCK + 13, 40);
    samples actual = scatter(expected.count, 1);
    add_hostile_points(&expected);

    FOR_EACH_NOISE(plain) {
        for (int form = 0; form < FORM_COUNT; form++) {
            mote_noise_desc desc = in_form(plain, form);
            int numbers = sample_each(&desc, &expected);
            FOR_EACH_SIMD(simd) {
                memset(actual.out[0], 0xff, numbers * sizeof(float));
                LANES_CHOOSE(simd, mote_noise_fillers)
                    ->batch(&desc, (const float *const *)expected.point, expected.count,
                            actual.out[0]);
                require_same_bits(&desc, actual.out[0], expected.out[0], numbers);
            }
        }
    }
    release_samples(&expected);
    release_samples(&actual);
}

static void check_grid(const mote_noise_desc *desc, mote_noise_grid grid) {
    int total = 1;
    for (int axis = 0; axis < MAX_AXES; axis++) {
        grid.counts[axis] = axis < desc->dimensions ? grid.counts[axis] : 1;
        total *= grid.counts[axis];
    }

    samples expected = scatter(total, 1);
    samples actual = scatter(total, 1);
    for (int axis = 0, run = 1; axis < MAX_AXES; run *= grid.counts[axis++])
        for (int i = 0; i < total; i++)
            expected.point[axis][i] =
                grid.origin[axis] + (float)(i / run % grid.counts[axis]) * grid.step[axis];
    int numbers = total * evaluate(desc, &expected);

    mote_error error;
    require_ok(mote_noise_fill(desc, &grid, actual.out[0], &error), error);
    require_same_bits(desc, actual.out[0], expected.out[0], numbers);
    FOR_EACH_SIMD(simd) {
        memset(actual.out[0], 0xff, numbers * sizeof(float));
        LANES_CHOOSE(simd, mote_noise_fillers)->grid(desc, &grid, total, actual.out[0]);
        require_same_bits(desc, actual.out[0], expected.out[0], numbers);
    }
    release_samples(&expected);
    release_samples(&actual);
}

TEST(grids_match_batches) {
    mote_noise_grid grid = {
        {NOISE_BLOCK + 21, 3, 2, 2}, {-3.3f, -0.4f, 7, 1}, {0.05f, 0.4f, -0.7f, 0.2f}};
    FOR_EACH_NOISE(plain) {
        for (int form = 0; form < FORM_COUNT; form++) {
            mote_noise_desc desc = in_form(plain, form);
            check_grid(&desc, grid);
        }
    }
}

// Rows take a different path for each density, and near the limits of floats.
TEST(rows_match_batches_at_every_step_and_distance) {
    static const float steps[] = {0,     1e-9f, 0.01f, 0.124f, 0.125f, 0.126f, 0.25f,
                                  0.26f, 0.49f, 0.5f,  1,      30,     -0.05f, 1e37f};
    static const float origins[] = {0, -0.0f, -1e-9f, -7.9f, 1e5f, -1048575, 1048570, 3e10f};

    for (int i = 0; i < COUNT_OF(steps) * COUNT_OF(origins) * 8; i++) {
        mote_noise_desc desc =
            mote_noise_defaults(i % 2 ? MOTE_NOISE_PERLIN : MOTE_NOISE_VALUE, 1 + i / 2 % 4);
        desc.period[0] = i % 3 ? 0 : 7;
        float step = steps[i / 8 % COUNT_OF(steps)];
        float origin = origins[i / 8 / COUNT_OF(steps)];
        check_grid(&desc,
                   (mote_noise_grid){{1 + 37 * i % 300, 2, 1, 1}, {origin, 0.3f, 0.6f}, {step, 1}});
    }
}

static float described(mote_noise_desc desc, mote_vec4 p, int output) {
    float out[MAX_NOISE_OUTPUTS];
    desc.seed = 9;
    require(mote_noise_sample(&desc, (float[]){p.x, p.y, p.z, p.w}, out, NULL));
    return out[output];
}

#define MATCHES(call, kind, dimensions, output) \
    assert_true((call) == described(mote_noise_defaults(MOTE_NOISE_##kind, dimensions), p, output))

TEST(named_calls_match_their_descriptions) {
    mote_vec4 p = {1.3f, -2.6f, 0.2f, 8.8f};
    mote_vec3 xyz = mote_vec4_xyz(p);
    mote_vec2 xy = {p.x, p.y};

    MATCHES(mote_value_noise1(p.x, 9), VALUE, 1, 0);
    MATCHES(mote_value_noise2(xy, 9), VALUE, 2, 0);
    MATCHES(mote_value_noise3(xyz, 9), VALUE, 3, 0);
    MATCHES(mote_value_noise4(p, 9), VALUE, 4, 0);
    MATCHES(mote_perlin_noise1(p.x, 9), PERLIN, 1, 0);
    MATCHES(mote_perlin_noise2(xy, 9), PERLIN, 2, 0);
    MATCHES(mote_perlin_noise3(xyz, 9), PERLIN, 3, 0);
    MATCHES(mote_perlin_noise4(p, 9), PERLIN, 4, 0);
    MATCHES(mote_simplex_noise1(p.x, 9), SIMPLEX, 1, 0);
    MATCHES(mote_simplex_noise2(xy, 9), SIMPLEX, 2, 0);
    MATCHES(mote_simplex_noise3(xyz, 9), SIMPLEX, 3, 0);
    MATCHES(mote_simplex_noise4(p, 9), SIMPLEX, 4, 0);
    MATCHES(mote_cellular_noise2(xy, 9), CELLULAR, 2, 0);
    MATCHES(mote_cellular_noise3(xyz, 9), CELLULAR, 3, 0);
    MATCHES(mote_curl_noise2(xy, 9).y, CURL, 2, 1);
    MATCHES(mote_curl_noise3(xyz, 9).z, CURL, 3, 2);

    mote_noise_desc p5 = mote_noise_defaults(MOTE_NOISE_VALUE, 3);
    p5.octaves = 5;
    p5.gain = 0.6f;
    p5.zero_to_one = true;
    assert_true(mote_noise01(xyz, 9, 5, 0.6f) == described(p5, p, 0));
}

TEST(single_samples_in_space_have_the_bits_of_batches) {
    static const float edges[] = {0,        -0.0f,   -1,       7,    -1e-20f,  -8388607.5f,
                                  16777216, -2.1e9f, -0x1p31f, 3e9f, INFINITY, NAN};
    const int count = COUNT_OF(edges);
    for (int i = 0; i < 20000; i++) {
        float p[3];
        for (int axis = 0, choice = i; axis < 3; axis++, choice /= 2 * count)
            p[axis] = choice % (2 * count) < count ? edges[choice % (2 * count)]
                                                   : 90 * sinf((float)(3 * i + axis));

        for (int perlin = 0; perlin < 2; perlin++) {
            mote_noise_desc desc =
                mote_noise_defaults(perlin ? MOTE_NOISE_PERLIN : MOTE_NOISE_VALUE, 3);
            desc.seed = (uint32_t)i;
            float expected;
            require(
                mote_noise_batch(&desc, (const float *[]){p, p + 1, p + 2}, 1, &expected, NULL));
            float actual = (perlin ? mote_perlin_noise3
                                   : mote_value_noise3)((mote_vec3){p[0], p[1], p[2]}, desc.seed);
            assert_int_equal(bits_of_float(actual), bits_of_float(expected));
        }
    }
}

TEST(batches_ignore_the_hosts_rounding_and_restore_it) {
    mote_noise_desc desc = mote_noise_defaults(MOTE_NOISE_SIMPLEX, 3);
    samples expected = scatter(100, 10);
    samples actual = scatter(100, 10);
    evaluate(&desc, &expected);

    fesetround(FE_UPWARD);
    evaluate(&desc, &actual);
    int rounding = fegetround();
    fesetround(FE_TONEAREST);

    assert_int_equal(rounding, FE_UPWARD);
    require_same_bits(&desc, actual.out[0], expected.out[0], 100);
    release_samples(&expected);
    release_samples(&actual);
}

#define REFUSED(call, words)                   \
    do {                                       \
        mote_error error;                      \
        assert_false(call);                    \
        assert_contains(error.message, words); \
    } while (0)

#define REFUSED_WITH(kind, change, words)                                 \
    do {                                                                  \
        mote_noise_desc desc = mote_noise_defaults(MOTE_NOISE_##kind, 2); \
        change;                                                           \
        REFUSED(mote_noise_outputs(&desc, &error), words);                \
    } while (0)

TEST(bad_descriptions_are_refused) {
    REFUSED(mote_noise_outputs(NULL, &error), "NULL");
    REFUSED_WITH(PERLIN, desc.size = 0, "_defaults");
    REFUSED_WITH(PERLIN, desc.kind = 7, "no noise of kind 7");
    REFUSED_WITH(PERLIN, desc.dimensions = 5, "perlin noise has 1 to 4 dimensions, not 5");
    REFUSED_WITH(CELL_EDGE, desc.dimensions = 1, "2 or 3 dimensions");
    REFUSED_WITH(PERLIN, desc.frequency = NAN, "frequency");
    REFUSED_WITH(PERLIN, desc.octaves = 17, "17 octaves");
    REFUSED_WITH(PERLIN, desc.lacunarity = 0.5f, "lacunarity");
    REFUSED_WITH(PERLIN, desc.gain = 2, "gain");
    REFUSED_WITH(PERLIN, desc.warp = INFINITY, "warp");
    REFUSED_WITH(PERLIN, desc.period[1] = -1, "period along y");
    REFUSED_WITH(PERLIN, desc.period[2] = 4, "2D noise has no z");
    REFUSED_WITH(PERLIN, (desc.period[0] = desc.octaves = 4, desc.lacunarity = 2.5f), "whole");
    REFUSED_WITH(SIMPLEX, desc.period[0] = 4, "cannot tile");
    REFUSED_WITH(CURL, desc.gradient = true, "curl noise is a flow");
}

TEST(bad_arrays_and_grids_are_refused) {
    mote_noise_desc desc = mote_noise_defaults(MOTE_NOISE_PERLIN, 3);
    float out[1] = {0};
    REFUSED(mote_noise_sample(&desc, NULL, out, &error), "point is NULL");
    REFUSED(mote_noise_batch(&desc, (const float *[]){out, out, NULL}, 1, out, &error), "z coord");
    REFUSED(mote_noise_fill(&desc, NULL, out, &error), "grid is NULL");
    assert_true(mote_noise_batch(&desc, NULL, 0, NULL, NULL));

    mote_noise_grid grid = {.counts = {1, 0, 1}};
    assert_true(mote_noise_fill(&desc, &grid, NULL, NULL));
    grid = (mote_noise_grid){.counts = {1, -1, 1}};
    REFUSED(mote_noise_fill(&desc, &grid, out, &error), "-1 samples along y");
    grid = (mote_noise_grid){.counts = {1, 1, 1, 2}};
    REFUSED(mote_noise_fill(&desc, &grid, out, &error), "which 3D noise lacks");
    grid = (mote_noise_grid){.counts = {1, 1, 1}, .step = {NAN}};
    REFUSED(mote_noise_fill(&desc, &grid, out, &error), "not finite");
    grid = (mote_noise_grid){.counts = {1 << 24, 1 << 24, 1 << 24}};
    REFUSED(mote_noise_fill(&desc, &grid, out, &error), "memory");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sample_may_overwrite_its_point),
        cmocka_unit_test(batches_match_samples),
        cmocka_unit_test(grids_match_batches),
        cmocka_unit_test(rows_match_batches_at_every_step_and_distance),
        cmocka_unit_test(named_calls_match_their_descriptions),
        cmocka_unit_test(single_samples_in_space_have_the_bits_of_batches),
        cmocka_unit_test(batches_ignore_the_hosts_rounding_and_restore_it),
        cmocka_unit_test(bad_descriptions_are_refused),
        cmocka_unit_test(bad_arrays_and_grids_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
