// Nothing passes through: not what is thin, nor a slot, nor a floor under a press, nor what is
// fast.
#include "assets.h"

#include <math.h>
#include <stdio.h>

static void add_box(FILE *file, const double low[3], const double high[3], bool is_inside_out) {
    static const int faces[6][4] = {{8, 6, 5, 7}, {4, 3, 1, 2}, {8, 7, 3, 4},
                                    {6, 2, 1, 5}, {7, 5, 1, 3}, {8, 4, 2, 6}};
    for (int i = 0; i < 8; i++)
        fprintf(file, "v %g %g %g\n", (i & 1 ? high : low)[0], (i & 2 ? high : low)[1],
                (i & 4 ? high : low)[2]);
    for (int i = 0; i < 6; i++)
        fprintf(file, "f -%d -%d -%d -%d\n", faces[i][0], faces[i][is_inside_out ? 3 : 1],
                faces[i][2], faces[i][is_inside_out ? 1 : 3]);
}

// A top of this thickness at y = 1, on a thick leg.
static void write_table(double thickness, bool is_inside_out) {
    FILE *file = fopen(scratch_path(assets_folder(), "table.obj"), "w");
    require(file);
    add_box(file, (double[]){-1, 1 - thickness, -1}, (double[]){1, 1, 1}, is_inside_out);
    add_box(file, (double[]){-0.3, 0, -0.3}, (double[]){0.3, 1 - thickness, 0.3}, is_inside_out);
    fclose(file);
}

static void require_heights(const running *run, double least, double most, const char *what) {
    for (int row = 0; row < run_count(run); row++)
        check_range(run_floats(run, "P.y")[row], least, most, what, __FILE__, __LINE__);
}

// The cells are 12.5 cm wide.
TEST(a_baked_field_keeps_the_parts_that_are_thinner_than_its_cells) {
    const double thicknesses[] = {0.001, 0.05, 0.13, 0.2};
    for (int i = 0; i < 2 * COUNT_OF(thicknesses); i++) {
        running run;
        write_table(thicknesses[i / 2], i % 2);
        open_collision(&run,
                       "box: {count: 100, size: [1.4, 0.5, 1.4], position: [0, 1.5, 0], "
                       "velocity: [0, '-0.3 * float(id)', 0]}",
                       "collide_field: {file: table.obj, resolution: 16, bounce: 0, friction: 1}",
                       FALLING);
        run_steps(&run, 40);
        require_heights(&run, 0.985, 1.015, "on the table");
        run_close(&run);
    }
}

TEST(such_a_field_still_pushes_out_what_is_born_in_it) {
    for (int i = 0; i < 2; i++) {
        running run;
        write_table(0.001, i);
        open_collision(&run, "point: {count: 1, position: [0.25, 0.5, 0], velocity: [0.1, 0, 0]}",
                       "collide_field: {file: table.obj, resolution: 16}", "");
        run_steps(&run, 60);
        assert_between(*run_floats(&run, "P.x"), 0.39, 1);
        run_close(&run);
    }
}

TEST(a_field_that_is_all_thin_stops_points_from_both_sides) {
    running run;
    open_collision(
        &run, "point: {count: 2, position: [0, id - 0.5, 0], velocity: [0, 5.0 - 10.0 * id, 0]}",
        "collide_field: {file: open.obj, bounce: 1}", "");
    run_steps(&run, 12);
    assert_near(run_floats(&run, "P.y")[0], -0.5, 1e-3);
    assert_near(run_floats(&run, "P.y")[1], 0.5, 1e-3);
    run_close(&run);
}

// Balls of 10 cm are dropped or shot into a slot of 9 cm, and come to rest on its edges.
TEST(a_ball_does_not_pass_a_narrower_slot) {
    scratch_write(assets_folder(), "slot.obj",
                  "v -5 0 -5\nv -0.045 0 -5\nv -0.045 0 5\nv -5 0 5\nf 1 2 3 4\n"
                  "v 5 0 -5\nv 0.045 0 -5\nv 0.045 0 5\nv 5 0 5\nf 5 6 7 8\n");
#define BALL "point_radius: 0.05, bounce: 0, friction: 1}"
    const char *const slots[] = {
        "collide_mesh: {file: slot.obj, " BALL,
        "collide_field: {file: slot.obj, resolution: 8, " BALL,
        "collide_box: {size: [9, 0.002, 9], position: [4.545, 0, 0], " BALL
        ", collide_box: {name: b, size: [9, 0.002, 9], position: [-4.545, 0, 0], " BALL,
        "collide_field: {distance: 'length(vec2(max(0.045 - abs(P.x), 0.0), P.y))', " BALL};
    for (int i = 0; i < COUNT_OF(slots); i++) {
        running run;
        open_collision(&run,
                       "box: {count: 100, size: [0.02, 0.5, 1], position: [0, 0.5, 0], "
                       "velocity: [0, '-0.5 * float(id)', 0]}",
                       slots[i], FALLING);
        for (int step = 0; step < 60; step++) {
            run_steps(&run, 1);
            require_heights(&run, 0.01, 1, slots[i]);
        }
        run_close(&run);
    }
}

TEST(a_ball_passes_a_wider_slot_untouched) {
    running run;
    scratch_write(assets_folder(), "gap.obj",
                  "v -5 0 -5\nv -0.051 0 -5\nv -0.051 0 5\nf 1 2 3\n"
                  "v 5 0 -5\nv 0.051 0 -5\nv 0.051 0 5\nf 4 5 6\n");
    open_collision(&run, "point: {count: 1, position: [0, 1, 0], velocity: [0, -7, 0]}",
                   "collide_mesh: {file: gap.obj, point_radius: 0.05}", "");
    run_steps(&run, 30);
    assert_near(*run_floats(&run, "P.y"), -2.5, 1e-5);
    run_close(&run);
}

#define PRESSING "position: {keys: [[0, [0, 1.5, 0]], [0.25, [0, 0.3, 0]], [0.5, [0.2, 1.5, 0]]]}}"

TEST(a_floor_holds_under_whatever_crushes_its_points) {
    const char *const floors[] = {
        "collide_mesh: {file: open.obj, scale: 100}", "collide_plane",
        "collide_box: {size: [200, 0.002, 200], position: [0, -0.001, 0]}",
        "collide_mesh: {file: open.obj, scale: 100, position: [0, 0.1 * time, 0]}"};
    const char *const presses[] = {
        "collide_box: {name: press, " PRESSING,
        "collide_box: {name: press, rotation: [3, 0, 2], " PRESSING,
        "collide_sphere: {name: press, " PRESSING,
        "collide_mesh: {name: press, file: cube.obj, scale: 0.5, " PRESSING,
        "collide_sphere: {name: press, radius: 0.01 + 3 * time, position: [0, 0.4, 0]}"};
    for (int i = 0; i < COUNT_OF(floors); i++) {
        for (int k = 0; k < COUNT_OF(presses); k++) {
            running run;
            const char *update = (i + k) % 2 ? scene_text("%s, %s", floors[i], presses[k])
                                             : scene_text("%s, %s", presses[k], floors[i]);
            open_collision(&run, "box: {count: 60, size: [0.8, 0.1, 0.8], position: [0, 0.1, 0]}",
                           update, FALLING);
            for (int step = 1; step <= 30; step++) {
                run_steps(&run, 1);
                require_heights(&run, (i == 3 ? 0.1 * step / 60 : 0) - 2e-4, INFINITY, update);
            }
            run_close(&run);
        }
    }
}

// A wall starts at x = 0, and the point is at x = 7.
static double speed_after(const char *keys, int steps) {
    running run;
    open_collision(&run, "point: {count: 1, position: [7, 0, 0]}",
                   scene_text("collide_box: {size: [0.01, 1, 1], bounce: 0, %s}", keys), "");
    run_steps(&run, steps);
    double speed = *run_floats(&run, "vel.x");
    run_close(&run);
    return speed;
}

TEST(keys_and_expressions_sweep_at_any_speed_unless_they_jump) {
    assert_near(speed_after("position: [300 * time, 0, 0]", 3), 300, 0.1);
    assert_near(speed_after("position: [5000 * time, 0, 0]", 1), 5000, 1);
    assert_near(speed_after("position: {keys: [[0.02, [0, 0, 0]], [0.025, [10, 0, 0]]]}", 3), 600,
                1);

    assert_near(speed_after("position: {keys: [[0.02, [0, 0, 0]], [0.02, [10, 0, 0]]]}", 3), 0, 0);
    assert_near(speed_after("position: ['time > 0.02 ? 10.0 : time', 0, 0]", 3), 0, 0);
    assert_near(speed_after("position: [300 * time, 0, 0], max_speed: 250", 3), 0, 0);
}

TEST(a_parameter_that_keeps_moving_fast_is_no_teleport) {
    running run;
    open_collision(&run, "point: {count: 1, position: [7, 0, 0]}",
                   "collide_box: {size: [0.01, 1, 1], bounce: 0}", "substeps: 2\n");
    for (int step = 0; step < 3; step++) {
        require(mote_sim_set(run.sim, "s.collide_box.position", (float[]){5.0f * (float)step, 0, 0},
                             3, NULL));
        run_steps(&run, 1);
    }
    assert_near(*run_floats(&run, "vel.x"), 300, 0.1);
    run_close(&run);
}

// Each step takes the point past both.
TEST(a_wall_shields_a_kill_volume_that_is_listed_before_it) {
    running run;
    open_collision(&run, "point: {count: 1, velocity: [100, 0, 0]}",
                   "collide_sphere: {radius: 0.2, position: [1.3, 0, 0], response: kill}, "
                   "collide_box: {size: [0.01, 1, 1], position: [1, 0, 0]}",
                   "");
    run_steps(&run, 1);
    assert_int_equal(run_count(&run), 1);
    assert_near(*run_floats(&run, "vel.x"), -50, 1e-3);
    run_close(&run);
}

TEST(a_formula_keeps_a_sheet_that_is_a_fifth_of_its_thickness) {
    static const char *const sheets[] = {"abs(P.y) - 0.001",
                                         "abs(length(P - vec3(0, 1, 0)) - 1.0) - 0.001"};
    for (int i = 0; i < COUNT_OF(sheets); i++) {
        running run;
        open_collision(&run,
                       "sphere: {count: 100, radius: 0.5, position: [0, 1, 0], spread: 180, "
                       "speed: '0.002 * float(id * id)'}",
                       scene_text("collide_field: {distance: '%s'}", sheets[i]), FALLING);
        run_steps(&run, 60);
        require_heights(&run, 0, 30, sheets[i]);
        run_close(&run);
    }
}

// The cube is turned, so that no face lies on round numbers.
TEST(what_is_born_on_a_mesh_stays_outside_it) {
    static const char *const launches[] = {"normal_speed: 2", "normal_speed: 0",
                                           "normal_speed: -1"};
    FILE *file = fopen(scratch_path(assets_folder(), "block.obj"), "w");
    require(file);
    add_box(file, (double[]){-1, -1, -1}, (double[]){1, 1, 1}, false);
    fclose(file);

    for (int i = 0; i < COUNT_OF(launches); i++) {
        running run;
        open_collision(&run,
                       scene_text("mesh: {file: block.obj, rotation: [20, 30, 40], count: 500, %s}",
                                  launches[i]),
                       "collide_mesh: {file: block.obj, rotation: [20, 30, 40]}", FALLING);
        run_steps(&run, 40);
        const mote_points *points = mote_sim_points(run.sim, NULL);
        for (int row = 0; row < points->count; row++)
            assert_between(
                mote_vec3_length((mote_vec3){points->x[row], points->y[row], points->z[row]}), 1,
                99);
        run_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_baked_field_keeps_the_parts_that_are_thinner_than_its_cells),
        cmocka_unit_test(such_a_field_still_pushes_out_what_is_born_in_it),
        cmocka_unit_test(a_field_that_is_all_thin_stops_points_from_both_sides),
        cmocka_unit_test(a_ball_does_not_pass_a_narrower_slot),
        cmocka_unit_test(a_ball_passes_a_wider_slot_untouched),
        cmocka_unit_test(a_floor_holds_under_whatever_crushes_its_points),
        cmocka_unit_test(keys_and_expressions_sweep_at_any_speed_unless_they_jump),
        cmocka_unit_test(a_parameter_that_keeps_moving_fast_is_no_teleport),
        cmocka_unit_test(a_wall_shields_a_kill_volume_that_is_listed_before_it),
        cmocka_unit_test(a_formula_keeps_a_sheet_that_is_a_fifth_of_its_thickness),
        cmocka_unit_test(what_is_born_on_a_mesh_stays_outside_it),
    };
    return run_compiled_and_listed(tests);
}
