// The sine and cosine of kernels, against libm's in double precision.
//
// For every float in place of a sample of them: test_glsl_sine all
#include "math/fast_sine.h"
#include "mote/math/elementary.h"
#include "probe.h"

#include <stdio.h>

#define STATED_ERROR 3e-7

static uint32_t stride = 1021;

TEST(errors_are_bounded_and_values_stay_within_one) {
    double worst = 0;
    float largest = 0;
    for (uint32_t bits = bits_of_float(1e-10f); bits < bits_of_float(1e8f); bits += stride) {
        float x = float_of_bits(bits);
        worst = fmax(worst, fmax(fabs(mote_fast_sin(x) - sin((double)x)),
                                 fabs(mote_fast_cos(-x) - cos((double)x))));
        largest = fmaxf(largest, fmaxf(fabsf(mote_fast_sin(-x)), fabsf(mote_fast_cos(x))));
    }
    for (uint32_t bits = bits_of_float(1.56f); bits < bits_of_float(1.58f); bits++)
        largest = fmaxf(largest, sin_of_reduced(float_of_bits(bits)));

    print_message("largest error: %.3g\n", worst);
    assert_between(worst, 0, STATED_ERROR);
    assert_near(largest, 1, 0);
}

TEST(landmarks_are_exact) {
    assert_near(mote_fast_sin(0), 0, 0);
    assert_near(mote_fast_sin(1e-20f), 1e-20f, 0);
    assert_near(mote_fast_sin(1.57079633f), 1, 0);
    assert_near(mote_fast_cos(0), 1, 0);
    assert_near(mote_fast_cos(3.14159265f), -1, 0);
    require(isnan(mote_fast_sin(INFINITY)) && isnan(mote_fast_cos(NAN)));
}

// Blocks with a huge angle take another loop than those without, and the hash is one operation.
TEST(every_sweep_gives_the_bits_of_the_scalar_functions) {
    static const char *const scales[] = {"0.37", "9000.5"};
    static probe run;
    FOR_EACH_SIMD(simd) {
        for (int i = 0; i < COUNT_OF(scales); i++) {
            char text[256];
            snprintf(text, sizeof text,
                     "void test() { float x = float(n) * %s; show(vec4(x, sin(x), cos(x), "
                     "fract(sin(x + 1.5) * 43758.5453))); }\n",
                     scales[i]);
            run = (probe){
                .name = "sine.glsl", .text = text, .samples = 300, .shows = 2, .setup.simd = simd};
            probe_mote(&run);

            for (int n = 0; n < run.samples; n++) {
                float x = float_of_bits(run.results[n].bits[0]);
                float scaled = mote_fast_sin(x + 1.5f) * 43758.5453f;
                float expected[] = {x, mote_fast_sin(x), mote_fast_cos(x), scaled - floorf(scaled)};
                assert_memory_equal(run.results[n].bits, expected, sizeof expected);
            }
        }
    }
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_are_bounded_and_values_stay_within_one),
        cmocka_unit_test(landmarks_are_exact),
        cmocka_unit_test(every_sweep_gives_the_bits_of_the_scalar_functions),
    };
    if (count > 1 && same_text(arguments[1], "all"))
        stride = 1;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
