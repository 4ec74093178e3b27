// What every kind of collider must do alike.
#include "assets.h"

#include <math.h>
#include <stdio.h>

// Each is left open for more keys, and has its top at y = 0 above the origin.
static const struct {
    const char *text;
    bool is_flat;
} floors[] = {
    {"collide_plane: {", true},
    {"collide_sphere: {radius: 2, position: [0, -2, 0], ", false},
    {"collide_sphere: {radius: 2, position: [0, 2, 0], container: true, ", false},
    {"collide_box: {size: [8, 1, 8], position: [0, -0.5, 0], ", true},
    {"collide_box: {size: [8, 8, 8], position: [0, 4, 0], container: true, ", true},
    {"collide_capsule: {radius: 0.5, position: [0, -1, 0], ", false},
    {"collide_height: {height: '0.0 * P.x', ", true},
    {"collide_height: {file: flat.png, ", true},
    {"collide_field: {distance: P.y, ", true},
    {"collide_field: {file: ground.vf, bounds: [[-2, -2, -2], [2, 2, 2]], ", true},
    {"collide_field: {file: slab.obj, resolution: 16, ", true},
    {"collide_mesh: {file: slab.obj, ", true},
};

#define FOR_EACH_FLOOR(i) for (int i = 0; i < COUNT_OF(floors); i++)

static void open_floor(running *run, int index, const char *emit, const char *keys,
                       const char *more) {
    char update[512];
    snprintf(update, sizeof update, "%s%s}", floors[index].text, keys);
    open_collision(run, emit, update, more);
}

#define expect(value, wanted, tolerance, what) \
    check_range(value, (wanted) - (tolerance), (wanted) + (tolerance), what, __FILE__, __LINE__)

// The top of the first hop lies between steps, so it is found from the energy.
TEST(a_drop_rebounds_to_bounce_squared) {
    FOR_EACH_FLOOR(i) {
        for (int step_rate = 30; step_rate <= 240; step_rate *= 2) {
            running run;
            open_floor(&run, i, "point: {count: 1, position: [0, 1, 0]}", "bounce: 0.5",
                       scene_text(FALLING VERLET "step_rate: %d\n", step_rate));
            run_steps(&run, step_rate * 2 / 3);
            double rise = *run_floats(&run, "vel.y");
            expect(*run_floats(&run, "P.y") + rise * rise / (2 * 9.81), 0.25, 0.25 * 0.002,
                   floors[i].text);
            run_close(&run);
        }
    }
}

TEST(slow_resting_points_neither_sink_nor_jitter) {
    const char *const integrators[] = {"semi_implicit", "explicit", "verlet", "rk4"};
    FOR_EACH_FLOOR(i) {
        for (int k = 0; k < COUNT_OF(integrators); k++) {
            running run;
            double radius = k % 2 ? 0.05 : 0;
            open_floor(&run, i, "point: {count: 1, position: [0, 0.5, 0]}",
                       k % 2 ? "friction: 0.5, point_radius: 0.05" : "friction: 0.5",
                       scene_text(FALLING "    integrator: %s\n", integrators[k]));
            run_steps(&run, 150);
            float height = *run_floats(&run, "P.y");
            expect(height, radius, 1e-4, floors[i].text);
            for (int step = 0; step < 300; step++) {
                run_steps(&run, 1);
                expect(*run_floats(&run, "P.y"), height, 1e-6, floors[i].text);
                expect(length_of(&run, "vel", 0), 0, 1e-5, floors[i].text);
            }
            run_close(&run);
        }
    }
}

// From 2 m/s, friction of 0.5 stops a point in v^2 / (2 * 0.5 * g).
TEST(friction_is_coulombs) {
    FOR_EACH_FLOOR(i) {
        if (!floors[i].is_flat)
            continue;

        running run;
        open_floor(&run, i, "point: {count: 1, position: [0, 1e-4, 0], velocity: [2, 0, 0]}",
                   "friction: 0.5", FALLING VERLET "step_rate: 240\n");
        run_steps(&run, 240);
        expect(*run_floats(&run, "P.x"), 4 / 9.81, 0.01, floors[i].text);
        run_close(&run);
    }
}

TEST(points_stick_or_die_where_they_hit) {
    const char *emit = "point: {count: 1, position: [0, 1, 0], velocity: [0, -100, 0]}";
    FOR_EACH_FLOOR(i) {
        running run;
        open_floor(&run, i, emit, "response: stick",
                   "    forces: [kernel: {code: 'void main() { accel += vec3(30.0); }'}]\n" VERLET);
        run_steps(&run, 30);
        expect(length_of(&run, "P", 0), 0, 0.005, floors[i].text);
        expect(length_of(&run, "vel", 0), 0, 0, floors[i].text);
        require(*(const int32_t *)mote_sim_column(run.sim, NULL, "stuck") ==
                first_collider_number());
        run_close(&run);

        open_floor(&run, i, emit, "response: kill", "step_rate: 150\n");
        require(!mote_sim_column(run.sim, NULL, "stuck"));
        run_steps(&run, 1);
        require(run_count(&run) == 1);
        run_steps(&run, 1);
        require(run_count(&run) == 0);
        run_close(&run);
    }
}

// From 1 m with a bounce of 0.25, it hits at 4.4, 1.1 and 0.28 m/s, and the last is too soft to
// tell from resting.
TEST(only_true_impacts_are_signalled) {
    FOR_EACH_FLOOR(i) {
        running run;
        open_floor(&run, i, "point: {count: 1, position: [0, 1, 0]}",
                   "bounce: 0.25, friction: 1}, kernel: {code: 'void main() { if (hitN != "
                   "vec3(0.0)) { if (hits == 0.0) when = time - hitSince; hits += hitN.y; } }'",
                   FALLING VERLET "    attributes: {hits: float, when: float}\n");
        run_steps(&run, 300);
        expect(*run_floats(&run, "hits"), 2, 1e-3, floors[i].text);
        expect(*run_floats(&run, "when"), sqrt(2 / 9.81), 1e-4, floors[i].text);
        run_close(&run);
    }
}

static const char *const walls[] = {
    "collide_plane: {normal: [-1, 0, 0], ",
    "collide_box: {size: [0.01, 0.5, 0.5], ",
    ("collide_height: {height: 'abs(P.x) < 0.005 ? 2.0 : 0.0', thickness: 0.01, "
     "position: [0, -1, 0], "),
    "collide_height: {file: ridge.png, size: [1.01, 2, 1], position: [0, -1, 0], ",
    "collide_field: {distance: 'abs(P.x) - 0.005', ",
    "collide_field: {file: wall.obj, resolution: 128, ",
    "collide_mesh: {file: wall.obj, ",
    "collide_mesh: {file: open.obj, rotation: [0, 0, 90], ",
};

// Every point meets the wall within 0.04 s, and leaves it at `rebound` m/s.
static void check_wall(const char *wall, const char *response, double rebound, const char *more,
                       int steps) {
    char update[256];
    snprintf(update, sizeof update, "%s%s}", wall, response);

    running run;
    open_collision(&run,
                   "box: {count: 1000, position: [-2, 0, 0], size: [3.9, 0.1, 0.1], "
                   "direction: [1, 0, 0], spread: 1, speed: 100}",
                   update, more);
    run_steps(&run, steps);

    assert_int_equal(run_count(&run), 1000);
    for (int row = 0; row < 1000; row++) {
        check_range(run_floats(&run, "P.x")[row], -INFINITY, 1e-6, update, __FILE__, __LINE__);
        expect(run_floats(&run, "vel.x")[row], -rebound, 1.0, update);
    }
    run_close(&run);
}

TEST(nothing_passes_a_centimetre_at_100_metres_a_second) {
    for (int i = 0; i < COUNT_OF(walls); i++) {
        check_wall(walls[i], "bounce: 0", 0, "", 3);
        check_wall(walls[i], "bounce: 0.5", 50, "", 3);
        check_wall(walls[i], "response: stick", 0, "", 3);
        check_wall(walls[i], "bounce: 0.5", 50, FALLING VERLET "step_rate: 30\n", 2);
        check_wall(walls[i], "bounce: 0.5", 50, FALLING VERLET "step_rate: 240\n", 12);
    }
}

// Both are 1 cm across. A point that passes r sin(a) from the middle is turned by 180 - 2a degrees.
TEST(thin_round_shapes_reflect_fast_points) {
    const char *const shapes[] = {"collide_sphere: {radius: 0.005, bounce: 1}",
                                  "collide_capsule: {radius: 0.005, bounce: 1}"};
    for (int i = 0; i < COUNT_OF(shapes); i++) {
        running run;
        open_collision(&run,
                       "point: {count: 9, position: [-1, 0, '0.001 * float(id) - 0.004'], "
                       "velocity: [100, 0, 0]}",
                       shapes[i], "");
        run_steps(&run, 1);
        for (int row = 0; row < 9; row++) {
            double angle = 2 * asin((row - 4) / 5.0);
            expect(run_floats(&run, "vel.x")[row], -100 * cos(angle), 0.2, shapes[i]);
            expect(run_floats(&run, "vel.z")[row], 100 * sin(angle), 0.2, shapes[i]);
        }
        run_close(&run);
    }
}

// It meets a point at rest at 50 m/s, and so sends it off at 1.5 times that.
TEST(a_moving_wall_gives_its_speed) {
    for (int i = 0; i < COUNT_OF(walls); i++) {
        running run;
        run_setup setup = assets_setup();
        setup.settings[0] = strstr(walls[i], "height") ? "s.wall.position=[-50 * time, -1, 0]"
                                                       : "s.wall.position=[-50 * time, 0, 0]";
        run_open(&run,
                 collision_scene("point: {count: 1, position: [-2, 0, 0]}",
                                 scene_text("%sname: wall}", walls[i]), ""),
                 &setup);
        run_steps(&run, 6);
        expect(*run_floats(&run, "vel.x"), -75, 0.1, walls[i]);
        expect(*run_floats(&run, "P.x"), -2 - 75 * 0.06, 0.02, walls[i]);
        run_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drop_rebounds_to_bounce_squared),
        cmocka_unit_test(slow_resting_points_neither_sink_nor_jitter),
        cmocka_unit_test(friction_is_coulombs),
        cmocka_unit_test(points_stick_or_die_where_they_hit),
        cmocka_unit_test(only_true_impacts_are_signalled),
        cmocka_unit_test(nothing_passes_a_centimetre_at_100_metres_a_second),
        cmocka_unit_test(thin_round_shapes_reflect_fast_points),
        cmocka_unit_test(a_moving_wall_gives_its_speed),
    };
    const struct CMUnitTest listed[] = {
        cmocka_unit_test(points_stick_or_die_where_they_hit),
        cmocka_unit_test(only_true_impacts_are_signalled),
        cmocka_unit_test(thin_round_shapes_reflect_fast_points),
        cmocka_unit_test(a_moving_wall_gives_its_speed),
    };
    return cmocka_run_group_tests(tests, assets_open, assets_close) +
           cmocka_run_group_tests(listed, assets_open_listed, assets_close);
}
