// Size, opacity and spin follow their curves, over life and by speed.
#include "support/scenes.h"

#include <math.h>
#include <stdio.h>

#define SAMPLES 101

// Point i moves at i / 100 m/s.
static void open_speeds(running *run, const char *op) {
    run_open(run,
             scene_text(ONE_SYSTEM "    emit: [point: {count: %d, speed: float(id) / 100.0, color: "
                                   "[0.5, 0, 0]}]\n    update: [%s]\n",
                        SAMPLES, op),
             NULL);
    run_steps(run, 1);
}

static void check_curve(const char *curve, double (*expected)(double t)) {
    char op[128];
    snprintf(op, sizeof op, "size_by_speed: {curve: %s}", curve);
    running run;
    open_speeds(&run, op);
    for (int i = 0; i < SAMPLES; i++)
        assert_near(run_floats(&run, "pscale")[i], expected(i / 100.0), 1e-5);
    run_close(&run);
}

static double constant(double t) {
    (void)t;
    return 3;
}

static double fade(double t) {
    return 1 - t;
}

static double arch(double t) {
    return 4 * t * (1 - t);
}

static double tent(double t) {
    return 1 - fabs(2 * t - 1);
}

static double eased(double t) {
    t = fmin(fmax(2 * t - 0.5, 0), 1);
    return t * t * (3 - 2 * t);
}

static double jump(double t) {
    return t < 0.505 ? t : 2;
}

// Through (0, 0), (0.25, 1) and (1, 2). Fritsch and Butland's formulas give slopes of 14/3, 24/11
// and 0 there.
static double lopsided(double t) {
    bool is_first = t < 0.25;
    double width = is_first ? 0.25 : 0.75;
    double s = (is_first ? t : t - 0.25) / width;
    double leaving = width * (is_first ? 14.0 / 3 : 24.0 / 11);
    double arriving = width * (is_first ? 24.0 / 11 : 0);
    return !is_first + s * s * (3 - 2 * s) + leaving * s * (1 - s) * (1 - s) -
           arriving * s * s * (1 - s);
}

TEST(a_curve_is_smooth_unless_it_is_given_as_keys) {
    check_curve("[3]", constant);
    check_curve("[1, 0]", fade);
    check_curve("[0, 1, 0]", arch);
    check_curve("[[0, 0], [0.25, 0], [0.75, 1], [1, 1]]", eased);
    check_curve("[[0, 0], [0.505, 0.505], [0.505, 2]]", jump);
    check_curve("[[0, 0], [0.25, 1], [1, 2]]", lopsided);
    check_curve("{keys: [[0, 0], [0.5, 1], [1, 0]]}", tent);
}

TEST(a_curve_never_overshoots) {
    running run;
    open_speeds(
        &run, "opacity_by_speed: {curve: [[0, 0], [0.03, 1], [0.5, 0.98], [0.55, 0], [1, 0.01]]}");
    for (int i = 0; i < SAMPLES; i++) {
        assert_between(run_floats(&run, "Cd.a")[i], 0, 1);
        assert_near(run_floats(&run, "Cd.r")[i], 0.5, 0);
    }
    assert_near(run_floats(&run, "Cd.a")[3], 1, 1e-6);
    run_close(&run);
}

TEST(spin_follows_the_speed_within_its_range) {
    running run;
    open_speeds(&run, "spin_by_speed: {range: [0.2, 0.6], rate: 600}");
    assert_near(run_floats(&run, "angle")[10], 0, 0);
    assert_near(run_floats(&run, "angle")[30], 2.5, 1e-4);
    assert_near(run_floats(&run, "angle")[90], 10, 1e-4);
    run_close(&run);
}

TEST(curves_follow_the_age_at_any_step_rate) {
    for (int rate = 10; rate <= 240; rate += 230) {
        running run;
        run_open(&run,
                 scene_text("step_rate: %d\n" ONE_SYSTEM
                            "    emit: [point: {count: 1, life: 2, angle: 7}]\n"
                            "    update: [size_over_life: {scale: 4}, opacity_over_life, "
                            "spin_over_life: {curve: [1, 0], rate: 80}]\n",
                            rate),
                 NULL);
        run_steps(&run, rate / 2);
        assert_near(run_floats(&run, "pscale")[0], 4 * arch(0.25), 1e-4);
        assert_near(run_floats(&run, "Cd.a")[0], 0.75, 1e-5);
        assert_near(run_floats(&run, "angle")[0], 7 + 80 * (0.5 - 0.25 / 4), 1e-3);
        run_close(&run);
    }
}

TEST(curves_multiply_the_birth_value_and_each_other_and_never_compound) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit:\n"
                        "      - point: {count: 1, life: 9, pscale: 3, color: [1, 1, 1, 0.5]}\n"
                        "      - box: {count: 1, life: 9}\n"
                        "    update: [size_over_life: {curve: [2]}, size_by_speed: {curve: [5]}, "
                        "opacity_over_life: {curve: [0.5]}]\n",
             NULL);
    run_steps(&run, 7);
    assert_memory_equal(run_floats(&run, "pscale"), ((const float[]){30, 10}), 2 * sizeof(float));
    assert_memory_equal(run_floats(&run, "Cd.a"), ((const float[]){0.25f, 0.5f}),
                        2 * sizeof(float));
    run_close(&run);

    open_speeds(&run, "color_by_speed: {gradient: [[1, 1, 1, 0.5]]}, opacity_by_speed");
    run_steps(&run, 7);
    assert_near(run_floats(&run, "Cd.a")[40], 0.2, 1e-5);
    assert_int_equal(mote_effect_system(run.effect, 0)->column_count, 11);
    run_close(&run);
}

TEST(a_bad_curve_says_why) {
    static const char *const faults[][2] = {
        {"[]", "a list of numbers"},
        {"[[1, 0], [0, 1]]", "in order"},
        {"['#ff0000']", "a number"},
        {"{keys: [[0, 1]], between: [0, 1]}", "between"},
    };
    for (int i = 0; i < COUNT_OF(faults); i++) {
        mote_error error = scene_error(
            scene_text(ONE_SYSTEM
                       "    emit: [point: {count: 1}]\n    update: [size_over_life: {curve: %s}]\n",
                       faults[i][0]),
            NULL);
        assert_contains(error.message, faults[i][1]);
        assert_int_equal(error.line, 5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_curve_is_smooth_unless_it_is_given_as_keys),
        cmocka_unit_test(a_curve_never_overshoots),
        cmocka_unit_test(spin_follows_the_speed_within_its_range),
        cmocka_unit_test(curves_follow_the_age_at_any_step_rate),
        cmocka_unit_test(curves_multiply_the_birth_value_and_each_other_and_never_compound),
        cmocka_unit_test(a_bad_curve_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
