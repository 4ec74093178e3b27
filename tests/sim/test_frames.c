// Frames of any length over fixed steps.
#include "support/scenes.h"

#include <math.h>

// Steps of 0.1 s, at 1 m/s.
#define GLIDER ONE_SYSTEM "    emit: [point: {count: 1, velocity: [1, 0, 0]}]\nstep_rate: 10\n"

static void open_interpolated(running *run, const char *scene) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = true;
    desc.max_catch_up = 4;
    run_open(run, scene, &(run_setup){.sim = &desc});
}

static double shown_x(const running *run) {
    return mote_sim_points(run->sim, NULL)->x[0];
}

TEST(advancing_shows_the_motion_one_step_behind) {
    running run;
    open_interpolated(&run, GLIDER);
    for (int frame = 1; frame <= 40; frame++) {
        assert_true(mote_sim_advance(run.sim, 0.033, NULL));
        assert_near(shown_x(&run), fmax(0.033 * frame - 0.1, 0), 1e-5);
        assert_near(*run_floats(&run, "P.x"), floor(0.33 * frame) / 10, 1e-5);
    }
    run_close(&run);
}

TEST(a_long_frame_takes_only_the_allowed_steps) {
    running run;
    open_interpolated(&run, GLIDER);
    assert_true(mote_sim_advance(run.sim, 100, NULL));
    assert_true(mote_sim_advance(run.sim, 0, NULL));
    assert_near(mote_sim_time(run.sim), 0.4, 1e-12);
    run_close(&run);
}

TEST(seeking_shows_the_very_time) {
    running run;
    open_interpolated(&run, GLIDER);
    for (int frame = 0; frame <= 48; frame++) {
        assert_true(mote_sim_seek(run.sim, frame / 24.0, NULL));
        assert_near(shown_x(&run), frame / 24.0, 1e-5);
    }
    assert_near(mote_sim_time(run.sim), 2, 1e-12);
    run_close(&run);
}

TEST(interpolation_follows_points_through_deaths_and_leaves_the_state_alone) {
    const char *scene =
        ONE_SYSTEM "    emit: [point: {count: 500, rate: 300, position: [float(id), 0, 0], "
                   "velocity: [0, 1, 0], life: {between: [0.1, 1]}}]\nstep_rate: 10\n";
    running run;
    open_interpolated(&run, scene);
    assert_true(mote_sim_seek(run.sim, 0.45, NULL));

    const mote_points *points = mote_sim_points(run.sim, "s");
    assert_between(points->count, 300, 600);
    for (int i = 0; i < points->count; i++) {
        float age = run_floats(&run, "age")[i];
        assert_near(points->x[i], points->id[i], 0);
        assert_near(points->y[i], age - fminf(age, 0.1f) / 2, 1e-5);
    }

    assert_int_equal(mote_sim_hash(run.sim), hash_after(scene, NULL, 5));
    run_close(&run);
}

TEST(bad_times_are_refused) {
    running run;
    open_interpolated(&run, GLIDER);
    run_steps(&run, 5);

    mote_error error;
    assert_false(mote_sim_advance(run.sim, NAN, &error));
    assert_false(mote_sim_advance(run.sim, -1, &error));
    assert_false(mote_sim_seek(run.sim, INFINITY, &error));
    assert_false(mote_sim_seek(run.sim, 0.3, &error));
    assert_false(mote_sim_step(NULL, &error));
    assert_int_equal(error.status, MOTE_ERROR_ARGUMENT);
    assert_near(mote_sim_time(run.sim), 0.5, 1e-12);
    run_close(&run);
}

TEST(catching_up_is_bounded_in_seconds_at_any_step_rate) {
    static const int rates[] = {4, 60, 2000};
    for (int i = 0; i < COUNT_OF(rates); i++) {
        running run;
        run_open(&run,
                 scene_text(ONE_SYSTEM "    emit: [point: {count: 1}]\nstep_rate: %d\n", rates[i]),
                 NULL);
        for (int frame = 0; frame < 10; frame++)
            assert_true(mote_sim_advance(run.sim, 0.2, NULL));
        assert_near(mote_sim_time(run.sim), 2, 1e-9);

        assert_true(mote_sim_advance(run.sim, 100, NULL));
        assert_near(mote_sim_time(run.sim), 2.25, 1e-9);
        run_close(&run);
    }
}

// From 8,192 s on, these substeps are less than half of a float's spacing.
TEST(age_keeps_time_over_hours) {
    static const int ages[] = {0, 590, 8190, 65530, 1048570};
    for (int i = 0; i < COUNT_OF(ages); i++) {
        running run;
        run_open(&run,
                 scene_text(ONE_SYSTEM "    emit: [point: {count: 1, age: %d, life: %d}]\n"
                                       "substeps: 40\n",
                            ages[i], ages[i] + 21),
                 NULL);
        run_seek(&run, 20);
        assert_near(*run_floats(&run, "age"), ages[i] + 20, 2e-5 + 2e-7 * ages[i]);
        run_seek(&run, 21.3);
        assert_int_equal(run_count(&run), 0);
        run_close(&run);
    }
}

TEST(age_keeps_time_in_a_life_that_the_host_has_lengthened) {
    running run;
    run_open(&run, ONE_SYSTEM "    emit: [point: {count: 1, age: 9000, life: 0.1}]\nsubsteps: 40\n",
             NULL);
    require(mote_sim_set(run.sim, "s.point.life", &(float){1e4f}, 1, NULL));
    run_seek(&run, 2);
    assert_near(*run_floats(&run, "age"), 9002, 2e-3);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(advancing_shows_the_motion_one_step_behind),
        cmocka_unit_test(a_long_frame_takes_only_the_allowed_steps),
        cmocka_unit_test(seeking_shows_the_very_time),
        cmocka_unit_test(interpolation_follows_points_through_deaths_and_leaves_the_state_alone),
        cmocka_unit_test(bad_times_are_refused),
        cmocka_unit_test(catching_up_is_bounded_in_seconds_at_any_step_rate),
        cmocka_unit_test(age_keeps_time_over_hours),
        cmocka_unit_test(age_keeps_time_in_a_life_that_the_host_has_lengthened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
