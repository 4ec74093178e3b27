// Noise that a scene's GLSL calls has the bits of the C calls, on every instruction set.
#include "noise/samples.h"

#include "support/scenes.h"

typedef struct pairing {
    const char *glsl; // a float, from the point p
    mote_noise_kind kind;
    int dimensions;
    int output;
    int octaves;
    float warp;
    int period;
    bool ridged;
    bool zero_to_one;
} pairing;

static const pairing pairings[] = {
    {"valueNoise(p.x, 5u)", MOTE_NOISE_VALUE, 1, .octaves = 1},
    {"perlinNoise(p, 5u)", MOTE_NOISE_PERLIN, 3, .octaves = 1},
    {"simplexNoise(vec4(p, p.x), 5u)", MOTE_NOISE_SIMPLEX, 4, .octaves = 1},
    {"cellularNoise(p.xy, 5u)", MOTE_NOISE_CELLULAR, 2, .octaves = 1},
    {"curlNoise(p, 5u).z", MOTE_NOISE_CURL, 3, .output = 2, .octaves = 1},
    {"curlNoiseFbm(p.xy, 5u, 2, 2.0, 0.5).y", MOTE_NOISE_CURL, 2, .output = 1, .octaves = 2},
    {"simplexNoiseGradient(p, 5u).y", MOTE_NOISE_SIMPLEX, 3, .output = 2, .octaves = 1},
    {"cellEdgeNoiseFbm(p, 5u, 3, 2.0, 0.5)", MOTE_NOISE_CELL_EDGE, 3, .octaves = 3},
    {"perlinNoiseRidged(p.xy, 5u, 3, 2.0, 0.5)", MOTE_NOISE_PERLIN, 2, .octaves = 3,
     .ridged = true},
    {"simplexNoiseWarped(p, 5u, 2, 2.0, 0.5, 0.7)", MOTE_NOISE_SIMPLEX, 3, .octaves = 2,
     .warp = 0.7f},
    {"cellValueNoiseTiled(p.xy, 5u, vec2(3, 0))", MOTE_NOISE_CELL_VALUE, 2, .octaves = 1,
     .period = 3},
    {"noise01(p.x, 5u)", MOTE_NOISE_VALUE, 1, .octaves = 4, .zero_to_one = true},
};

static mote_noise_desc describe(const pairing *pair) {
    mote_noise_desc desc = mote_noise_defaults(pair->kind, pair->dimensions);
    desc.seed = 5;
    desc.octaves = pair->octaves;
    desc.warp = pair->warp;
    desc.period[0] = pair->period;
    desc.ridged = pair->ridged;
    desc.zero_to_one = pair->zero_to_one;
    desc.gradient = pair->output > 0 && pair->kind != MOTE_NOISE_CURL;
    return desc;
}

#define POINTS 1003

static void check_pairing(const pairing *pair, mote_simd simd) {
    running run;
    const char *text = scene_text(
        ONE_SYSTEM "    attributes: {n: float}\n"
                   "    emit:\n"
                   "      - sphere: {radius: 20, count: %d}\n"
                   "    update:\n"
                   "      - kernel:\n"
                   "          code: \"void main() { vec3 p = TDIn_P(); n[TDIndex()] = %s; }\"\n",
        POINTS, pair->glsl);
    run_open(&run, text, &(run_setup){.simd = simd});
    run_steps(&run, 1);
    assert_int_equal(run_count(&run), POINTS);

    mote_noise_desc desc = describe(pair);
    const float *point[] = {run_floats(&run, "P.x"), run_floats(&run, "P.y"),
                            run_floats(&run, "P.z"), run_floats(&run, "P.x")};
    static float expected[MAX_NOISE_OUTPUTS * POINTS];
    mote_error error;
    require_ok(mote_noise_batch(&desc, point, POINTS, expected, &error), error);

    require_same_bits(&desc, run_floats(&run, "n"), expected + pair->output * POINTS, POINTS);
    run_close(&run);
}

TEST(kernels_match_the_c_calls) {
    FOR_EACH_SIMD(simd) {
        for (int i = 0; i < COUNT_OF(pairings); i++)
            check_pairing(&pairings[i], simd);
    }
}

TEST(the_walker_follows_the_0_to_1_noise) {
    running run;
    run_open(&run, NULL,
             &(run_setup){.path = PROJECT_ROOT "/examples/noise_walker.yaml",
                          .settings = {"trail.curl.strength=0"}});
    run_steps(&run, 60);
    assert_between(run_count(&run), 5990, 6010);

    mote_noise_desc desc = describe(&pairings[COUNT_OF(pairings) - 1]);
    desc.seed = 7;
    for (int id = 0; id < run_count(&run); id++) {
        float share;
        require(mote_noise_sample(&desc, &(float){0.6f * (float)id / 6000}, &share, NULL));
        assert_near(run_floats(&run, "P.x")[id], 18 * share - 9, 1e-4);
    }
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_match_the_c_calls),
        cmocka_unit_test(the_walker_follows_the_0_to_1_noise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
