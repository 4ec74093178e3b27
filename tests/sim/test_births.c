// Births, ids, deaths, and points that go wrong.
#include "support/scenes.h"

#include <math.h>

static int births_by(const char *rate, int step_rate, int steps) {
    running run;
    run_open(&run,
             scene_text(ONE_SYSTEM
                        "    emit: [point: {rate: %s}]\n    capacity: 200000\nstep_rate: %d\n",
                        rate, step_rate),
             NULL);
    run_steps(&run, steps);
    int count = run_count(&run);
    run_close(&run);
    return count;
}

TEST(births_are_the_integral_of_the_rate) {
    assert_int_equal(births_by("50000", 60, 0), 0);
    assert_int_equal(births_by("50000", 60, 60), 50000);
    assert_int_equal(births_by("0.7", 60, 600), 7);
    assert_int_equal(births_by("{keys: [[0.25, 0], [0.26, 10000], [0.75, 30000]]}", 7, 7),
                     50 + 9800 + 7500);
    assert_near(births_by("'1000.0 * (1.0 + sin(time))'", 60, 120), 1000 * (3 - cos(2)), 1);
    assert_int_equal(births_by("'-5.0'", 60, 60), 0);
}

// Point k is born at (k + 1/2) ms, whether the emitter or the point does the moving.
TEST(each_birth_has_its_own_time) {
    for (int step_rate = 10; step_rate <= 240; step_rate += 230) {
        running run;
        run_open(&run,
                 scene_text(ONE_SYSTEM
                            "    emit:\n      - point: {rate: 1000, life: 9, position: {keys: [[0, "
                            "[0, 0, 0]], [1, [100, 0, 0]]]}, velocity: [0, 2, 0]}\n"
                            "    integrator: verlet\n    forces: [gravity: {acceleration: [0, 0, "
                            "6]}]\nstep_rate: %d\n",
                            step_rate),
                 NULL);
        run_steps(&run, step_rate);
        assert_int_equal(run_count(&run), 1000);

        for (int i = 0; i < 1000; i++) {
            double age = 1 - (i + 0.5) / 1000;
            assert_int_equal(run_points(&run)->id[i], i);
            assert_near(run_floats(&run, "age")[i], age, 1e-5);
            assert_near(run_floats(&run, "P.x")[i], 100 * (1 - age), 1e-4);
            assert_near(run_floats(&run, "P.y")[i], 2 * age, 1e-4);
            assert_near(run_floats(&run, "P.z")[i], 3 * age * age, 1e-4);
        }
        run_close(&run);
    }
}

TEST(counted_points_are_there_at_time_zero_in_the_order_of_their_emitters) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit:\n      - point: {count: 5, position: [1, 0, 0], speed: 3}\n     "
                        " - point: {name: second, count: 40, position: [2, 0, 0]}\n",
             NULL);
    assert_int_equal(run_count(&run), 45);
    for (int i = 0; i < 45; i++) {
        assert_int_equal(run_points(&run)->id[i], i);
        assert_near(run_points(&run)->x[i], i < 5 ? 1 : 2, 0);
        assert_near(run_points(&run)->y[i], 0, 0);
    }

    run_steps(&run, 3);
    assert_int_equal(run_count(&run), 45);
    run_close(&run);
}

TEST(deaths_remove_just_the_dead_and_keep_each_row_whole_on_threads) {
    enum {
        COUNT = 10000
    };
    static float lives[COUNT];
    static int seen_at[COUNT];

    running run;
    run_open(&run,
             ONE_SYSTEM "    attributes: {tag: float}\n    emit: [point: {count: 10000, life: "
                        "{between: [0.01, 1]}, tag: float(id)}]\nstep_rate: 16\n",
             &(run_setup){.threads = 3});
    memcpy(lives, run_floats(&run, "life"), sizeof lives);

    for (int step = 1; step <= 16; step++) {
        run_steps(&run, 1);
        for (int row = 0; row < run_count(&run); row++) {
            uint32_t id = run_points(&run)->id[row];
            require(id < COUNT && seen_at[id] == step - 1);
            seen_at[id] = step;
            assert_near(run_floats(&run, "tag")[row], id, 0);
            assert_near(run_floats(&run, "life")[row], lives[id], 0);
        }
        for (int id = 0; id < COUNT; id++)
            assert_int_equal(seen_at[id] == step, lives[id] > step / 16.0);
    }
    assert_int_equal(run_count(&run), 0);
    run_close(&run);
}

TEST(a_derived_capacity_is_enough_and_not_much_more) {
    running run;
    run_open(&run, ONE_SYSTEM "    emit: [point: {rate: 3333, life: 0.5}]\n", NULL);
    run_steps(&run, 200);
    assert_int_equal(run_points(&run)->dropped, 0);
    assert_between(mote_effect_system(run.effect, 0)->capacity, run_count(&run),
                   1.1 * run_count(&run));
    run_close(&run);
}

TEST(a_full_system_drops_births_and_says_so_once) {
    running run;
    run_open(&run, ONE_SYSTEM "    capacity: 100\n    emit: [point: {rate: 600}]\n", NULL);
    run_steps(&run, 60);
    assert_int_equal(run_count(&run), 100);
    assert_int_equal(run_points(&run)->dropped, 500);
    assert_int_equal(run.recorder.warnings, 1);
    assert_contains(run.recorder.last_warning.message, "\"s\" is full");
    run_close(&run);
}

TEST(a_point_that_turns_non_finite_is_removed_and_counted) {
    const char *const faults[] = {"P.z = 0.0 / (dt - dt)", "vel.y = 1.0 / (dt - dt)",
                                  "Cd.g = sqrt(-dt)",
                                  "{ vel.x = log(0.0 * dt); P.x += vel.x * 0.0; }"};
    for (int i = 0; i < COUNT_OF(faults); i++) {
        running run;
        run_open(
            &run,
            scene_text(ONE_SYSTEM
                       "    emit: [sphere: {count: 1000}]\n    integrator: explicit\n    update:\n "
                       "     - kernel: {code: 'void main() { if (id %% 10u == 3u) %s; }'}\n",
                       faults[i]),
            NULL);
        run_steps(&run, 1);
        assert_int_equal(run_count(&run), 900);

        run_steps(&run, 2);
        assert_int_equal(run_points(&run)->non_finite, 100);
        assert_int_equal(run.recorder.warnings, 1);
        assert_contains(run.recorder.last_warning.message, "\"s\"");
        run_close(&run);
    }
}

TEST(huge_but_finite_values_are_no_fault) {
    running run;
    run_open(&run, ONE_SYSTEM "    emit: [point: {count: 300, position: [3e38, 3e38, 3e38]}]\n",
             NULL);
    run_steps(&run, 2);
    assert_int_equal(run_count(&run), 300);
    run_close(&run);
}

TEST(a_kernel_kills_at_birth_or_later) {
    running run;
    run_open(&run,
             ONE_SYSTEM
             "    emit: [point: {count: 3}, point: {name: more, count: 97}]\n    init: [kernel: "
             "{name: odd, code: 'void main() { if (id % 2u == 1u) kill(); }'}]\n"
             "    update: [kernel: {code: 'void main() { if (id >= 20u) kill(); }'}]\n",
             NULL);
    assert_int_equal(run_count(&run), 50);
    run_steps(&run, 1);
    assert_int_equal(run_count(&run), 10);
    assert_int_equal(run_points(&run)->non_finite, 0);
    run_close(&run);
}

TEST(only_the_columns_in_use_exist) {
    running run;
    run_open(&run, ONE_SYSTEM "    emit: [point: {count: 1}]\n    forces: [curl, drag]\n", NULL);
    assert_int_equal(mote_effect_system(run.effect, 0)->bytes_per_point, 7 * 4);
    assert_null(mote_sim_column(run.sim, "s", "mass"));
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(births_are_the_integral_of_the_rate),
        cmocka_unit_test(each_birth_has_its_own_time),
        cmocka_unit_test(counted_points_are_there_at_time_zero_in_the_order_of_their_emitters),
        cmocka_unit_test(deaths_remove_just_the_dead_and_keep_each_row_whole_on_threads),
        cmocka_unit_test(a_derived_capacity_is_enough_and_not_much_more),
        cmocka_unit_test(a_full_system_drops_births_and_says_so_once),
        cmocka_unit_test(a_point_that_turns_non_finite_is_removed_and_counted),
        cmocka_unit_test(huge_but_finite_values_are_no_fault),
        cmocka_unit_test(a_kernel_kills_at_birth_or_later),
        cmocka_unit_test(only_the_columns_in_use_exist),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
