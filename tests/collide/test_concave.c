// Corners, creases and closed shapes, where a point meets more than one surface at once.
#include "assets.h"

#include <math.h>

#define BURST "sphere: {count: 500, radius: 0.2, speed: {between: [0, 100]}, spread: 180}"

// Three planes that meet at 20 degrees from the vertical, each `%s` taking more keys.
#define FUNNEL                                                         \
    "collide_plane: {name: a, normal: [1, 0.364, 0], %s}, "            \
    "collide_plane: {name: b, normal: [-0.5, 0.364, 0.8660254], %s}, " \
    "collide_plane: {name: c, normal: [-0.5, 0.364, -0.8660254], %s}"

static const char *const responses[] = {"bounce: 0", "bounce: 1", "bounce: 0.5, friction: 0.3",
                                        "response: stick"};

static void position_of(const running *run, int row, double at[3]) {
    at[0] = run_floats(run, "P.x")[row];
    at[1] = run_floats(run, "P.y")[row];
    at[2] = run_floats(run, "P.z")[row];
}

TEST(a_funnel_of_planes_holds_points_and_stops_them) {
    for (int i = 0; i < COUNT_OF(responses); i++) {
        running run;
        open_collision(&run,
                       "sphere: {count: 200, position: [0, 1, 0], radius: 0.2, direction: [0, -1, "
                       "0], speed: {between: [0, 5]}, spread: 90}",
                       scene_text(FUNNEL, responses[i], responses[i], responses[i]), FALLING);
        for (int step = 0; step < 400; step++) {
            run_steps(&run, 1);
            for (int row = 0; row < 200; row++) {
                double p[3];
                position_of(&run, row, p);
                assert_between(fmin(p[0], -0.5 * p[0] - 0.8660254 * fabs(p[2])) + 0.364 * p[1],
                               -1e-5, INFINITY);
                if (step > 390 && i != 1)
                    assert_near(length_of(&run, "vel", row), 0, 1e-4);
                if (step > 390 && i % 2 == 0)
                    assert_near(length_of(&run, "P", row), 0, 0.02);
            }
        }
        run_close(&run);
    }
}

// The groove runs down 3 in 4, so with no friction a point gains 0.6 g along it.
TEST(points_slide_freely_along_a_groove) {
    const double sides[] = {0.3, 1, 4};
    for (int i = 0; i < COUNT_OF(sides); i++) {
        running run;
        open_collision(&run, "point: {count: 1}",
                       scene_text("collide_plane: {normal: [0.6, 0.8, %g]}, collide_plane: {name: "
                                  "b, normal: [0.6, 0.8, -%g]}",
                                  sides[i], sides[i]),
                       FALLING VERLET);
        run_steps(&run, 60);
        assert_near(length_of(&run, "vel", 0), 0.6 * 9.81, 1e-3);
        assert_near(length_of(&run, "P", 0), 0.3 * 9.81, 1e-3);
        assert_near(*run_floats(&run, "P.z"), 0, 1e-5);
        run_close(&run);
    }
}

// A bounce off the nearer wall must not carry a point through the other, whichever is listed first.
TEST(thin_walls_of_different_kinds_hold_together) {
    const char *box = "collide_box: {size: [0.01, 900, 900], position: [0.5, 0, 0], bounce: 1}";
    const char *mesh = "collide_mesh: {file: open.obj, scale: 20, rotation: [0, 0, 90], position: "
                       "[-0.5, 0, 0], bounce: 1}";
    for (int order = 0; order < 2; order++) {
        running run;
        open_collision(&run,
                       "point: {count: 500, direction: [1, 0, 0], spread: 2, speed: 0.4 * id}",
                       scene_text("%s, %s", order ? box : mesh, order ? mesh : box), "");
        for (int step = 0; step < 20; step++) {
            run_steps(&run, 1);
            for (int row = 0; row < 500; row++) {
                assert_between(run_floats(&run, "P.x")[row], -0.5, 0.495 + 1e-5);
                assert_near(length_of(&run, "vel", row), 0.4 * row, 1e-3);
            }
        }
        run_close(&run);
    }
}

static void require_within(const running *run, bool is_round, double reach) {
    for (int row = 0; row < run_count(run); row++) {
        double p[3];
        position_of(run, row, p);
        assert_between(is_round ? length_of(run, "P", row)
                                : fmax(fmax(fabs(p[0]), fabs(p[1])), fabs(p[2])),
                       0, reach);
    }
}

TEST(containers_hold_fast_points) {
    static const struct {
        const char *text;
        bool is_round;
        double reach;
    } containers[] = {
        {"collide_sphere: {container: true", true, 1 + 1e-5},
        {"collide_box: {container: true, size: [2, 2, 2], point_radius: 0.1", false, 0.9 + 1e-5},
        {"collide_capsule: {container: true", true, 1 + 1e-5},
        {"collide_field: {container: true, distance: 'length(P) - 1.0', thickness: 0.1", true,
         1.011},
        {"collide_mesh: {file: ball.obj", true, 1},
        {"collide_mesh: {file: cube.obj, point_radius: 0.1", false, 0.911},
    };
    for (int i = 0; i < COUNT_OF(containers); i++) {
        for (int k = 0; k < COUNT_OF(responses); k++) {
            running run;
            open_collision(&run, BURST, scene_text("%s, %s}", containers[i].text, responses[k]),
                           FALLING);
            for (int step = 0; step < 10; step++) {
                run_steps(&run, 1);
                require_within(&run, containers[i].is_round, containers[i].reach);
            }
            require(run_count(&run) == 500);
            run_close(&run);
        }
    }
}

// Every point is aimed at a corner, or at the middle of an edge or of a face's diagonal.
TEST(nothing_leaks_through_a_meshs_edges_and_corners) {
    const char *cube = "point: {count: 2700, velocity: '(vec3(id % 3u, id / 3u % 3u, id / 9u % 3u) "
                       "- 1.0) * float(1u + id / 27u)'}";
    const char *ball =
        "point: {count: 4224, direction: 'vec3(sin(radians(5.625 * float(id / "
        "128u))) * vec2(cos(radians(2.8125 * float(id % 128u))), sin(radians(2.8125 "
        "* float(id % 128u)))), cos(radians(5.625 * float(id / 128u)))).xzy', speed: 60}";
    for (int i = 0; i < 2 * COUNT_OF(responses); i++) {
        running run;
        open_collision(&run, i % 2 ? ball : cube,
                       scene_text("collide_mesh: {file: %s.obj, %s}", i % 2 ? "ball" : "cube",
                                  responses[i / 2]),
                       "");
        run_steps(&run, i % 2 ? 4 : 20);
        assert_int_equal(run_count(&run), i % 2 ? 4224 : 2700);
        require_within(&run, i % 2, 1);
        run_close(&run);
    }
}

TEST(points_come_to_rest_in_a_meshs_sharp_corner) {
    for (int i = 0; i < 2; i++) {
        running run;
        open_collision(&run, "sphere: {count: 200, radius: 0.2, speed: 30, spread: 180}",
                       i ? "collide_mesh: {file: spike.obj, point_radius: 0.02}"
                         : "collide_mesh: {file: spike.obj}",
                       FALLING);
        run_steps(&run, 400);
        for (int row = 0; row < 200; row++) {
            assert_between(run_floats(&run, "P.y")[row], i ? -3.83 : -4, i ? -3.7 : -3.95);
            assert_near(length_of(&run, "vel", row), 0, 1e-3);
        }
        run_close(&run);
    }
}

// Its corners are 3 km off, so a distance from it is good to a quarter of a millimetre at best.
TEST(points_slide_on_a_huge_tilted_triangle) {
    scratch_write(assets_folder(), "huge.obj",
                  "v -3000 900 -3000\nv 3000 -900 -3000\nv 0 0 3000\nf 1 2 3\n");
    running run;
    open_collision(&run, "disc: {count: 200, position: [0, 0.5, 0]}",
                   "collide_mesh: {file: huge.obj, bounce: 0}", FALLING);
    run_steps(&run, 120);
    for (int row = 0; row < 200; row++) {
        assert_between(run_floats(&run, "P.y")[row] + 0.3 * run_floats(&run, "P.x")[row], 0, 0.01);
        assert_near(length_of(&run, "vel", row), 2 * 9.81 * sin(atan(0.3)), 0.01);
    }
    run_close(&run);
}

// Released at 60 degrees, it passes the bottom at sqrt(g R), and is up the other side in 1.076 s.
// Each step costs it a little, and so does each of the 11 creases on the way down a mesh.
TEST(points_swing_through_a_bowl) {
    const char *const bowls[] = {"collide_sphere: {container: true",
                                 "collide_field: {container: true, distance: 'length(P) - 1.0'",
                                 "collide_field: {container: true, file: ball.obj",
                                 "collide_mesh: {file: ball.obj"};
    for (int i = 0; i < COUNT_OF(bowls); i++) {
        running run;
        double fastest = 0;
        open_collision(&run, "point: {count: 1, position: [0.86, -0.5, 0.03]}",
                       scene_text("%s, bounce: 0}", bowls[i]), FALLING VERLET "step_rate: 240\n");
        for (int step = 0; step < 258; step++) {
            run_steps(&run, 1);
            fastest = fmax(fastest, length_of(&run, "vel", 0));
        }
        double kept = strstr(bowls[i], "mesh") ? pow(cos(PI / 32), 11) : 0.97;
        assert_between(fastest, kept * sqrt(9.81), sqrt(9.81));
        assert_between(*run_floats(&run, "P.x"), -0.867, -0.867 * kept * kept);
        run_close(&run);
    }
}

// It crosses more than two facets in each step.
TEST(fast_points_are_not_caught_between_facets) {
    running run;
    open_collision(&run, "point: {count: 1, position: [0.995, 0.03, 0], velocity: [0, 0, 15]}",
                   "collide_mesh: {file: ball.obj, bounce: 0}", "");
    run_steps(&run, 12);
    assert_between(length_of(&run, "vel", 0), 10, 15);
    assert_between(*run_floats(&run, "P.x"), -1, -0.6);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_funnel_of_planes_holds_points_and_stops_them),
        cmocka_unit_test(points_slide_freely_along_a_groove),
        cmocka_unit_test(thin_walls_of_different_kinds_hold_together),
        cmocka_unit_test(containers_hold_fast_points),
        cmocka_unit_test(nothing_leaks_through_a_meshs_edges_and_corners),
        cmocka_unit_test(points_come_to_rest_in_a_meshs_sharp_corner),
        cmocka_unit_test(points_slide_on_a_huge_tilted_triangle),
        cmocka_unit_test(points_swing_through_a_bowl),
        cmocka_unit_test(fast_points_are_not_caught_between_facets),
    };
    const struct CMUnitTest listed[] = {
        cmocka_unit_test(points_slide_freely_along_a_groove),
        cmocka_unit_test(nothing_leaks_through_a_meshs_edges_and_corners),
        cmocka_unit_test(points_slide_on_a_huge_tilted_triangle),
        cmocka_unit_test(points_swing_through_a_bowl),
    };
    return cmocka_run_group_tests(tests, assets_open, assets_close) +
           cmocka_run_group_tests(listed, assets_open_listed, assets_close);
}
