// Colliders that move and turn, by keys, expressions and the host.
#include "assets.h"

#include "mote/snapshot.h"

#include <math.h>

#define AT_ONE_METRE "point: {count: 1, position: [1, 0, 0]}"
#define TABLE "collide_box: {size: [4, 1, 4], position: [0, -0.5, 0], "

static void set(const running *run, const char *name, float x, float y, float z) {
    mote_error error;
    require_ok(mote_sim_set(run->sim, name, (float[]){x, y, z}, 3, &error), error);
}

// A quarter turn about y takes x to -z.
TEST(a_turntable_carries_what_grips_or_sticks) {
    const char *const tables[] = {
        TABLE "friction: 1, rotation: [0, 90 * time, 0]}",
        TABLE "response: stick, rotation: {keys: [[0, [0, 0, 0]], [2, [0, 180, 0]]]}}",
        "collide_mesh: {file: slab.obj, response: stick, rotation: [0, 90 * time, 0]}"};
    for (int i = 0; i < COUNT_OF(tables); i++) {
        running run;
        open_collision(&run,
                       "point: {count: 1, position: [1, 0.001, 0], velocity: [0, 0, -1.5708]}",
                       tables[i], FALLING "substeps: 4\n");
        run_steps(&run, 60);
        assert_near(*run_floats(&run, "P.x"), 0, 0.01);
        assert_near(*run_floats(&run, "P.z"), -1, 0.01);
        assert_near(*run_floats(&run, "vel.x"), -PI / 2, 0.02);
        run_close(&run);
    }
}

// At 1 m from the axis it moves at pi / 2 m/s, and an elastic blow doubles that.
TEST(a_turning_plane_strikes_a_point) {
    running run;
    open_collision(&run, "point: {count: 1, position: [0, 1, 0]}",
                   "collide_plane: {bounce: 1, normal: ['-sin(radians(90.0 * time))', "
                   "'cos(radians(90.0 * time))', 0]}",
                   "");
    run_steps(&run, 63);
    assert_near(*run_floats(&run, "vel.x"), -PI, 0.02);
    run_close(&run);
}

// The wall goes at 30 m/s from x = 0, so it meets the point at 0.04 s.
TEST(the_host_moves_a_collider_evenly_through_the_substeps) {
    for (int i = 0; i < 4; i++) {
        running run;
        open_collision(&run, "point: {count: 1, position: [1.205, 0, 0]}",
                       i % 2 ? "collide_box: {size: [0.01, 1, 1], position: [hand.x, 0, 0]}"
                             : "collide_box: {size: [0.01, 1, 1]}",
                       scene_text("substeps: %d\n%s", i < 2 ? 1 : 7,
                                  i % 2 ? "parameters: {hand: [0, 0, 0]}\n" : ""));
        for (int step = 0; step <= 5; step++) {
            set(&run, i % 2 ? "hand" : "s.collide_box.position", 0.5f * (float)step, 0, 0);
            run_steps(&run, 1);
        }
        assert_near(*run_floats(&run, "vel.x"), 45, 1e-2);
        assert_near(*run_floats(&run, "P.x"), 1.205 + 45 * (5 / 60.0 - 0.04), 1e-3);
        run_close(&run);
    }
}

// The wall goes at 3 m/s, and an elastic blow doubles that. Each point is met in another step.
TEST(a_collider_that_the_host_sets_strikes_alike_at_any_frame_rate) {
    static const char *const walls[] = {
        "collide_box: {size: [0.01, 1, 1], position: [hand.x, 0, 0], bounce: 1}",
        "collide_field: {distance: 'P.x - hand.x', bounce: 1}"};
    static const double frames[][2] = {
        {1 / 30.0, 1 / 30.0}, {1 / 144.0, 1 / 144.0}, {0.011, 0.027}};
    for (int i = 0; i < COUNT_OF(walls) * COUNT_OF(frames); i++) {
        running run;
        open_collision(&run, "point: {count: 8, P: 'vec3(0.22 + 0.051 * float(id), 0.0, 0.0)'}",
                       walls[i % 2], "parameters: {hand: [0, 0, 0]}\n");
        run_steps(&run, 1);
        double time = 0;
        for (int frame = 0; time < 0.3; frame++) {
            time += frames[i / 2][frame % 2];
            set(&run, "hand", (float)(3 * time), 0, 0);
            require(mote_sim_advance(run.sim, frames[i / 2][frame % 2], NULL));
        }
        for (int row = 0; row < 8; row++)
            assert_near(run_floats(&run, "vel.x")[row], 6, 0.01);

        float hand[3];
        require(mote_sim_get(run.sim, "hand", hand, 3, NULL));
        assert_near(hand[0], (float)(3 * time), 0);
        run_close(&run);
    }
}

// Each frame ends just after a step, which would leave a small part of a jump for the next to
// sweep.
TEST(a_jump_amid_motion_flings_nothing_and_a_snapshot_keeps_the_motion) {
    running run;
    open_collision(&run, AT_ONE_METRE, "collide_box: {size: [0.01, 1, 1]}", "");
    require(mote_sim_advance(run.sim, 1.2 / 60, NULL));
    const float places[] = {-0.1f, -0.2f, 20, 20.1f, 0.8f, 0.85f, 0.9f, 0.95f};
    for (int i = 0; i < COUNT_OF(places); i++) {
        set(&run, "s.collide_box.position", places[i], 0, 0);
        require(mote_sim_advance(run.sim, 1 / 60.0, NULL));
    }
    assert_near(*run_floats(&run, "vel.x"), 0, 0);

    static char saved[1 << 14];
    size_t size = mote_sim_save(run.sim, saved, sizeof saved, NULL);
    for (int i = 0; i < 2; i++) {
        set(&run, "s.collide_box.position", 1.05f, 0, 0);
        require(mote_sim_advance(run.sim, 2 / 60.0, NULL));
        assert_near(*run_floats(&run, "vel.x"), 1.5 * 3, 0.01);
        require(mote_sim_restore(run.sim, saved, size, NULL));
    }
    run_close(&run);
}

TEST(placing_a_collider_or_making_it_jump_flings_nothing) {
    running run;
    open_collision(&run, AT_ONE_METRE, "collide_box: {size: [0.01, 1, 1]}", "");
    set(&run, "s.collide_box.position", 2, 0, 0);
    run_steps(&run, 1);
    set(&run, "s.collide_box.position", -20, 0, 0);
    run_steps(&run, 2);
    assert_near(*run_floats(&run, "P.x"), 1, 0);
    assert_near(*run_floats(&run, "vel.x"), 0, 0);
    run_close(&run);
}

TEST(the_hosts_angles_may_wrap) {
    running run;
    open_collision(&run, AT_ONE_METRE, TABLE "response: stick}", FALLING "substeps: 3\n");
    for (int step = 0; step < 5; step++) {
        set(&run, "s.collide_box.rotation", 0, (float)((357 + step) % 360), 0);
        run_steps(&run, 1);
        assert_near(length_of(&run, "vel", 0), step ? PI / 3 : 0, 1e-3);
    }
    run_close(&run);
}

TEST(a_shaken_container_keeps_its_points) {
    running run;
    open_collision(&run, "sphere: {count: 300, radius: 0.5}",
                   "collide_mesh: {file: cube.obj, position: [2 * sin(9 * time), 0, 0], "
                   "rotation: [0, 0, 360 * time], friction: 0.2}",
                   FALLING);
    run_steps(&run, 120);
    for (int row = 0; row < 300; row++) {
        assert_near(run_floats(&run, "P.x")[row], 2 * sin(18), 1);
        assert_near(run_floats(&run, "P.y")[row], 0, 1);
        assert_near(run_floats(&run, "P.z")[row], 0, 1);
    }
    run_close(&run);
}

// The spin wedges them in its far corner, where an error in carrying them would add up.
TEST(a_spinning_mesh_keeps_the_points_that_are_wedged_in_it) {
    running run;
    open_collision(&run, "sphere: {count: 64, radius: 0.2, speed: 20, spread: 180}",
                   "collide_mesh: {file: spike.obj, rotation: [33, 200 * time, 71], bounce: 0}",
                   FALLING);
    run_steps(&run, 1500);
    for (int row = 0; row < 64; row++)
        assert_between(length_of(&run, "P", row), 0, 4);
    run_close(&run);
}

// 1 cm by 0.5 m, about y. In the step it sweeps the whole disc, and flings each point at least as
// fast as it moves there.
TEST(a_fast_blade_strikes_all_that_it_sweeps) {
    const char *const blades[] = {
        "collide_box: {size: [0.01, 0.5, 0.5], rotation: [0, 21600 * time, 0]}",
        "collide_box: {size: [0.01, 0.5, 0.5], rotation: [0, 'mod(-12000.0 * time, 360.0)', 0]}",
        "collide_mesh: {file: wall.obj, rotation: {keys: [[0, [0, 0, 0]], [1, [0, 50000, 0]]]}}",
        ("collide_field: {distance: 'max(abs(P.x) - 0.005, abs(P.z) - 0.25)', rotation: [0, 11000 "
         "* "
         "time, 0]}")};
    const double degrees_a_second[] = {21600, 12000, 50000, 11000};
    for (int i = 0; i < COUNT_OF(blades); i++) {
        running run;
        open_collision(&run,
                       "point: {count: 30, position: ['0.15 * sin(0.1 * id + 0.1)', 0, '0.15 * "
                       "cos(0.1 * id + 0.1)']}",
                       blades[i], "");
        run_steps(&run, 1);
        double speed = 0.15 * degrees_a_second[i] * PI / 180;
        for (int row = 0; row < 30; row++)
            assert_between(length_of(&run, "vel", row), speed, 2.2 * speed);
        run_close(&run);
    }
}

// The blade turns from z toward x, by 150 degrees, and the point is 100 degrees on.
TEST(a_blade_that_the_host_spins_carries_what_sticks_to_it) {
    running run;
    open_collision(&run, "point: {count: 1, position: [0.19696, 0, -0.03473]}",
                   "collide_box: {size: [0.0001, 0.5, 0.5], response: stick}", "");
    run_steps(&run, 1);
    set(&run, "s.collide_box.rotation", 0, 150, 0);
    run_steps(&run, 1);
    assert_near(*run_floats(&run, "P.x"), 0.2 * sin(150 * PI / 180), 0.01);
    assert_near(*run_floats(&run, "P.z"), 0.2 * cos(150 * PI / 180), 0.01);
    assert_near(length_of(&run, "vel", 0), 0.2 * 50 * PI, 1.2);
    run_close(&run);
}

// A chord from where the ball would have carried the point passes through the ball.
TEST(a_fast_spin_or_an_angle_that_wraps_leaves_alone_what_it_does_not_touch) {
    const char *const colliders[] = {
        "collide_sphere: {radius: 0.9, rotation: [0, 10000 * time, 0]}",
        "collide_box: {size: [0.1, 1, 3], rotation: [0, 'mod(355.0 + 60.0 * time, 360.0)', 0]}"};
    for (int i = 0; i < COUNT_OF(colliders); i++) {
        running run;
        open_collision(&run, AT_ONE_METRE, colliders[i], "");
        run_steps(&run, 10);
        assert_near(*run_floats(&run, "P.x"), 1, 0);
        run_close(&run);
    }
}

TEST(a_fast_drum_keeps_its_points) {
    running run;
    open_collision(&run, "sphere: {count: 64, radius: 0.9, speed: 3, spread: 180}",
                   "collide_mesh: {file: cube.obj, rotation: [0, 0, 9000 * time], bounce: 0.1}",
                   FALLING);
    run_steps(&run, 12);
    for (int row = 0; row < 64; row++) {
        assert_near(run_floats(&run, "P.x")[row], 0, 1);
        assert_near(run_floats(&run, "P.y")[row], 0, 1);
    }
    run_close(&run);
}

// Each surface goes outward at 3 m/s from x = 0.5, and an elastic blow doubles that.
TEST(a_growing_collider_strikes_and_carries) {
    const char *const shapes[] = {
        "collide_sphere: {radius: 0.5 + 3 * time",
        "collide_box: {size: [1, 1, 1 + 6 * time], rotation: [0, 90, 0]",
        "collide_capsule: {height: 6 * time, rotation: [0, 0, 90]",
        "collide_mesh: {file: cube.obj, scale: {keys: [[0, 0.5], [1, 3.5]]}",
        "collide_field: {distance: 'length(P) - 1.0', scale: 0.5 + 3 * time"};
    for (int i = 0; i < 2 * COUNT_OF(shapes); i++) {
        running run;
        open_collision(
            &run, "point: {count: 1, position: [1.02, 0, 0]}",
            scene_text("%s, %s}", shapes[i / 2], i % 2 ? "response: stick" : "bounce: 1"), "");
        run_steps(&run, 30);
        assert_near(*run_floats(&run, "vel.x"), i % 2 ? 3 : 6, 0.02);
        assert_near(*run_floats(&run, "P.x"), i % 2 ? 2 : 2.98, 0.02);
        run_close(&run);
    }
}

TEST(a_mesh_that_the_host_shrinks_keeps_its_points) {
    running run;
    open_collision(&run, "sphere: {count: 64, radius: 0.9}",
                   "collide_mesh: {file: cube.obj, bounce: 0}", "substeps: 2\n");
    for (int step = 0; step <= 8; step++) {
        require(mote_sim_set(run.sim, "s.collide_mesh.scale", &(float){1 - 0.1f * (float)step}, 1,
                             NULL));
        run_steps(&run, 1);
    }
    for (int row = 0; row < 64; row++)
        assert_between(length_of(&run, "P", row), 0, 0.2 * sqrt(3));
    run_close(&run);
}

TEST(a_kernel_can_let_a_stuck_point_go) {
    running run;
    open_collision(&run, "point: {count: 1, position: [0, -1, 0], velocity: [0, 20, 0]}",
                   "collide_plane: {normal: [0, -1, 0], response: stick}, kernel: {code: 'void "
                   "main() { if (time > 0.99) { stuck = 0; P.y -= 1e-4; } }'}",
                   FALLING VERLET);
    run_steps(&run, 59);
    assert_near(*run_floats(&run, "P.y"), 0, 1e-6);
    run_steps(&run, 31);
    assert_near(*run_floats(&run, "vel.y"), -9.81 / 2, 1e-3);
    run_close(&run);
}

TEST(a_collider_that_jumps_takes_its_stuck_points_along) {
    running run;
    open_collision(&run, AT_ONE_METRE, TABLE "response: stick}", FALLING "substeps: 3\n");
    run_steps(&run, 2);
    set(&run, "s.collide_box.position", 50, -0.5f, 0);
    set(&run, "s.collide_box.rotation", 0, 90, 0);
    run_steps(&run, 1);

    assert_near(*run_floats(&run, "P.x"), 50, 1e-4);
    assert_near(*run_floats(&run, "P.z"), -1, 1e-4);
    assert_near(length_of(&run, "vel", 0), 0, 0);
    run_close(&run);
}

// Each surface goes up at 3 m/s from y = 0.5, and an elastic blow doubles that. One distance is an
// underestimate.
TEST(a_formula_that_changes_strikes_and_carries) {
    const char *const shapes[] = {
        "collide_height: {height: '0.5 + 3.0 * time'",
        "collide_height: {height: '0.5 + time', position: [0, 2 * time, 0]",
        "collide_field: {distance: 'length(P) - 0.5 - 3.0 * time'",
        "collide_field: {distance: '0.8 * P.x - 0.2 - 1.2 * time', scale: 2, rotation: [0, 0, 90]",
        "collide_field: {distance: '0.5 + 3.0 * time - P.y', container: true"};
    for (int i = 0; i < 2 * COUNT_OF(shapes); i++) {
        running run;
        open_collision(
            &run, "point: {count: 1, position: [0, 1.02, 0]}",
            scene_text("%s, %s}", shapes[i / 2], i % 2 ? "response: stick" : "bounce: 1"), "");
        run_steps(&run, 30);
        assert_near(*run_floats(&run, "vel.y"), i % 2 ? 3 : 6, 0.02);
        assert_near(*run_floats(&run, "P.y"), i % 2 ? 2 : 2.98, 0.04);
        run_close(&run);
    }
}

// As above, but the host raises a parameter, or the sim, before each step.
TEST(a_formula_that_the_host_changes_strikes_and_carries) {
    const char *const shapes[] = {
        "collide_height: {height: '0.5 + hand.y'",
        "collide_field: {distance: 'length(P) - 0.5 - hand.y'",
        "collide_field: {distance: '(worldToSim * vec4(P, 1.0)).y - 0.5'"};
    for (int i = 0; i < 4 * COUNT_OF(shapes); i++) {
        running run;
        open_collision(
            &run, "point: {count: 1, position: [0, 1.02, 0]}",
            scene_text("%s, %s}", shapes[i / 4], i % 2 ? "response: stick" : "bounce: 1"),
            i & 2 ? "substeps: 3\nparameters: {hand: [0, 0, 0]}\n"
                  : "parameters: {hand: [0, 0, 0]}\n");
        run_steps(&run, 1);
        for (int step = 1; step <= 30; step++) {
            mote_vec3 hand = {0, 0.05f * (float)step, 0};
            set(&run, "hand", hand.x, hand.y, hand.z);
            require(mote_sim_move(run.sim, hand, mote_quat_identity(), NULL));
            run_steps(&run, 1);
        }
        assert_near(*run_floats(&run, "vel.y"), i % 2 ? 3 : 6, 0.02);
        assert_near(*run_floats(&run, "P.y"), i % 2 ? 2 : 2.98, 0.04);
        run_close(&run);
    }
}

TEST(a_formula_that_jumps_flings_nothing) {
    running run;
    open_collision(&run, "point: {count: 1, position: [0, 1, 0]}",
                   "collide_height: {height: 'time > 0.04 ? 9.0 : 0.0'}", "");
    run_steps(&run, 5);
    assert_near(*run_floats(&run, "P.y"), 9, 1e-3);
    assert_near(*run_floats(&run, "vel.y"), 0, 1e-3);
    run_close(&run);
}

// The same box, whose rotation is a constant and then an expression. The second has the general
// code from the start.
TEST(a_still_collider_has_less_code_and_spins_alike_for_the_host) {
    running runs[2];
    int instructions[2];
    for (int i = 0; i < 2; i++) {
        open_collision(&runs[i], "sphere: {rate: 3000, radius: 0.2}",
                       i ? "collide_box: {size: [0.01, 0.5, 0.5], rotation: angles}"
                         : "collide_box: {size: [0.01, 0.5, 0.5]}",
                       i ? "parameters: {angles: [0, 0, 0]}\n" : "");
        instructions[i] = mote_effect_system(runs[i].effect, 0)->instructions;
        run_steps(&runs[i], 1);
        set(&runs[i], i ? "angles" : "s.collide_box.rotation", 0, 120, 0);
        run_steps(&runs[i], 1);
    }

    assert_between(instructions[0], 1, 0.9 * instructions[1]);
    int struck = 0;
    for (int row = 0; row < run_count(&runs[0]); row++) {
        struck += length_of(&runs[0], "vel", row) > 1;
        assert_near(run_floats(&runs[0], "vel.x")[row], run_floats(&runs[1], "vel.x")[row], 1e-3);
    }
    assert_between(struck, 25, 100);
    run_close(&runs[0]);
    run_close(&runs[1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_turntable_carries_what_grips_or_sticks),
        cmocka_unit_test(a_turning_plane_strikes_a_point),
        cmocka_unit_test(the_host_moves_a_collider_evenly_through_the_substeps),
        cmocka_unit_test(a_collider_that_the_host_sets_strikes_alike_at_any_frame_rate),
        cmocka_unit_test(a_jump_amid_motion_flings_nothing_and_a_snapshot_keeps_the_motion),
        cmocka_unit_test(placing_a_collider_or_making_it_jump_flings_nothing),
        cmocka_unit_test(the_hosts_angles_may_wrap),
        cmocka_unit_test(a_shaken_container_keeps_its_points),
        cmocka_unit_test(a_spinning_mesh_keeps_the_points_that_are_wedged_in_it),
        cmocka_unit_test(a_fast_blade_strikes_all_that_it_sweeps),
        cmocka_unit_test(a_blade_that_the_host_spins_carries_what_sticks_to_it),
        cmocka_unit_test(a_fast_spin_or_an_angle_that_wraps_leaves_alone_what_it_does_not_touch),
        cmocka_unit_test(a_fast_drum_keeps_its_points),
        cmocka_unit_test(a_growing_collider_strikes_and_carries),
        cmocka_unit_test(a_mesh_that_the_host_shrinks_keeps_its_points),
        cmocka_unit_test(a_kernel_can_let_a_stuck_point_go),
        cmocka_unit_test(a_collider_that_jumps_takes_its_stuck_points_along),
        cmocka_unit_test(a_formula_that_changes_strikes_and_carries),
        cmocka_unit_test(a_formula_that_the_host_changes_strikes_and_carries),
        cmocka_unit_test(a_formula_that_jumps_flings_nothing),
        cmocka_unit_test(a_still_collider_has_less_code_and_spins_alike_for_the_host),
    };
    return run_compiled_and_listed(tests);
}
