// Rope and cloth in scenes.
#include "busy_scenes.h"
#include "support/catenary.h"
#include "support/cloth.h"
#include "support/scenes.h"
#include "support/scratch.h"

#include <math.h>
#include <stdio.h>

typedef struct point {
    double x, y, z;
} point;

static point point_at(const running *run, uint32_t id) {
    const mote_points *points = mote_sim_points(run->sim, NULL);
    for (int row = 0; row < points->count; row++)
        if (points->id[row] == id)
            return (point){points->x[row], points->y[row], points->z[row]};
    fail_test(__FILE__, __LINE__, "point %u is gone", (unsigned)id);
}

static double apart(const running *run, uint32_t first, uint32_t second) {
    point a = point_at(run, first);
    point b = point_at(run, second);
    return hypot(hypot(a.x - b.x, a.y - b.y), a.z - b.z);
}

// A straight rope of 2 m has its ends brought to 1.2 m apart. Returns its greatest distance from
// the catenary, as a share of the sag.
static double catenary_error(int substeps, const char *integrator, double origin) {
    running run;
    run_open(&run,
             scene_text(
                 ONE_SYSTEM
                 "    substeps: %d\n"
                 "    integrator: %s\n"
                 "    emit: [rope: {count: 101, from: [-1, %g, 0], to: [1, %g, 0]}]\n"
                 "    forces: [gravity, drag: {rate: 5}]\n"
                 "    update:\n"
                 "      - constraints:\n"
                 "          pin: \"uv.x == 0.0 || uv.x == 1.0\"\n"
                 "          anchor: \"vec3((2.0 * uv.x - 1.0) * max(1.0 - time, 0.6), %g, 0.0)\"\n",
                 substeps, integrator, origin, origin, origin),
             NULL);
    run_steps(&run, 240);

    double a = catenary_scale(2, 1.2);
    double top = a * cosh(0.6 / a);
    double worst = 0;
    for (uint32_t id = 0; id <= 100; id++) {
        double along = id / 50.0 - 1;
        point found = point_at(&run, id);
        double miss =
            hypot(found.x - a * asinh(along / a), found.y - origin - hypot(a, along) + top);
        require(isfinite(miss));
        worst = fmax(worst, miss / (top - a));
    }

    run_close(&run);
    print_message("%d substeps, %s, at %g m: %.2f%%\n", substeps, integrator, origin, 100 * worst);
    return worst;
}

TEST(slow_a_hanging_rope_is_a_catenary_at_any_substep_count) {
    static const int substeps[] = {1, 2, 7, 49, 200};
    for (int i = 0; i < COUNT_OF(substeps); i++)
        assert_between(catenary_error(substeps[i], "semi_implicit", 0), 0, 0.02);

    assert_between(catenary_error(1, "verlet", 0), 0, 0.02);
    assert_between(catenary_error(1, "rk4", 0), 0, 0.02);
    assert_between(catenary_error(1, "semi_implicit", 1000), 0, 0.02);
}

TEST(links_follow_their_points_and_break_where_one_dies) {
    running run;
    run_open(&run, fraying, NULL);
    run_steps(&run, 25);
    require(mote_sim_points(run.sim, NULL)->id[0] != 0);
    for (uint32_t id = 30; id < 50; id++)
        assert_near(apart(&run, id, id + 1), 0.1, 1e-3);

    run_steps(&run, 200);
    for (uint32_t id = 30; id < 50; id++)
        if (id != 39 && id != 40)
            assert_near(apart(&run, id, id + 1), 0.1, 1e-3);
    assert_near(point_at(&run, 39).y, -0.9, 0.01);
    assert_between(point_at(&run, 41).y, -13, -8);
    run_close(&run);
}

TEST(cloth_falls_at_its_terminal_speed_and_goes_with_the_wind) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [cloth: {columns: 4, rows: 3, down: [0, 0, 1]}]\n"
                        "    forces: [gravity: {acceleration: [0, -8, 0]}]\n"
                        "    update: [constraints: {drag: 2, wind: [0, 0.5, 0]}]\n",
             NULL);
    run_steps(&run, 120);
    for (int i = 0; i < 12; i++)
        assert_near(run_floats(&run, "vel.y")[i], 0.5 - sqrt(8 / 2.0), 0.01);
    run_close(&run);
}

TEST(a_rope_comes_to_rest_on_a_collider) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [rope: {count: 40, from: [0, 0.5, 0], to: [2, 0.5, 0]}]\n"
                        "    forces: [gravity, drag: {rate: 2}]\n"
                        "    update:\n"
                        "      - constraints: {pin: \"id == 0u\"}\n"
                        "      - collide_plane: {bounce: 0, friction: 0.5}\n",
             NULL);
    run_steps(&run, 400);
    point before = point_at(&run, 5);
    run_steps(&run, 1);

    assert_near(point_at(&run, 5).y, before.y, 1e-4);
    assert_near(point_at(&run, 39).y, 0, 1e-3);
    for (uint32_t id = 0; id < 39; id++)
        assert_near(apart(&run, id, id + 1), 2.0 / 39, 0.02 * 2 / 39);
    run_close(&run);
}

// The most that any edge of a square sheet of 1.2 m is too long, as a share of its length.
static double worst_strain(const running *run, int side) {
    const mote_points *points = mote_sim_points(run->sim, NULL);
    double longest = 0;
    for (int i = 0; i < side * side; i++) {
        const int before[] = {i - (i % side > 0), i - side * (i >= side)};
        for (int k = 0; k < 2; k++)
            longest = fmax(longest, mote_vec3_distance(position_in_row(points, i),
                                                       position_in_row(points, before[k])));
    }
    return longest / (1.2 / (side - 1)) - 1;
}

TEST(slow_cloth_keeps_its_size_over_a_collider) {
    const struct {
        int side;
        const char *collider;
    } cases[] = {{24, "collide_box: {size: [0.6, 0.6, 0.6], friction: 0.8, bounce: 0}"},
                 {40, "collide_box: {size: [0.6, 0.6, 0.6], friction: 0.5}"},
                 {24, "collide_sphere: {radius: 0.1, position: [0, 0.2, 0], friction: 1}"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        running run;
        int side = cases[i].side;
        run_open(
            &run,
            scene_text(ONE_SYSTEM
                       "    emit: [cloth: {columns: %d, rows: %d, position: [-0.59, 0.4, -0.58], "
                       "across: [1.2, 0, 0], down: [0, 0, 1.2]}]\n"
                       "    forces: [gravity]\n    update: [constraints: {drag: 6}, %s]\n",
                       side, side, cases[i].collider),
            NULL);
        double worst = 0;
        for (int step = 0; step < 90; step++) {
            run_steps(&run, 1);
            worst = fmax(worst, worst_strain(&run, side));
        }
        print_message("strain: %.1f%% at worst, and %.1f%% at the end\n", 100 * worst,
                      100 * worst_strain(&run, side));
        assert_between(worst, 0, 0.15);
        assert_between(worst_strain(&run, side), 0, 0.06);
        assert_between(point_at(&run, side * (side + 1) / 2).y, 0.25, 0.35);
        assert_between(point_at(&run, 0).y, -1, 0.2);
        run_close(&run);
    }
}

TEST(the_default_rate_follows_masses_and_shapes_from_glsl) {
    for (int i = 0; i < COUNT_OF(unforeseen_links); i++) {
        running run;
        run_open(&run, unforeseen_links[i], NULL);
        check_hanging_length(&run, 30);
        run_close(&run);
    }
}

// Points that bear only their own weight keep their true inertia.
TEST(fine_cloth_slides_down_a_slope_as_fast_as_a_particle) {
    running run;
    run_open(&run,
             ONE_SYSTEM
             "    emit: [cloth: {columns: 8, rows: 8, across: [0.02, 0, 0], down: [0, 0, 0.02]}]\n"
             "    forces: [gravity: {acceleration: [5, -8, 0]}]\n"
             "    update: [constraints, collide_plane: {friction: 0.25}]\n",
             NULL);
    run_steps(&run, 60);
    assert_near(run_floats(&run, "vel.x")[27], 5 - 0.25 * 8, 0.01);
    run_close(&run);
}

static int crossings_after(const char *text, int steps, double *lowest) {
    running run;
    run_open(&run, text, NULL);
    run_steps(&run, steps);
    const mote_points *points = mote_sim_points(run.sim, NULL);
    *lowest = INFINITY;
    for (int i = 0; i < points->count; i++)
        *lowest = fmin(*lowest, points->y[i]);

    int crossings = count_crossings(points, SHEET_SIDE);
    run_close(&run);
    return crossings;
}

TEST(cloth_piles_up_without_passing_through_itself) {
    double lowest;
    assert_int_equal(crossings_after(scene_text(FALLING_CURTAIN, ""), 90, &lowest), 0);
    require(crossings_after(scene_text(FALLING_CURTAIN, "self_collision: false"), 90, &lowest) >
            50);
}

// A sheet that starts nearer than its thickness is held too.
TEST(one_cloth_catches_another) {
    static const double heights[] = {1, 0.03};
    for (int i = 0; i < COUNT_OF(heights); i++) {
        double lowest;
        assert_int_equal(crossings_after(scene_text(SHEET_OVER_HAMMOCK, heights[i]), 70, &lowest),
                         0);
        assert_between(lowest, -0.05, 0);
    }
}

TEST(cloth_catches_cloth_of_another_fineness_or_from_a_height) {
    const struct {
        int lower, upper; // points a side
        double width, height;
    } cases[] = {{6, 32, 1, 0.5}, {16, 4, 1, 0.5}, {16, 8, 0.08, 1.5}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        running run;
        int held = cases[i].lower * cases[i].lower;
        double width = cases[i].width;
        run_open(
            &run,
            scene_text(
                ONE_SYSTEM
                "    emit:\n"
                "      - cloth: {columns: %d, rows: %d, across: [%g, 0, 0], down: [0, 0, %g]}\n"
                "      - cloth: {name: b, columns: %d, rows: %d, position: [%g, %g, %g], "
                "across: [%g, 0, 0], down: [0, 0, %g]}\n"
                "    forces: [gravity]\n"
                "    update: [constraints: {pin: 'id < %du && uv.x * (1.0 - uv.x) == 0.0'}]\n",
                cases[i].lower, cases[i].lower, width, width, cases[i].upper, cases[i].upper,
                0.22 * width, cases[i].height, 0.23 * width, 0.55 * width, 0.55 * width, held),
            NULL);
        run_steps(&run, 45);
        for (int row = held; row < run_count(&run); row++)
            assert_between(run_floats(&run, "P.y")[row], -0.1 * width, cases[i].height);
        run_close(&run);
    }
}

TEST(coarse_cloth_holds_what_is_far_finer_on_its_surface) {
    const struct {
        const char *upper, *parameters;
        double height; // at which it rests: its own thickness
    } cases[] = {{"cloth: {name: b, columns: 11, rows: 11, position: [0.4, 0.5, 0.4], across: "
                  "[0.2, 0, 0], down: [0, 0, 0.2]}",
                  "", 0.018},
                 {"rope: {count: 21, from: [0.3, 0.5, 0.4], to: [0.7, 0.5, 0.4]}", "", 0.018},
                 {"cloth: {name: b, columns: 3, rows: 3, position: [0.2, 0.5, 0.3], across: [0.5, "
                  "0, 0], down: [0, 0, 0.5]}",
                  "thickness: 0.004", 0.004}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        running run;
        run_open(
            &run,
            scene_text(ONE_SYSTEM
                       "    emit: [cloth: {columns: 2, rows: 2, down: [0, 0, 1]}, %s]\n"
                       "    forces: [gravity]\n    update: [constraints: {pin: 'id < 4u', %s}]\n",
                       cases[i].upper, cases[i].parameters),
            NULL);
        run_steps(&run, 45);
        for (int row = 4; row < run_count(&run); row++)
            assert_near(run_floats(&run, "P.y")[row], cases[i].height, 0.001);
        run_close(&run);
    }
}

TEST(coarse_cloth_takes_the_momentum_of_fine_cloth) {
    running run;
    run_open(&run,
             ONE_SYSTEM
             "    emit:\n      - cloth: {columns: 2, rows: 2, down: [0, 0, 1]}\n"
             "      - cloth: {name: b, columns: 10, rows: 10, position: [0.4, 0.1, 0.4], "
             "across: [0.2, 0, 0], down: [0, 0, 0.2], vel: [0, -2, 0], mass: 0.04}\n"
             "    update: [constraints]\n",
             NULL);
    run_steps(&run, 6);
    double momenta[2] = {0};
    for (int row = 0; row < 104; row++)
        momenta[row >= 4] += run_floats(&run, "vel.y")[row] * (row < 4 ? 1 : 0.04);
    assert_near(momenta[0] + momenta[1], -8, 0.01);
    assert_between(momenta[0], -8, -2);
    run_close(&run);
}

// Points alone stop each other at up to 14 m/s here. The floor would squash the layers into one
// plane.
TEST(fast_layers_keep_their_order) {
    const struct {
        double lower, upper;
        const char *collider;
    } cases[] = {{0, 25, ""},
                 {0, 50, ""},
                 {-20, 20, ""},
                 {12, 12, ", collide_plane: {bounce: 0}"},
                 {12, 12, ", collide_plane"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        running run;
        run_open(&run,
                 scene_text(THREE_SHEETS, cases[i].lower, cases[i].lower, cases[i].upper,
                            cases[i].collider),
                 NULL);
        run_steps(&run, 8);
        check_three_sheets_in_order(&run);
        assert_int_equal(count_crossings(mote_sim_points(run.sim, NULL), SHEET_SIDE), 0);
        run_close(&run);
    }
}

TEST(the_rate_allows_for_a_cloth_that_is_thrown) {
    running run;
    run_open(&run,
             ONE_SYSTEM
             "    emit:\n      - cloth: {columns: 16, rows: 16, across: [0.5, 0, 0], down: [0, 0, "
             "0.5]}\n"
             "      - cloth: {name: b, columns: 11, rows: 11, position: [0.09, 0.5, 0.08], "
             "across: [0.33, 0, 0], down: [0, 0, 0.33], vel: [0, -100, 0]}\n"
             "    update: [constraints: {pin: 'id < 256u'}]\n",
             NULL);
    run_steps(&run, 2);
    for (int row = 256; row < run_count(&run); row++)
        assert_between(run_floats(&run, "P.y")[row], 0, 3);
    run_close(&run);
}

// The pin holds only if it sees P before gravity has moved it.
TEST(a_fine_rope_or_cloth_hangs_at_its_length) {
    static const char *const emitters[] = {"rope: {count: 600, to: [0, -2, 0]}",
                                           "cloth: {columns: 2, rows: 500, down: [0, -2, 0]}"};
    for (int i = 0; i < COUNT_OF(emitters); i++) {
        running run;
        run_open(&run,
                 scene_text(ONE_SYSTEM "    emit: [%s]\n    forces: [gravity, drag: {rate: 20}]\n"
                                       "    update: [constraints: {pin: 'P.y == 0.0'}]\n",
                            emitters[i]),
                 NULL);
        run_steps(&run, 30);
        assert_between(-run_floats(&run, "P.y")[run_count(&run) - 1], 2 * 1.002, 2 * 1.015);
        run_close(&run);
    }
}

TEST(a_curved_sheet_springs_back_from_a_dent) {
    running run;
    run_open(&run, INVERTED_ARCH, NULL);
    run_steps(&run, 3);
    require(height_of_arch(&run) < -0.1);
    run_steps(&run, 60);
    assert_near(height_of_arch(&run), 0.2, 0.01);
    run_close(&run);
}

// The second rope falls across the first, which is taut.
TEST(ropes_collide_if_they_have_a_thickness) {
    for (int is_thick = 0; is_thick < 2; is_thick++) {
        running run;
        run_open(
            &run,
            scene_text(ONE_SYSTEM
                       "    emit:\n      - rope: {count: 21, from: [-0.5, 0, 0], to: [0.5, 0, 0]}\n"
                       "      - rope: {name: b, count: 21, from: [0.02, 0.2, -0.5], to: [0.02, "
                       "0.2, 0.5]}\n"
                       "    forces: [gravity, drag: {rate: 2}]\n"
                       "    update: [constraints: {pin: 'id == 0u || id == 20u', thickness: %g}]\n",
                       0.06 * is_thick),
            NULL);
        run_steps(&run, 60);
        require(is_thick ? point_at(&run, 31).y > -0.05 : point_at(&run, 31).y < -1);
        run_close(&run);
    }
}

// How far a square leans when it is held by one side and pulled along that side.
static double slant(double shear) {
    running run;
    run_open(&run,
             scene_text(ONE_SYSTEM
                        "    emit: [cloth: {columns: 2, rows: 2}]\n"
                        "    forces: [gravity: {acceleration: [1, 0, 0]}, drag: {rate: 1}]\n"
                        "    update: [constraints: {pin: \"uv.y == 0.0\", shear: %g}]\n",
                        shear),
             NULL);
    run_steps(&run, 900);
    double x = point_at(&run, 2).x;
    run_close(&run);
    return x;
}

// The diagonal carries 2 sqrt 2 newtons, and the corner moves sqrt 2 times as far as it gives.
TEST(shear_softens_only_the_diagonals) {
    assert_near(slant(0), 0, 1e-4);
    assert_near(slant(0.005), 4 * 0.005, 5e-4);
}

static const char *mesh_scene(const char *file) {
    return scene_text(ONE_SYSTEM
                      "    emit: [cloth_mesh: {file: %s, scale: 2, position: [0, 5, 0]}]\n"
                      "    forces: [gravity, drag: {rate: 3}]\n"
                      "    update: [constraints: {pin: \"id == 0u\", bending: 1}]\n",
                      file);
}

TEST(a_mesh_is_welded_and_keeps_its_shape) {
    scratch folder;
    scratch_open(&folder);
    scratch_write(&folder, "pyramid.obj",
                  "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nv 0.5 1 0.5\nv -0 0 0\nv 0.5 2 0.5\n"
                  "f 1 2 3 4\nf 2 6 5\nf 3 2 5\nf 4 3 5\nf 6 4 5\nl 5 7\n");

    running run;
    run_open(&run, mesh_scene("pyramid.obj"),
             &(run_setup){.path = scratch_path(&folder, "s.yaml")});
    assert_int_equal(run_count(&run), 6);
    run_steps(&run, 400);
    assert_near(point_at(&run, 0).y, 5, 0);
    assert_near(apart(&run, 0, 2), 2 * sqrt(2), 1e-3);
    assert_near(apart(&run, 1, 3), 2 * sqrt(2), 1e-3);
    assert_near(point_at(&run, 4).y - point_at(&run, 5).y, 2, 0.02);
    run_close(&run);

    static const char *const cases[][3] = {
        {"absent.obj", NULL, "cannot open"},
        {"words.glb", "no mesh at all", "is not what its name says"},
        {"far.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n", "far.obj"},
        {"nan.obj", "v 0 0 0\nv nan 0 0\nv 0 1 0\nf 1 2 3\n", "not finite"}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        if (cases[i][1])
            scratch_write(&folder, cases[i][0], cases[i][1]);
        mote_error error = scene_error(mesh_scene(cases[i][0]),
                                       &(run_setup){.path = scratch_path(&folder, "s.yaml")});
        expect_file_error(error, "s.yaml:4", cases[i][2]);
    }
    scratch_close(&folder);
}

TEST(mistakes_are_named) {
    static const char *const cases[][3] = {
        {"point: {count: 2}", "update: [constraints]", "nothing here is linked"},
        {"rope", "update: [collide_plane, constraints]", "collide_plane moves points"},
        {"rope", "update: [constraints: {wind: [1, 0, 0]}]", "wind acts through `drag`"},
        {"rope", "capacity: 49", "a capacity of 50"},
        {"rope", "draw: [surface]", "nothing to draw this way"},
        {"cloth", "draw: [lines: {cloth: false}]", "nothing to draw this way"},
        {"rope", "attributes: {uv: float}", "does not fit"},
        {"rope: {rate: 5}", "", "no parameter \"rate\""},
        {"cloth: {rows: 1}", "", "2"},
        {"cloth_mesh", "", "needs a `file`"},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        mote_error error = scene_error(
            scene_text(ONE_SYSTEM "    emit: [%s]\n    %s\n", cases[i][0], cases[i][1]), NULL);
        assert_contains(error.message, cases[i][2]);
        assert_between(error.line, 4, 5);
    }
}

// Both ropes end with their pinned points in the same places.
TEST(the_shape_at_rest_is_in_the_hash) {
    uint64_t hashes[2], points[2];
    for (int i = 0; i < 2; i++) {
        running run;
        run_open(&run,
                 ONE_SYSTEM "    emit: [rope: {count: 2}]\n"
                            "    update: [constraints: {pin: true, anchor: [0, 0, 0]}]\n",
                 NULL);
        float *x = mote_sim_edit_column(run.sim, NULL, "P.x", NULL);
        x[1] += (float)i;
        run_steps(&run, 2);
        hashes[i] = mote_sim_hash(run.sim);
        points[i] = run_points_hash(&run);
        run_close(&run);
    }
    assert_int_equal(points[0], points[1]);
    assert_int_not_equal(hashes[0], hashes[1]);
}

TEST(a_step_never_allocates) {
    running run;
    run_open(&run, ONE_SYSTEM "    emit: [cloth, rope]\n    update: [constraints]\n", NULL);
    long allocations = run.recorder.allocations;
    run_steps(&run, 2);
    assert_int_equal(run.recorder.allocations, allocations);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_a_hanging_rope_is_a_catenary_at_any_substep_count),
        cmocka_unit_test(links_follow_their_points_and_break_where_one_dies),
        cmocka_unit_test(cloth_falls_at_its_terminal_speed_and_goes_with_the_wind),
        cmocka_unit_test(a_rope_comes_to_rest_on_a_collider),
        cmocka_unit_test(slow_cloth_keeps_its_size_over_a_collider),
        cmocka_unit_test(the_default_rate_follows_masses_and_shapes_from_glsl),
        cmocka_unit_test(fine_cloth_slides_down_a_slope_as_fast_as_a_particle),
        cmocka_unit_test(cloth_piles_up_without_passing_through_itself),
        cmocka_unit_test(one_cloth_catches_another),
        cmocka_unit_test(cloth_catches_cloth_of_another_fineness_or_from_a_height),
        cmocka_unit_test(coarse_cloth_holds_what_is_far_finer_on_its_surface),
        cmocka_unit_test(coarse_cloth_takes_the_momentum_of_fine_cloth),
        cmocka_unit_test(fast_layers_keep_their_order),
        cmocka_unit_test(the_rate_allows_for_a_cloth_that_is_thrown),
        cmocka_unit_test(a_fine_rope_or_cloth_hangs_at_its_length),
        cmocka_unit_test(a_curved_sheet_springs_back_from_a_dent),
        cmocka_unit_test(ropes_collide_if_they_have_a_thickness),
        cmocka_unit_test(shear_softens_only_the_diagonals),
        cmocka_unit_test(a_mesh_is_welded_and_keeps_its_shape),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(the_shape_at_rest_is_in_the_hash),
        cmocka_unit_test(a_step_never_allocates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
