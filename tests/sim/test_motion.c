// Emitters and sims that move, turn, teleport and stop; local space; a shifted origin.
#include "support/scenes.h"

#include <math.h>
#include <stdio.h>

static const mote_quat UNTURNED = {0, 0, 0, 1};
static const int STEP_RATES[] = {10, 240};

static void open_point(running *run, const char *keys, const char *space, int step_rate) {
    run_open(run,
             scene_text(ONE_SYSTEM "    emit: [point: {%s}]\n    space: %s\n    capacity: 5000\n"
                                   "step_rate: %d\n",
                        keys, space, step_rate),
             NULL);
}

static void move_to(running *run, double x, mote_quat rotation) {
    mote_error error;
    require_ok(mote_sim_move(run->sim, mote_vec3_make((float)x, 0, 0), rotation, &error), error);
}

static mote_quat about_z(double radians) {
    return mote_quat_make(0, 0, (float)sin(radians / 2), (float)cos(radians / 2));
}

static void assert_a_tenth_apart(const running *run) {
    assert_int_equal(run_count(run), 1000);
    for (int row = 0; row < 1000; row++)
        assert_near(run_points(run)->x[row], 0.05 + 0.1 * row, 2e-4);
}

TEST(an_emitter_moved_by_keys_spaces_its_points_evenly) {
    for (int i = 0; i < 4; i++) {
        char keys[128];
        snprintf(keys, sizeof keys, "%s, position: {keys: [[0, [0, 0, 0]], [1, [100, 0, 0]]]}",
                 i < 2 ? "rate: 1000" : "per_metre: 10");
        running run;
        open_point(&run, keys, "world", STEP_RATES[i % 2]);
        run_steps(&run, STEP_RATES[i % 2]);
        assert_a_tenth_apart(&run);
        run_close(&run);
    }
}

// The host's frames are uneven, and no multiple of the step.
TEST(a_sim_moved_by_its_host_spaces_its_points_evenly) {
    for (int i = 0; i < 4; i++) {
        running run;
        open_point(&run, i < 2 ? "rate: 1000" : "per_metre: 10", "world", STEP_RATES[i % 2]);
        for (int frame = 0, ticks = 0; ticks < 1024; frame++) {
            int length = MIN(3 + frame * 7 % 23, 1024 - ticks);
            ticks += length;
            move_to(&run, 100 * ticks / 1024.0, UNTURNED);
            require(mote_sim_advance(run.sim, length / 1024.0, NULL));
        }
        assert_a_tenth_apart(&run);
        run_close(&run);
    }
}

TEST(a_teleport_leaves_no_streak) {
    running run;
    open_point(&run, "rate: 600, per_metre: 10, inherit_velocity: 1", "world", 60);
    run_steps(&run, 5);
    require(mote_sim_teleport(run.sim, mote_vec3_make(50, 0, 0), UNTURNED, NULL));
    run_steps(&run, 5);

    assert_int_equal(run_count(&run), 100);
    for (int row = 0; row < 100; row++)
        assert_near(run_points(&run)->x[row], row < 50 ? 0 : 50, 0);
    run_close(&run);
}

TEST(a_jump_in_the_keys_leaves_no_streak) {
    running run;
    open_point(&run,
               "rate: 600, per_metre: 10, inherit_velocity: 1, position: {keys: [[0.11, [0, 0, "
               "0]], [0.11, [50, 0, 0]]]}",
               "world", 60);
    run_steps(&run, 10);
    assert_int_equal(run_count(&run), 100);
    for (int row = 0; row < 100; row++)
        assert_near(run_points(&run)->x[row], row < 66 ? 0 : 50, 0);
    run_close(&run);
}

TEST(points_inherit_a_part_of_their_emitters_velocity) {
    running run;
    open_point(&run, "rate: 600, inherit_velocity: 0.25, position: [0, 8.0 * time, 0]", "world",
               60);
    for (int step = 1; step <= 30; step++) {
        move_to(&run, 20 * step / 60.0, UNTURNED);
        run_steps(&run, 1);
    }

    assert_int_equal(run_count(&run), 300);
    for (int row = 0; row < 300; row++) {
        assert_near(run_floats(&run, "vel.x")[row], 5, 1e-3);
        assert_near(run_floats(&run, "vel.y")[row], 2, 1e-3);
    }
    run_close(&run);
}

// The sim spins at 6 rad/s, and so its quaternion changes sign on the way.
TEST(a_turning_sim_turns_each_birth_at_its_own_time) {
    running run;
    open_point(&run, "rate: 1000, position: [2, 0, 0], velocity: [0, 1, 0]", "world", 60);
    for (int step = 1; step <= 60; step++) {
        move_to(&run, 0, about_z(remainder(step / 10.0, 2 * PI)));
        run_steps(&run, 1);
    }

    assert_int_equal(run_count(&run), 1000);
    for (int row = 0; row < 1000; row++) {
        double born = (row + 0.5) / 1000;
        assert_near(run_floats(&run, "vel.x")[row], -sin(6 * born), 1e-4);
        assert_near(run_points(&run)->y[row], 2 * sin(6 * born) + (1 - born) * cos(6 * born), 2e-4);
    }
    run_close(&run);
}

TEST(local_points_ride_along_and_are_shown_in_the_world) {
    running still;
    running moved;
    open_point(&still, "rate: 100, speed: 1, spread: 30, inherit_velocity: 1", "local", 60);
    open_point(&moved, "rate: 100, speed: 1, spread: 30, inherit_velocity: 1", "local", 60);
    move_to(&moved, 7, about_z(PI / 2));
    run_steps(&still, 30);
    run_steps(&moved, 30);

    assert_int_equal(run_points_hash(&moved), run_points_hash(&still));
    assert_int_equal(run_count(&moved), 50);
    for (int row = 0; row < 50; row++) {
        assert_near(run_points(&moved)->x[row], 7 - run_points(&still)->y[row], 1e-5);
        assert_near(run_points(&moved)->y[row], run_points(&still)->x[row], 1e-5);
    }

    move_to(&moved, -3, mote_quat_identity());
    assert_near(run_points(&moved)->x[9], run_points(&still)->x[9] - 3, 1e-5);
    run_close(&still);
    run_close(&moved);
}

TEST(a_sim_starts_where_its_descriptor_says) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.position = mote_vec3_make(1, 2, 3);
    desc.rotation = mote_quat_make(0, 0, 5, 0);

    running run;
    run_open(&run, ONE_SYSTEM "    emit: [point: {count: 1, position: [1, 1, 1]}]\n",
             &(run_setup){.sim = &desc});
    assert_near(run_points(&run)->x[0], 0, 1e-6);
    assert_near(run_points(&run)->y[0], 1, 1e-6);
    assert_near(run_points(&run)->z[0], 4, 1e-6);
    run_close(&run);
}

TEST(shifting_the_origin_in_flight_breaks_no_trail) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = true;
    running run;
    run_open(&run, ONE_SYSTEM "    emit: [point: {per_metre: 10}]\nstep_rate: 10\n",
             &(run_setup){.sim = &desc});

    for (int step = 1; step <= 10; step++) {
        move_to(&run, 10, UNTURNED);
        run_steps(&run, 1);
        require(mote_sim_shift_origin(run.sim, mote_vec3_make(10, 0, 0), NULL));
    }

    require(mote_sim_advance(run.sim, 0.05, NULL));
    require(mote_sim_shift_origin(run.sim, mote_vec3_make(-100, 0, 0), NULL));
    assert_a_tenth_apart(&run);
    run_close(&run);
}

TEST(a_stopped_sim_lets_its_points_die_and_can_resume) {
    running run;
    open_point(&run, "rate: 80, life: 0.5", "world", 8);
    run_steps(&run, 8);
    require(mote_sim_set_emitting(run.sim, false, NULL));
    run_steps(&run, 3);
    assert_false(mote_sim_is_over(run.sim));
    run_steps(&run, 1);
    assert_true(mote_sim_is_over(run.sim));

    require(mote_sim_set_emitting(run.sim, true, NULL));
    assert_false(mote_sim_is_over(run.sim));
    run_steps(&run, 1);
    assert_int_equal(run_points(&run)->births, 90);
    run_close(&run);
}

TEST(a_bad_pose_is_refused_and_changes_nothing) {
    running run;
    open_point(&run, "rate: 60", "world", 60);
    mote_error error;
    mote_vec3 nowhere = {0, NAN, 0};
    mote_vec3 aside = {1, 0, 0};
    assert_false(mote_sim_move(run.sim, nowhere, UNTURNED, &error));
    assert_false(mote_sim_teleport(run.sim, aside, mote_quat_make(0, 0, 0, 0), &error));
    assert_false(mote_sim_move(run.sim, aside, mote_quat_make(INFINITY, 0, 0, 1), &error));
    assert_false(mote_sim_move(NULL, aside, UNTURNED, &error));
    assert_false(mote_sim_shift_origin(run.sim, nowhere, &error));
    assert_false(mote_sim_set_emitting(NULL, false, &error));
    assert_int_equal(error.status, MOTE_ERROR_ARGUMENT);

    mote_sim_desc desc = mote_sim_defaults();
    desc.position = nowhere;
    assert_null(mote_sim_create(run.effect, &desc, &error));

    run_steps(&run, 1);
    assert_near(run_points(&run)->x[0], 0, 0);
    run_close(&run);
}

static void open_on_floor(running *run, const char *space, const char *response) {
    run_open(run,
             scene_text(ONE_SYSTEM "    emit: [point: {count: 1}]\n    forces: [gravity]\n"
                                   "    update: [collide_plane: {response: %s, bounce: 0}]\n"
                                   "    space: %s\n    substeps: 2\n",
                        response, space),
             NULL);
    run_steps(run, 3);
}

static void set_floor_and_shift(running *run, float floor, float origin) {
    require(mote_sim_set(run->sim, "s.collide_plane.position", (float[]){0, floor, 0}, 3, NULL));
    require(mote_sim_shift_origin(run->sim, mote_vec3_make(0, origin, 0), NULL));
    run_steps(run, 1);
}

TEST(a_shift_moves_a_collider_without_sweeping_it) {
    running run;
    for (int i = 0; i < 4; i++) {
        float origin = i < 2 ? 2.0f : 1000.0f;
        open_on_floor(&run, "world", i % 2 ? "stick" : "bounce");
        set_floor_and_shift(&run, 0, origin);
        assert_near(*run_floats(&run, "P.y"), -origin, 1e-3);
        assert_near(*run_floats(&run, "vel.y"), 0, 1e-3);
        run_close(&run);
    }

    open_on_floor(&run, "local", "stick");
    set_floor_and_shift(&run, 0.5f, 1000);
    assert_near(*run_floats(&run, "vel.y"), 30, 1e-3);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_emitter_moved_by_keys_spaces_its_points_evenly),
        cmocka_unit_test(a_sim_moved_by_its_host_spaces_its_points_evenly),
        cmocka_unit_test(a_teleport_leaves_no_streak),
        cmocka_unit_test(a_jump_in_the_keys_leaves_no_streak),
        cmocka_unit_test(points_inherit_a_part_of_their_emitters_velocity),
        cmocka_unit_test(a_turning_sim_turns_each_birth_at_its_own_time),
        cmocka_unit_test(local_points_ride_along_and_are_shown_in_the_world),
        cmocka_unit_test(a_sim_starts_where_its_descriptor_says),
        cmocka_unit_test(shifting_the_origin_in_flight_breaks_no_trail),
        cmocka_unit_test(a_stopped_sim_lets_its_points_die_and_can_resume),
        cmocka_unit_test(a_bad_pose_is_refused_and_changes_nothing),
        cmocka_unit_test(a_shift_moves_a_collider_without_sweeping_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
