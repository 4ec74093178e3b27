// The kinds of parameter value, a scene's own parameters, and changing them.
#include "support/scenes.h"

#include <math.h>

// Copies a value into the attribute `v` at every step.
static void open_probe(running *run, const char *value, const char *rest, const run_setup *setup) {
    run_open(run,
             scene_text(ONE_SYSTEM
                        "    attributes: {v: vec3}\n    emit: [box: {count: 4000}]\n    update:\n"
                        "      - kernel: {code: 'uniform vec3 u; void main() { v = u; }', "
                        "uniforms: {u: %s}}\nstep_rate: 10\n%s",
                        value, rest),
             setup);
    run_steps(run, 1);
}

TEST(between_is_uniform_independent_and_for_life) {
    static float first[4000];
    running run;
    open_probe(&run, "{between: [[0, 0, 5], [1, 1, 3]]}", "", NULL);
    memcpy(first, run_floats(&run, "v.x"), sizeof first);
    run_steps(&run, 3);

    int cells[16] = {0};
    for (int i = 0; i < 4000; i++) {
        assert_near(run_floats(&run, "v.x")[i], first[i], 0);
        assert_between(run_floats(&run, "v.z")[i], 3, 5);
        cells[4 * (int)(4 * first[i]) + (int)(4 * run_floats(&run, "v.y")[i])]++;
    }
    for (int i = 0; i < 16; i++)
        assert_near(cells[i], 250, 60);
    run_close(&run);
}

TEST(keys_are_linear_and_clamped) {
    const double expected[] = {2, 2, 3, 4, 3.5, 3, 9, 9};
    running run;
    open_probe(&run, "[{keys: [[0.2, 2], [0.4, 4], [0.65, 2.75], [0.65, 9]]}, 7, time]", "", NULL);
    for (int i = 0; i < COUNT_OF(expected); i++, run_steps(&run, 1)) {
        assert_near(*run_floats(&run, "v.x"), expected[i], 1e-5);
        assert_near(*run_floats(&run, "v.y"), 7, 0);
        assert_near(*run_floats(&run, "v.z"), (i + 1) / 10.0, 1e-6);
    }
    run_close(&run);
}

TEST(an_expression_sees_the_point_the_step_and_the_scenes_parameters) {
    running run;
    open_probe(&run, "'vec3(P.y * gain, dt, tint.g + wind.z)'",
               "parameters: {gain: 3, wind: [0, 0, 1], tint: '#00800000'}\n", NULL);
    assert_near(run_floats(&run, "v.x")[77], 3 * run_floats(&run, "P.y")[77], 1e-6);
    assert_near(run_floats(&run, "v.y")[77], 0.1, 1e-7);
    assert_near(run_floats(&run, "v.z")[77], 1 + pow((128 / 255.0 + 0.055) / 1.055, 2.4), 1e-6);

    assert_true(mote_sim_set(run.sim, "gain", &(float){-2}, 1, NULL));
    run_steps(&run, 1);
    assert_near(run_floats(&run, "v.x")[77], -2 * run_floats(&run, "P.y")[77], 1e-6);
    run_close(&run);
}

TEST(a_constant_changes_live_even_if_the_scene_left_it_out) {
    running run;
    run_open(&run, ONE_SYSTEM "    emit: [point: {count: 1, rate: 0}]\n    forces: [gravity]\n",
             NULL);

    float gravity[3];
    assert_true(mote_sim_get(run.sim, "s.gravity.acceleration", gravity, 3, NULL));
    assert_near(gravity[1], -9.81f, 0);
    assert_true(
        mote_sim_set(run.sim, "s.gravity.acceleration", (const float[]){60, 0, 0}, 3, NULL));
    assert_true(mote_sim_set(run.sim, "s.point.rate", &(float){600}, 1, NULL));

    run_steps(&run, 1);
    assert_near(*run_floats(&run, "vel.x"), 1, 1e-6);
    assert_int_equal(run_count(&run), 11);
    run_close(&run);
}

TEST(a_bad_live_value_is_refused_and_changes_nothing) {
    running run;
    run_open(&run, ONE_SYSTEM "    emit: [point: {count: 1}]\n    forces: [drag]\n", NULL);

    mote_error error;
    float rate;
    assert_false(mote_sim_set(run.sim, "s.drag.rate", &(float){-1}, 1, &error));
    assert_false(mote_sim_set(run.sim, "s.drag.rate", &(float){NAN}, 1, &error));
    assert_false(mote_sim_set(run.sim, "s.drag.rate", (const float[]){2, 2}, 2, &error));
    assert_false(mote_sim_set(run.sim, "s.drag.rat", &(float){2}, 1, &error));
    assert_contains(error.message, "did you mean \"s.drag.rate\"?");
    assert_true(mote_sim_get(run.sim, "s.drag.rate", &rate, 1, &error));
    assert_near(rate, 1, 0);
    run_close(&run);
}

TEST(a_setting_equals_editing_the_scene) {
    const char *edited =
        ONE_SYSTEM "    emit: [sphere: {count: 70, radius: {between: [1, 2]}, color: '#102030'}]\n"
                   "    forces: [gravity: {acceleration: [g, 0, 0]}]\nparameters: {g: 5}\n";
    const char *original = ONE_SYSTEM
        "    emit: [sphere: {count: 70, radius: 1}]\n    forces: [gravity]\nparameters: {g: 1}\n";
    run_setup setup = {.settings = {"s.sphere.radius={between: [1, 2]}", "s.sphere.color=#102030",
                                    "s.gravity.acceleration=[g, 0, 0]", "g=5"}};
    assert_int_equal(hash_after(original, &setup, 5), hash_after(edited, NULL, 5));
}

TEST(a_setting_reaches_a_kernels_uniform) {
    running run;
    open_probe(&run, "[0, 0, 0]", "", &(run_setup){.settings = {"s.kernel.u=[4, 5, 6]"}});
    assert_near(*run_floats(&run, "v.y"), 5, 0);
    run_close(&run);
}

TEST(a_setting_leaves_an_alias_of_its_target_alone) {
    running run;
    run_open(&run,
             "mote: 1\nsystems:\n  - {name: a, emit: &both [point: {count: 2}]}\n  - {name: b, "
             "emit: *both}\n",
             &(run_setup){.settings = {"b.point.count=9"}});
    assert_int_equal(mote_sim_points(run.sim, "a")->count, 2);
    assert_int_equal(mote_sim_points(run.sim, "b")->count, 9);
    assert_null(mote_sim_points(run.sim, NULL));
    run_close(&run);
}

TEST(adding_an_operator_leaves_the_others_draws_alone) {
    running one;
    running two;
    run_open(&one, ONE_SYSTEM "    emit: [sphere: {count: 50}]\n", NULL);
    run_open(&two, ONE_SYSTEM "    emit: [box: {count: 0}, sphere: {count: 50}]\n", NULL);
    assert_memory_equal(run_floats(&one, "P.x"), run_floats(&two, "P.x"), 50 * sizeof(float));
    run_close(&one);
    run_close(&two);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(between_is_uniform_independent_and_for_life),
        cmocka_unit_test(keys_are_linear_and_clamped),
        cmocka_unit_test(an_expression_sees_the_point_the_step_and_the_scenes_parameters),
        cmocka_unit_test(a_constant_changes_live_even_if_the_scene_left_it_out),
        cmocka_unit_test(a_bad_live_value_is_refused_and_changes_nothing),
        cmocka_unit_test(a_setting_equals_editing_the_scene),
        cmocka_unit_test(a_setting_reaches_a_kernels_uniform),
        cmocka_unit_test(a_setting_leaves_an_alias_of_its_target_alone),
        cmocka_unit_test(adding_an_operator_leaves_the_others_draws_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
