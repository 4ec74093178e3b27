// Cloth that is thrown or struck, whose default rate has to follow.
#include "mote/colliders.h"
#include "support/cloth.h"

TEST(cloth_that_is_thrown_at_a_floor_does_not_tangle) {
    for (int speed = 15; speed <= 20; speed += 5) {
        running run;
        run_open(&run, scene_text(THROWN_CURTAIN, 24, 24, speed), NULL);
        for (int step = 0; step < 5; step++) {
            run_steps(&run, 2);
            assert_int_equal(count_crossings(mote_sim_points(run.sim, NULL), 24), 0);
        }
        run_close(&run);
    }
}

static void check_never_crosses(const char *text, int side, int steps) {
    running run;
    run_open(&run, text, NULL);
    for (int step = 0; step < steps; step++) {
        run_steps(&run, 1);
        assert_int_equal(count_crossings(run_points(&run), side), 0);
    }
    run_close(&run);
}

// Its spacing is 1.5 cm.
TEST(fine_cloth_may_crash_in_its_first_step) {
    static const char *const launches[][2] = {
        {"vel: [0, -8, 0]", ""}, {"vel: [0, -15, 0]", ""}, {"", KERNEL("vel.y = -30.0;")}};
    for (int i = 0; i < COUNT_OF(launches); i++)
        check_never_crosses(
            scene_text(ONE_SYSTEM "    emit: [cloth: {columns: 18, rows: 18, position: [0, 0.3, "
                                  "0], across: [0.255, 0, 0.01], down: [0.03, -0.25, 0.03], %s}]\n"
                                  "    init: [%s]\n    forces: [gravity]\n    update: "
                                  "[constraints, collide_plane: {friction: 0.5}]\n",
                       launches[i][0], launches[i][1]),
            18, 4);
}

// A force takes the upper sheet to 50 m/s, which is over `rate` spacings a second.
TEST(the_rate_follows_layers_that_meet_with_no_collider) {
    check_never_crosses(
        ONE_SYSTEM
        "    emit:\n      - cloth: {columns: 12, rows: 12, across: [0.165, 0, 0], down: [0, 0, "
        "0.165]}\n"
        "      - cloth: {name: b, columns: 12, rows: 12, position: [0.004, 1.3, 0.003], across: "
        "[0.165, 0, 0], down: [0, 0, 0.165]}\n"
        "    forces: [" KERNEL(
            "if (id >= 144u && time < 0.03) accel.y = -1500.0;") "]\n"
                                                                 "    update: [constraints: {pin: "
                                                                 "'id < 144u && uv.x * (1.0 - "
                                                                 "uv.x) == 0.0'}]\n",
        12, 6);
}

// Each surface goes at 17 m/s. The last sheet's size is not known until the sim runs.
TEST(a_blow_does_not_stretch_resting_cloth) {
    static const char *const cases[][2] = {
        {"-1", "collide_sphere: {radius: 0.12, position: [0.03, 1.5, '17.0 * time - 0.13']}"},
        {"-1", "collide_sphere: {radius: 0.12, position: [0.03, 1.5, '17.0 * max(time - 0.02, 0.0) "
               "- 0.13']}"},
        {"-1", "collide_sphere: {radius: '0.1 + 17.0 * max(time - 0.02, 0.0)', position: [0.03, "
               "1.5, -0.12]}"},
        {"-1",
         "collide_field: {distance: 'length(P - vec3(0.03, 1.5, 17.0 * time - 0.13)) - 0.12'}"},
        {"-1", SWINGING_BAT},
        {"'time - 1.0'", SWINGING_BAT}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        running run;
        run_open(&run, scene_text(STRUCK_CURTAIN, cases[i][0], cases[i][1]), NULL);
        assert_between(worst_stretch(&run, 24, 4), 0.01, 0.15);
        assert_int_equal(count_crossings(run_points(&run), 24), 0);
        run_close(&run);
    }
}

static mote_colliders *hosts_set;

static mote_sim *create_with_set(const mote_effect *effect, const mote_sim_desc *desc,
                                 mote_error *error) {
    (void)desc;
    mote_sim_desc own = mote_sim_defaults();
    own.colliders = hosts_set;
    return mote_sim_create(effect, &own, error);
}

// The bat is upright, behind the sheet. It is pushed into that, or swung.
TEST(nor_does_a_blow_by_the_hosts_collider) {
    for (int swings = 0; swings < 2; swings++) {
        host owner;
        host_open(&owner, 1, MOTE_SIMD_BEST);
        hosts_set = mote_colliders_create(owner.context, NULL, NULL);
        mote_collider_desc bat = mote_collider_defaults();
        bat.shape = MOTE_COLLIDER_CAPSULE;
        bat.radius = 0.08f;
        bat.height = 2;
        bat.position = mote_vec3_make(0.03f, 2.4f, -0.1f);
        int32_t id = mote_colliders_add(hosts_set, &bat, NULL);

        running run;
        run_open(&run, scene_text(STRUCK_CURTAIN, "-1", "collide_world"),
                 &(run_setup){.create = create_with_set});
        run_steps(&run, 2);
        bat.position.z += swings ? 0 : 17.0f / 60;
        bat.rotation = mote_quat_from_axis_angle(mote_vec3_make(-1, 0, 0), swings ? 17.0f / 60 : 0);
        require(mote_colliders_move(hosts_set, id, bat.position, bat.rotation, NULL));
        assert_between(worst_stretch(&run, 24, 2), 0.01, 0.15);
        run_close(&run);
        mote_colliders_destroy(hosts_set);
        host_close(&owner);
    }
}

TEST(nor_does_a_sim_that_carries_it_into_a_collider) {
    running run;
    run_open(
        &run,
        scene_text(STRUCK_CURTAIN "    space: local\n", "-1",
                   "collide_sphere: {radius: 0.12, position: [0.03, 1.5, -0.13], space: world}"),
        NULL);
    run_steps(&run, 2);
    for (int step = 1; step < 4; step++) {
        require(mote_sim_move(run.sim, mote_vec3_make(0, 0, (float)step * -17 / 60),
                              mote_quat_identity(), NULL));
        assert_between(worst_stretch(&run, 24, 1), 0.001, 0.15);
    }
    assert_between(run_floats(&run, "P.z")[12 * 24 + 12], 0.8, 2);
    run_close(&run);
}

// The drum moves at up to 9 m/s.
TEST(cloth_that_is_beaten_to_and_fro_does_not_tangle) {
    running run;
    run_open(
        &run,
        ONE_SYSTEM
        "    emit: [cloth: {columns: 24, rows: 24, position: [-0.4, 0, -0.4], across: [0.8, 0, 0], "
        "down: [0, 0, 0.8]}]\n"
        "    forces: [gravity]\n"
        "    update: [constraints, collide_box: {size: [1, 1, 1], container: true, friction: 0.8, "
        "position: ['0.6 * sin(15.0 * time)', 0, 0], rotation: [0, 0, '300.0 * time']}]\n",
        NULL);
    for (int step = 0; step < 4; step++) {
        run_steps(&run, 6);
        assert_int_equal(count_crossings(run_points(&run), 24), 0);
    }
    run_close(&run);
}

static double substeps_after(const char *velocity, const char *update, int steps) {
    running run;
    run_open(&run,
             scene_text(ONE_SYSTEM "    attributes: {length: float}\n"
                                   "    emit: [cloth: {columns: 5, rows: 5, across: [0.2, 0, 0], "
                                   "down: [0, 0, 0.2], vel: [%s, 0, 0]}]\n"
                                   "    forces: [drag: {rate: 'time > 0.1 ? 50.0 : 0.0'}]\n"
                                   "    update: [%s, " KERNEL("length = dt;") "]\n",
                        velocity, update),
             NULL);
    run_steps(&run, steps);
    double substeps = 1 / (60 * *run_floats(&run, "length"));
    run_close(&run);
    return substeps;
}

// It needs 20 small steps for each 5 cm, which at 25 m/s is 3.3 times the least rate.
TEST(fast_cloth_takes_more_substeps_unless_its_rate_is_given) {
    assert_near(substeps_after("25", "constraints, collide_plane", 1), 13, 0.01);
    assert_near(substeps_after("25", "constraints, collide_plane", 2), 13, 0.01);
    assert_near(substeps_after("25", "constraints, collide_plane", 50), 4, 0.01);
    assert_near(substeps_after("25", "constraints: {rate: 3000}, collide_plane", 2), 4, 0.01);
}

TEST(what_strikes_no_blow_takes_no_more_substeps) {
    assert_near(substeps_after("'25.0 + time'", "constraints", 2), 1, 0.01);
    assert_near(substeps_after("0",
                               "constraints, collide_sphere: {position: [0, -2, 0], rotation: [0, "
                               "'3000.0 * time', 0]}",
                               2),
                4, 0.01);
    assert_near(
        substeps_after(
            "0", "constraints, collide_box: {position: [0, 'time > 0.02 ? -9.0 : -2.0', 0]}", 2),
        4, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_that_is_thrown_at_a_floor_does_not_tangle),
        cmocka_unit_test(fine_cloth_may_crash_in_its_first_step),
        cmocka_unit_test(the_rate_follows_layers_that_meet_with_no_collider),
        cmocka_unit_test(a_blow_does_not_stretch_resting_cloth),
        cmocka_unit_test(nor_does_a_blow_by_the_hosts_collider),
        cmocka_unit_test(nor_does_a_sim_that_carries_it_into_a_collider),
        cmocka_unit_test(cloth_that_is_beaten_to_and_fro_does_not_tangle),
        cmocka_unit_test(fast_cloth_takes_more_substeps_unless_its_rate_is_given),
        cmocka_unit_test(what_strikes_no_blow_takes_no_more_substeps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
