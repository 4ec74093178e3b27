// The elementary functions keep to their stated errors against libm's doubles, and give the same
// bits on every instruction set.
#include "math/trials.h"

#include "math/hash.h"
#include "math/sweeps.h"

#include <float.h>

static const float specials[] = {0,     -0.0f,  1,       -1,       0.5f,     -0.5f,     2,
                                 -2,    3,      -3,      2.5f,     -2.5f,    1e-40f,    -1e-40f,
                                 1e30f, -1e30f, FLT_MAX, -FLT_MAX, INFINITY, -INFINITY, NAN};

static double clamped_asin(double x) {
    return asin(x > 1 ? 1 : x < -1 ? -1 : x);
}

static double clamped_acos(double x) {
    return acos(x > 1 ? 1 : x < -1 ? -1 : x);
}

static const struct {
    const char *name;
    float (*ours)(float);
    double (*exact)(double);
    double ulps;
} functions[] = {
    [SIN] = {"sin", mote_sin, sin, 2.5},
    [COS] = {"cos", mote_cos, cos, 2.5},
    [TAN] = {"tan", mote_tan, tan, 4.5},
    [ASIN] = {"asin", mote_asin, clamped_asin, 2.5},
    [ACOS] = {"acos", mote_acos, clamped_acos, 1.5},
    [EXP] = {"exp", mote_exp, exp, 1.5},
    [EXP2] = {"exp2", mote_exp2, exp2, 1.5},
    [LOG] = {"log", mote_log, log, 1.5},
    [LOG2] = {"log2", mote_log2, log2, 2.5},
};

static void check_error(const char *name, float a, float b, float actual, double exact,
                        double ulps) {
    int exponent = 0;
    frexp(exact, &exponent);
    double ulp = ldexp(1, exact == 0 ? -149 : MAX(exponent - 24, -149));

    bool close = actual == (float)exact || fabs(actual - exact) <= ulps * ulp;
    if (isnan(exact) ? !isnan(actual) : !close || !signbit(actual) != !signbit(exact))
        fail_test(__FILE__, __LINE__, "%s(%.9g, %.9g) is %.9g, not %.9g", name, a, b, actual,
                  exact);
}

// Any bits at all, or a number of everyday size.
static float any_float(mote_random *random, int trial) {
    static const float reaches[] = {1.1f, 20, 200, 20000};
    if (trial % 5 == 4)
        return float_of_bits(mote_random_bits(random));
    return mote_random_between(random, -reaches[trial % 5], reaches[trial % 5]);
}

static void check_all_at(float x) {
    for (int f = 0; f < COUNT_OF(functions); f++)
        check_error(functions[f].name, x, 0, functions[f].ours(x), functions[f].exact(x),
                    functions[f].ulps);
}

static void check_pairs_at(float a, float b) {
    check_error("atan2", a, b, mote_atan2(a, b), atan2((double)a, b), 2.5);
    check_error("pow", a, b, mote_pow(a, b), pow((double)a, b), fabsf(b) < 16 ? 2 : 8);
}

TEST(errors_are_as_stated) {
    FOR_TRIALS(200000) {
        float a = any_float(random, trial);
        float b = any_float(random, trial / 5);
        check_all_at(a);
        check_pairs_at(a, b);
        check_pairs_at(a, floorf(b));
    }
}

TEST(zeros_of_sine_and_cosine_keep_their_relative_error) {
    for (int quarters = 1; quarters < 10000; quarters++)
        check_all_at((float)(quarters * PI / 2));
}

TEST(special_values_are_as_in_c) {
    for (int i = 0; i < COUNT_OF(specials); i++) {
        check_all_at(specials[i]);
        for (int k = 0; k < COUNT_OF(specials); k++)
            check_pairs_at(specials[i], specials[k]);
    }
}

TEST(round_cases_are_exact) {
    assert_true(mote_exp(0) == 1 && mote_log(1) == 0 && mote_cos(0) == 1 && mote_acos(1) == 0);
    assert_true(mote_pow(0, 0.1f) == 0 && mote_pow(7, 0) == 1 && mote_pow(-2, 3) == -8);
    for (int n = -149; n < 128; n++) {
        assert_true(mote_exp2((float)n) == ldexpf(1, n));
        assert_true(mote_log2(ldexpf(1, n)) == (float)n);
    }
}

#define SWEEP_COUNT 16384

TEST(instruction_sets_agree) {
    static float a[SWEEP_COUNT], b[SWEEP_COUNT], expected[SWEEP_COUNT], actual[SWEEP_COUNT];
    FOR_TRIALS(SWEEP_COUNT) {
        bool special = trial < COUNT_OF(specials) * COUNT_OF(specials);
        a[trial] = special ? specials[trial % COUNT_OF(specials)] : any_float(random, trial / 3);
        b[trial] = special ? specials[trial / COUNT_OF(specials)] : any_float(random, trial);
        if (trial > SWEEP_COUNT / 2)
            a[trial] = fabsf(a[trial]);
    }

    for (int f = 0; f < FUNCTION_COUNT; f++) {
        sweep_function_scalar(f, a, b, expected, SWEEP_COUNT);
        FOR_EACH_SIMD(simd) {
            LANES_CHOOSE(simd, sweep_function)(f, a, b, actual, SWEEP_COUNT);
            for (int i = 0; i < SWEEP_COUNT; i++)
                if (!isnan(actual[i]) || !isnan(expected[i]))
                    assert_int_equal(bits_of_float(actual[i]), bits_of_float(expected[i]));
        }
    }
}

TEST(each_bit_of_the_hash_flips_each_other_half_of_the_time) {
    for (int in = 0; in < 32; in++) {
        int flips[32] = {0};
        for (uint32_t counter = 0; counter < 10000; counter++) {
            uint32_t changed = vi_hash(counter) ^ vi_hash(counter ^ 1u << in);
            for (int out = 0; out < 32; out++)
                flips[out] += (int)(changed >> out & 1);
        }
        for (int out = 0; out < 32; out++)
            assert_near(flips[out], 5000, 350);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(errors_are_as_stated),
        cmocka_unit_test(zeros_of_sine_and_cosine_keep_their_relative_error),
        cmocka_unit_test(special_values_are_as_in_c),
        cmocka_unit_test(round_cases_are_exact),
        cmocka_unit_test(instruction_sets_agree),
        cmocka_unit_test(each_bit_of_the_hash_flips_each_other_half_of_the_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
