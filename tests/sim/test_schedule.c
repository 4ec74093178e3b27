// Bursts, start and stop times, pools, pre-warming, and the capacity that each needs.
#include "support/scenes.h"

#include <math.h>
#include <stdio.h>

static void open_point(running *run, const char *keys, const char *more) {
    run_open(run, scene_text(ONE_SYSTEM "    emit: [point: {%s}]\n%s\n", keys, more), NULL);
}

TEST(a_burst_at_time_zero_gives_its_count_once) {
    const char *const ways[] = {"count: 77", "count: 77, start_time: 0",
                                "count: 77, every: 1, stop_time: 1"};
    for (int i = 0; i < COUNT_OF(ways); i++) {
        running run;
        open_point(&run, ways[i], "substeps: 3");
        assert_int_equal(run_count(&run), 77);
        run_steps(&run, 150);
        assert_int_equal(run_points(&run)->births, 77);
        assert_int_equal(mote_effect_system(run.effect, 0)->capacity, 77);
        run_close(&run);
    }
}

// Bursts come at 0.2, 0.9 and 1.6 s. In doubles, 0.2 + 3 * 0.7 falls just short of the stop.
TEST(bursts_keep_their_times_at_any_step_rate) {
    const int step_rates[] = {1, 7, 10, 240};
    for (int i = 0; i < COUNT_OF(step_rates); i++) {
        running run;
        char more[32];
        snprintf(more, sizeof more, "step_rate: %d", step_rates[i]);
        open_point(&run, "count: 5, start_time: 0.2, every: 0.7, stop_time: 2.3, speed: 1", more);
        assert_int_equal(run_count(&run), 0);
        run_steps(&run, 3 * step_rates[i]);

        assert_int_equal(run_count(&run), 15);
        for (int row = 0; row < 15; row++) {
            int burst = row / 5;
            assert_near(run_points(&run)->y[row], 3 - (0.2 + 0.7 * burst), 1e-4);
        }
        run_close(&run);
    }
}

TEST(the_state_at_the_time_of_a_burst_shows_it) {
    running run;
    open_point(&run, "count: 2, every: 0.1", "");
    for (int step = 1; step <= 600; step++) {
        run_steps(&run, 1);
        assert_int_equal(run_count(&run), 2 * (1 + step / 6));
    }
    run_close(&run);
}

TEST(a_rate_runs_from_its_start_to_its_stop) {
    running run;
    open_point(&run, "rate: 1000, start_time: 0.25, stop_time: 0.53, speed: 1", "step_rate: 10");
    run_steps(&run, 10);
    assert_int_equal(run_count(&run), 280);
    for (int row = 0; row < 280; row++)
        assert_near(run_points(&run)->y[row], 0.75 - (row + 0.5) / 1000, 1e-5);
    assert_between(mote_effect_system(run.effect, 0)->capacity, 280, 283);
    run_close(&run);
}

TEST(repeating_bursts_get_room_for_those_that_overlap) {
    running run;
    open_point(&run, "count: 100, every: 0.25, life: {between: [0.1, 0.9]}", "");
    run_steps(&run, 300);
    assert_int_equal(run_points(&run)->dropped, 0);
    assert_int_equal(mote_effect_system(run.effect, 0)->capacity, 400);
    run_close(&run);
}

TEST(a_pool_keeps_its_count_with_new_points) {
    running run;
    open_point(&run, "count: 500, respawn: true, life: {between: [0.1, 0.3]}, speed: 2",
               "    integrator: verlet\n    substeps: 2");
    assert_int_equal(mote_effect_system(run.effect, 0)->capacity, 500);
    for (int step = 0; step < 120; step++) {
        run_steps(&run, 1);
        assert_int_equal(run_count(&run), 500);
        for (int row = 0; row < 500; row++)
            assert_near(run_points(&run)->y[row], 2 * run_floats(&run, "age")[row], 1e-5);
    }

    // A life is 0.2 s on average, and half a substep more.
    assert_near((double)run_points(&run)->births, 500 * (0.5 + 2 / (0.2 + 1 / 240.0)), 100);

    require(mote_sim_set_emitting(run.sim, false, NULL));
    run_steps(&run, 19);
    assert_true(mote_sim_is_over(run.sim));
    run_close(&run);
}

TEST(a_prewarmed_sim_starts_as_another_goes_on) {
    const char *keys = "rate: 300, life: {between: [0.5, 1]}, speed: 1, spread: 40";
    running cold;
    running warm;
    open_point(&cold, keys, "");
    open_point(&warm, keys, "prewarm: 2");
    run_steps(&cold, 120);

    assert_near(mote_sim_time(warm.sim), 0, 0);
    assert_int_equal(run_points(&warm)->births, 600);
    assert_int_equal(run_count(&warm), run_count(&cold));
    assert_memory_equal(run_floats(&warm, "age"), run_floats(&cold, "age"),
                        run_count(&cold) * sizeof(float));
    run_close(&cold);
    run_close(&warm);
}

TEST(a_start_time_is_on_the_clock_that_follows_prewarming) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit:\n      - point: {count: 1, speed: 1}\n"
                        "      - point: {name: late, count: 1, speed: 1, start_time: 0}\n"
                        "prewarm: 1.5\n",
             NULL);
    assert_int_equal(run_count(&run), 2);
    assert_near(run_points(&run)->y[0], 1.5, 1e-5);
    assert_near(run_points(&run)->y[1], 0, 0);
    run_close(&run);
}

TEST(an_emitter_numbers_its_own_births) {
    running run;
    run_open(&run,
             ONE_SYSTEM
             "    emit:\n      - point: {rate: 100, position: [0, 1, 0]}\n"
             "      - point: {name: b, rate: 170, position: [float(birthNumber), 0, 0]}\n",
             NULL);
    run_steps(&run, 60);
    int seen = 0;
    for (int row = 0; row < run_count(&run); row++)
        if (run_points(&run)->y[row] == 0)
            assert_int_equal((int)run_points(&run)->x[row], seen++);
    assert_int_equal(seen, 170);
    run_close(&run);
}

static int steps_until_over(const char *keys) {
    running run;
    open_point(&run, keys, "step_rate: 8");
    int steps = 0;
    for (; steps < 100 && !mote_sim_is_over(run.sim); steps++)
        run_steps(&run, 1);
    run_close(&run);
    return steps;
}

TEST(a_sim_is_over_when_nothing_lives_or_will) {
    assert_int_equal(steps_until_over("count: 3, life: 0.5"), 4);
    assert_int_equal(steps_until_over("count: 3, life: 0.5, start_time: 2"), 20);
    assert_int_equal(steps_until_over("count: 3, life: 0.5, every: 2, stop_time: 5"), 36);
    assert_int_equal(steps_until_over("rate: 100, life: 0.5, stop_time: 1"), 12);
    assert_int_equal(steps_until_over("life: 0.5, rate: {keys: [[1, 0], [2, 99], [2, 0]]}"), 20);
    assert_int_equal(steps_until_over("rate: 0, life: 0.5"), 100);
    assert_int_equal(steps_until_over("count: 3, life: 0.5, every: 2"), 100);
}

TEST(keys_that_make_no_sense_are_errors) {
    static const char *const cases[][2] = {
        {"point: {rate: 5, every: 1}", "`every` repeats a `count`"},
        {"point: {count: 5, every: 0}", "0.0001"},
        {"point: {count: 5, start_time: 2, stop_time: 1}", "must stop later"},
        {"point: {count: 5, evry: 1}", "did you mean \"every\""},
        {"point: {per_metre: time}", "plain number"},
        {"point: {count: 5, rate: 1, respawn: true}", "fixed pool"},
        {"point: {count: 5, respawn: true}, sphere: {count: 1}", "fixed pool"},
        {"rope: {start_time: 1}", "born once"},
        {"point: {rate: float(birthNumber)}", "being born"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        mote_error error =
            scene_error(scene_text(ONE_SYSTEM "    emit: [%s]\n", cases[i][0]), NULL);
        assert_contains(error.message, cases[i][1]);
        assert_int_equal(error.line, 4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_burst_at_time_zero_gives_its_count_once),
        cmocka_unit_test(bursts_keep_their_times_at_any_step_rate),
        cmocka_unit_test(the_state_at_the_time_of_a_burst_shows_it),
        cmocka_unit_test(a_rate_runs_from_its_start_to_its_stop),
        cmocka_unit_test(repeating_bursts_get_room_for_those_that_overlap),
        cmocka_unit_test(a_pool_keeps_its_count_with_new_points),
        cmocka_unit_test(a_prewarmed_sim_starts_as_another_goes_on),
        cmocka_unit_test(a_start_time_is_on_the_clock_that_follows_prewarming),
        cmocka_unit_test(an_emitter_numbers_its_own_births),
        cmocka_unit_test(a_sim_is_over_when_nothing_lives_or_will),
        cmocka_unit_test(keys_that_make_no_sense_are_errors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
