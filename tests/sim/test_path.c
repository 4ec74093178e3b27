// A sim that its host moves, stops and teleports, in frames of any length.
#include "support/scenes.h"

#include "mote/snapshot.h"

#include <math.h>
#include <stdlib.h>

static const mote_quat UNTURNED = {0, 0, 0, 1};
static const int FRAME_RATES[] = {24, 60, 144, 1000};

// Each point stays where it was born, with the velocity that it inherited.
static void open_marker(running *run, const char *keys) {
    run_open(run,
             scene_text(ONE_SYSTEM "    emit: [point: {%s, inherit_velocity: 1}]\n"
                                   "    integrator: none\n    capacity: 5000\n",
                        keys),
             NULL);
}

static void move_to(running *run, double x) {
    require(mote_sim_move(run->sim, mote_vec3_make((float)x, 0, 0), UNTURNED, NULL));
}

static void play_frame(running *run, double x, double seconds) {
    move_to(run, x);
    require(mote_sim_advance(run->sim, seconds, NULL));
}

static void set_emitting(running *run, bool emitting) {
    require(mote_sim_set_emitting(run->sim, emitting, NULL));
}

// It rests for 1/8 s, goes at 8 m/s for 1/4 s, goes back at 4 m/s for 1/8 s, and then rests.
static double zigzag(double time) {
    return 8 * fmin(fmax(time - 0.125, 0), 0.25) - 4 * fmin(fmax(time - 0.375, 0), 0.125);
}

TEST(births_follow_each_frame_whatever_the_steps) {
    for (int i = 0; i < COUNT_OF(FRAME_RATES); i++) {
        int rate = (FRAME_RATES[i] + 7) / 8 * 8;
        running run;
        open_marker(&run, "rate: 1000");
        for (int frame = 1; frame <= rate; frame++)
            play_frame(&run, zigzag((double)frame / rate), 1.0 / rate);

        assert_int_equal(run_count(&run), 1000);
        for (int row = 0; row < 1000; row++) {
            double born = (row + 0.5) / 1000;
            assert_near(run_points(&run)->x[row], zigzag(born), 1e-5);
            assert_near(run_floats(&run, "vel.x")[row], (zigzag(born + 1e-5) - zigzag(born)) / 1e-5,
                        2e-3);
        }
        run_close(&run);
    }
}

TEST(a_pause_of_one_frame_holds_a_whole_move) {
    for (int i = 0; i < 12 * COUNT_OF(FRAME_RATES); i++) {
        int frame_rate = FRAME_RATES[i / 12];
        double seconds = 1.0 / frame_rate;
        int before = 1 + i % 12;
        running run;
        open_marker(&run, "rate: 6000, per_metre: 10");
        for (int frame = 0; frame < before; frame++)
            play_frame(&run, 0, seconds);
        set_emitting(&run, false);
        play_frame(&run, 50, seconds);
        set_emitting(&run, true);
        play_frame(&run, 50, 0.1);

        assert_near(run_count(&run), 6000 * (mote_sim_time(run.sim) - seconds), 1);
        for (int row = 0; row < run_count(&run); row++) {
            assert_near(run_points(&run)->x[row], row + 0.5 < 6000 * before * seconds ? 0 : 50, 0);
            assert_near(run_floats(&run, "vel.x")[row], 0, 0);
        }
        run_close(&run);
    }
}

TEST(a_move_just_before_resuming_leaves_a_streak_only_if_the_sim_was_on_its_way) {
    for (int speed = 0; speed <= 30; speed += 30) {
        running run;
        open_marker(&run, "rate: 600");
        set_emitting(&run, false);
        play_frame(&run, speed * 0.1, 0.1);
        move_to(&run, 6);
        set_emitting(&run, true);
        require(mote_sim_advance(run.sim, 0.1, NULL));

        assert_int_equal(run_count(&run), 60);
        assert_near(run_points(&run)->x[0], speed ? 3.025 : 6, 1e-5);
        assert_near(run_floats(&run, "vel.x")[0], speed, 1e-4);
        run_close(&run);
    }
}

TEST(a_teleport_in_flight_keeps_the_velocity_on_both_sides) {
    for (int at = 3; at < 8; at++) {
        running run;
        open_marker(&run, "rate: 1440");
        for (int frame = 0; frame < 12; frame++) {
            if (frame == at)
                require(mote_sim_teleport(run.sim, mote_vec3_make(50 + 0.1f * (float)at, 0, 0),
                                          UNTURNED, NULL));
            play_frame(&run, 0.1 * (frame + 1) + 50 * (frame >= at), 1.0 / 144);
        }

        assert_int_equal(run_count(&run), 120);
        for (int row = 0; row < 120; row++) {
            assert_near(run_points(&run)->x[row], 0.01 * (row + 0.5) + 50 * (row >= 10 * at), 1e-4);
            assert_near(run_floats(&run, "vel.x")[row], 14.4, 2e-3);
        }
        run_close(&run);
    }
}

TEST(a_long_frame_keeps_the_velocity_and_leaves_no_gap) {
    running run;
    open_marker(&run, "per_metre: 10");
    play_frame(&run, 1, 0.1);
    play_frame(&run, 31, 3);

    assert_int_equal(run_count(&run), 310);
    for (int row = 0; row < 310; row++) {
        assert_near(run_points(&run)->x[row], 0.1 * (row + 0.5), 1e-4);
        assert_near(run_floats(&run, "vel.x")[row], 10, 1e-4);
    }
    run_close(&run);
}

TEST(seeking_between_steps_keeps_the_velocity) {
    for (int i = 0; i < COUNT_OF(FRAME_RATES); i++) {
        running run;
        open_marker(&run, "rate: 600");
        for (int frame = 1; frame <= FRAME_RATES[i] / 2; frame++) {
            move_to(&run, 5.0 * frame / FRAME_RATES[i]);
            run_seek(&run, (double)frame / FRAME_RATES[i]);
        }

        assert_int_equal(run_count(&run), 300);
        for (int row = 0; row < 300; row++)
            assert_near(run_floats(&run, "vel.x")[row], 5, 1e-3);
        run_close(&run);
    }
}

TEST(a_stated_velocity_replaces_that_of_the_path_until_it_is_withdrawn) {
    running run;
    open_marker(&run, "count: 1, rate: 60");
    require(mote_sim_set_velocity(run.sim, &(mote_vec3){7, 0, 0}, NULL));
    play_frame(&run, 1, 1.0 / 60);
    require(mote_sim_spawn(run.sim, NULL, 1, NULL, 0, NULL));
    require(mote_sim_set_velocity(run.sim, NULL, NULL));
    play_frame(&run, 2, 1.0 / 60);
    require(mote_sim_spawn(run.sim, NULL, 1, NULL, 0, NULL));

    assert_int_equal(run_count(&run), 5);
    for (int row = 0; row < 5; row++)
        assert_near(run_floats(&run, "vel.x")[row], row < 3 ? 7 : 60, 1e-4);
    assert_false(mote_sim_set_velocity(run.sim, &(mote_vec3){NAN, 0, 0}, NULL));
    assert_false(mote_sim_set_velocity(NULL, NULL, NULL));
    run_close(&run);
}

TEST(a_local_systems_events_have_the_sims_velocity_through_a_long_frame) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [point: {rate: 60}]\n    space: local\n    events: [birth]\n",
             NULL);
    play_frame(&run, 20, 2);
    assert_int_equal(run_points(&run)->event_count, 15);
    for (int i = 0; i < 15; i++)
        assert_near(run_points(&run)->events[i].velocity[0], 10, 1e-4);
    run_close(&run);
}

TEST(a_snapshot_between_steps_holds_the_frames_that_are_still_due) {
    running runs[2];
    for (int i = 0; i < 2; i++)
        open_marker(&runs[i], "rate: 6000");
    play_frame(&runs[0], 1, 0.02);
    set_emitting(&runs[0], false);
    play_frame(&runs[0], -3, 0.004);
    set_emitting(&runs[0], true);
    play_frame(&runs[0], 2, 0.004);

    size_t size = mote_sim_snapshot_size(runs[0].sim);
    void *bytes = malloc(size);
    require(mote_sim_save(runs[0].sim, bytes, size, NULL));
    require(mote_sim_restore(runs[1].sim, bytes, size, NULL));
    free(bytes);

    for (int i = 0; i < 2; i++)
        play_frame(&runs[i], 5, 0.02);
    assert_int_equal(mote_sim_hash(runs[1].sim), mote_sim_hash(runs[0].sim));
    for (int i = 0; i < 2; i++)
        run_close(&runs[i]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(births_follow_each_frame_whatever_the_steps),
        cmocka_unit_test(a_pause_of_one_frame_holds_a_whole_move),
        cmocka_unit_test(
            a_move_just_before_resuming_leaves_a_streak_only_if_the_sim_was_on_its_way),
        cmocka_unit_test(a_teleport_in_flight_keeps_the_velocity_on_both_sides),
        cmocka_unit_test(a_long_frame_keeps_the_velocity_and_leaves_no_gap),
        cmocka_unit_test(seeking_between_steps_keeps_the_velocity),
        cmocka_unit_test(a_stated_velocity_replaces_that_of_the_path_until_it_is_withdrawn),
        cmocka_unit_test(a_local_systems_events_have_the_sims_velocity_through_a_long_frame),
        cmocka_unit_test(a_snapshot_between_steps_holds_the_frames_that_are_still_due),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
