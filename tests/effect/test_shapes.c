// Emitters fill their shapes evenly, with true normals, or take a pattern's positions in turn.
//
// With `normal_speed: 1`, a point's velocity is its normal.
#include "evenness.h"

#include <math.h>

static double distance(const double p[3]) {
    return hypot(hypot(p[0], p[1]), p[2]);
}

// Turned by 90 degrees about x and then y, its own sides of 4, 6 and 2 lie along z, x and y.
static void unfold_box(sample s, double unit[3]) {
    unit[0] = (s.p[0] - 1) / 6 + 0.5;
    unit[1] = s.p[1] / 2 + 0.5;
    unit[2] = s.p[2] / 4 + 0.5;
}

// Of a box of 1 by 2 by 3, whose faces have areas of 6, 3 and 2.
static void unfold_faces(sample s, double unit[3]) {
    static const double before[] = {0, 6, 9, 11};
    int axis = s.v[0] != 0 ? 0 : s.v[1] != 0 ? 1 : 2;
    int across = (axis + 1) % 3;
    int along = (axis + 2) % 3;
    assert_near(distance(s.v), 1, 0);
    assert_near(s.p[axis], s.v[axis] * (axis + 1) / 2, 0);

    double area = before[axis + 1] - before[axis];
    unit[0] =
        ((s.v[axis] > 0) * 11 + before[axis] + area * (s.p[across] / (across + 1) + 0.5)) / 22;
    unit[1] = finer(unit[0]);
    unit[2] = s.p[along] / (along + 1) + 0.5;
}

static void unfold_ball(sample s, double unit[3]) {
    s.p[1] -= 5;
    double r = distance(s.p);
    check_vector(s.p, r * s.v[0], r * s.v[1], r * s.v[2], 1e-5);
    unit[0] = pow(r / 2, 3);
    unit[1] = (s.p[0] / r + 1) / 2;
    unit[2] = turns_of(s.p[1], s.p[2]);
}

static void unfold_sphere(sample s, double unit[3]) {
    unfold_ball(s, unit);
    assert_near(unit[0], 1, 1e-5);
    unit[0] = finer(unit[1]);
}

static void unfold_disc(sample s, double unit[3]) {
    assert_near(0.6 * s.p[0] + 0.8 * s.p[1], 0, 1e-5);
    check_vector(s.v, 0.6, 0.8, 0, 1e-6);
    unit[0] = pow(distance(s.p) / 3, 2);
    unit[1] = turns_of(0.8 * s.p[0] - 0.6 * s.p[1], s.p[2]);
    unit[2] = finer(unit[1]);
}

static void unfold_band(sample s, double unit[3]) {
    double r = distance(s.p);
    check_vector(s.v, s.p[0] / r, 0, s.p[2] / r, 1e-5);
    unit[0] = (r * r - 1) / 8;
    unit[1] = turns_of(s.p[0], s.p[2]);
    unit[2] = finer(unit[1]);
}

static void unfold_line(sample s, double unit[3]) {
    check_vector(s.p, 1, 2, s.p[2], 1e-6);
    assert_near(hypot(s.v[0], s.v[1]), 1, 1e-5);
    unit[0] = (s.p[2] + 1) / 5;
    unit[1] = finer(unit[0]);
    unit[2] = turns_of(s.v[0], s.v[1]);
}

// The cylinders and cones have a radius of 3 and a height of 4, along y.
static void unfold_cylinder(sample s, double unit[3]) {
    unit[0] = turns_of(s.p[0], s.p[2]);
    unit[1] = s.p[1] / 4 + 0.5;
    unit[2] = pow(hypot(s.p[0], s.p[2]) / 3, 2);
}

static void unfold_pipe(sample s, double unit[3]) {
    unfold_cylinder(s, unit);
    check_vector(s.p, 3 * s.v[0], s.p[1], 3 * s.v[2], 1e-5);
    assert_near(unit[2], 1, 1e-5);
    unit[2] = finer(unit[1]);
}

// Its ends have areas of 9 pi, and its side one of 24 pi.
static void unfold_can(sample s, double unit[3]) {
    unfold_cylinder(s, unit);
    if (s.v[1] != 0)
        assert_near(s.p[1], 2 * s.v[1], 1e-5);
    else
        assert_near(unit[2], 1, 1e-5);
    unit[1] = (s.v[1] == 0 ? 18 + 24 * unit[1] : 9 * (s.v[1] > 0) + 9 * unit[2]) / 42;
    unit[2] = finer(unit[1]);
}

static void unfold_cone(sample s, double unit[3]) {
    unit[0] = turns_of(s.p[0], s.p[2]);
    unit[1] = pow(s.p[1] / 4, 3);
    unit[2] = pow(hypot(s.p[0], s.p[2]) / (0.75 * s.p[1]), 2);
}

static void unfold_funnel(sample s, double unit[3]) {
    double r = hypot(s.p[0], s.p[2]);
    assert_near(r, 0.75 * s.p[1], 1e-5);
    check_vector(s.v, 0.8 * s.p[0] / r, -0.6, 0.8 * s.p[2] / r, 1e-5);
    unit[0] = turns_of(s.p[0], s.p[2]);
    unit[1] = r * r / 9;
    unit[2] = finer(unit[1]);
}

// Its end has an area of 9 pi, and its side one of 15 pi.
static void unfold_closed_cone(sample s, double unit[3]) {
    double part = (s.p[0] * s.p[0] + s.p[2] * s.p[2]) / 9;
    if (s.v[1] == 1)
        assert_near(s.p[1], 4, 1e-5);
    else
        unfold_funnel(s, unit);
    unit[0] = turns_of(s.p[0], s.p[2]);
    unit[1] = (s.v[1] == 1 ? 9 * part : 9 + 15 * part) / 24;
    unit[2] = finer(unit[1]);
}

// A ring of radius 2 with a tube as thick, which is the hardest. By Pappus, a part's size follows
// its distance from the axis.
static void unfold_torus(sample s, double unit[3]) {
    double from_axis = hypot(s.p[0], s.p[2]);
    double reach = hypot(from_axis - 2, s.p[1]);
    double angle = atan2(s.p[1], from_axis - 2);
    assert_near(s.v[1] * reach, s.p[1], 1e-4);
    assert_near((s.v[0] * s.p[0] + s.v[2] * s.p[2]) * reach, (from_axis - 2) * from_axis, 1e-4);
    unit[0] = turns_of(s.p[0], s.p[2]);
    unit[1] = (angle + reach / 2 * sin(angle)) / TURN + 0.5;
    unit[2] = reach * reach / 4;
}

static void unfold_torus_surface(sample s, double unit[3]) {
    unfold_torus(s, unit);
    assert_near(unit[2], 1, 1e-4);
    unit[2] = finer(unit[1]);
}

// Legs of 1, 9 and 2.
static void unfold_legs(sample s, double unit[3]) {
    unit[0] = (s.p[0] + s.p[1] + s.p[2]) / 12;
    unit[1] = finer(unit[0]);
    unit[2] = finer(unit[1]);
}

// A Bezier curve that is the parabola y = x^2 from 0 to 3. Its parameter is far from its length.
static void unfold_parabola(sample s, double unit[3]) {
    double x = s.p[0];
    assert_near(s.p[1], x * x, 1e-3);
    check_vector(s.v, 1 / hypot(1, 2 * x), 2 * x / hypot(1, 2 * x), 0, 0.06);
    unit[0] = (2 * x * hypot(1, 2 * x) + asinh(2 * x)) / (6 * hypot(1, 6) + asinh(6));
    unit[1] = finer(unit[0]);
    unit[2] = finer(unit[1]);
}

#define NORMALS ", normal_speed: 1"

static const struct {
    const char *emitter;
    unfolding *unfold;
} shapes[] = {
    {"box: {position: [1, 0, 0], size: [4, 6, 2], rotation: [90, 90, 0]", unfold_box},
    {"box: {size: [1, 2, 3], from: surface" NORMALS, unfold_faces},
    {"sphere: {position: [0, 5, 0], radius: 2" NORMALS, unfold_ball},
    {"sphere: {position: [0, 5, 0], radius: 2, from: surface" NORMALS, unfold_sphere},
    {"disc: {direction: [3, 4, 0], radius: 3" NORMALS, unfold_disc},
    {"ring: {radius: 2, width: 2" NORMALS, unfold_band},
    {"line: {from: [1, 2, -1], to: [1, 2, 4]" NORMALS, unfold_line},
    {"cylinder: {radius: 3, height: 4", unfold_cylinder},
    {"cylinder: {radius: 3, height: 4, from: side" NORMALS, unfold_pipe},
    {"cylinder: {radius: 3, height: 4, from: surface" NORMALS, unfold_can},
    {"cone: {radius: 3, height: 4", unfold_cone},
    {"cone: {radius: 3, height: 4, from: side" NORMALS, unfold_funnel},
    {"cone: {radius: 3, height: 4, from: surface" NORMALS, unfold_closed_cone},
    {"torus: {radius: 2, tube_radius: 2" NORMALS, unfold_torus},
    {"torus: {radius: 2, tube_radius: 2, from: surface" NORMALS, unfold_torus_surface},
    {"curve: {kind: straight, points: [[0, 0, 0], [1, 0, 0], [1, 9, 0], [1, 9, 2]]", unfold_legs},
    {"curve: {kind: bezier, points: [[0, 0, 0], [1, 0, 0], [2, 3, 0], [3, 9, 0]], tangent_speed: 1",
     unfold_parabola},
};

TEST(shapes_are_filled_evenly) {
    for (int i = 0; i < COUNT_OF(shapes); i++)
        assert_even(shapes[i].emitter, NULL, shapes[i].unfold);
}

// Chance alone would give less than 30 once in 8,000 times.
TEST(the_even_pattern_is_more_even_than_chance) {
    assert_between(unevenness("cone: {radius: 3, height: 4, pattern: even", NULL, unfold_cone), 0,
                   30);
    assert_between(unevenness("disc: {direction: [3, 4, 0], radius: 3, pattern: even" NORMALS, NULL,
                              unfold_disc),
                   0, 30);
}

static void unfold_spread(sample s, double unit[3]) {
    assert_near(distance(s.v), 2, 1e-5);
    unit[0] = (1 + s.v[2] / 2) / (1 - cos(TURN / 12));
    unit[1] = turns_of(s.v[1], s.v[0]);
    unit[2] = finer(unit[1]);
}

TEST(spread_is_a_half_angle_filled_evenly) {
    assert_even("point: {direction: [0, 0, -7], spread: 30, speed: 2", NULL, unfold_spread);
}

static void check_places(const char *emitter, int count, const double *places) {
    running run;
    run_open(&run, scene_text(ONE_SYSTEM "    emit: [%s, count: %d}]\n", emitter, 2 * count), NULL);
    for (int i = 0; i < 2 * count; i++) {
        const double *place = places + 3 * (i % count);
        check_vector(sample_at(&run, i).p, place[0], place[1], place[2], 1e-3);
    }
    run_close(&run);
}

TEST(steps_make_lines_circles_and_grids) {
    check_places("line: {from: [0, 0, 0], to: [4, 2, 0], steps: 3", 3,
                 (const double[]){0, 0, 0, 2, 1, 0, 4, 2, 0});
    check_places("ring: {direction: [0, 0, 1], steps: 4", 4,
                 (const double[]){1, 0, 0, 0, 1, 0, -1, 0, 0, 0, -1, 0});
    check_places("ring: {direction: [0, 0, 1], steps: 3, arc: 180, turn: 90", 3,
                 (const double[]){0, 1, 0, -1, 0, 0, 0, -1, 0});
    check_places("box: {size: [4, 0, 8], steps: [2, 0, 2]", 4,
                 (const double[]){-1, 0, -2, 1, 0, -2, -1, 0, 2, 1, 0, 2});
    check_places("box: {size: [2, 4, 20], from: surface, steps: [1, 1, 6]", 6,
                 (const double[]){-1, 0, 0, 0, -2, 0, 0, 0, -10, 1, 0, 0, 0, 2, 0, 0, 0, 10});
    check_places("curve: {points: [[1, 0, 0], [0, 1, 0], [-1, 0, 0], [0, -1, 0]], closed: true, "
                 "steps: 4, rotation: [90, 0, 0]",
                 4, (const double[]){1, 0, 0, 0, 0, 1, -1, 0, 0, 0, 0, -1});
}

TEST(a_pattern_counts_only_its_own_emitters_births) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [line: {from: [1, 0, 0], to: [2, 0, 0], steps: 2, rate: 60}, "
                        "point: {rate: 60}]\n",
             NULL);
    run_steps(&run, 10);
    double sum = 0;
    for (int i = 0; i < run_count(&run); i++)
        sum += run_floats(&run, "P.x")[i];
    assert_near(sum, 5 * 1 + 5 * 2, 0);
    run_close(&run);
}

TEST(a_spot_travels_along_a_curve_at_its_speed) {
    running run;
    run_open(&run,
             ONE_SYSTEM
             "    emit: [curve: {points: [[0, 0, 0], [1, 0, 0], [1.5, 0, 0], [9, 0, 0]], "
             "travel_speed: 4, rate: 100}]\n",
             NULL);
    run_steps(&run, 120);
    assert_int_equal(run_count(&run), 200);
    for (int i = 0; i < 200; i++)
        assert_near(run_floats(&run, "P.x")[i], 4 * (i + 0.5) / 100, 1e-3);
    run_close(&run);
}

TEST(a_shape_with_no_size_is_its_position) {
    static const char *const emitters[] = {
        "box: {size: [0, 0, 0], from: surface", "line: {from: [0, 0, 0], to: [0, 0, 0]",
        "cone: {radius: 0, height: 0, from: surface", "ring: {radius: 0",
        "cylinder: {radius: 0, height: 0, from: surface"};
    for (int i = 0; i < COUNT_OF(emitters); i++)
        check_places(emitters[i], 1, (const double[]){0, 0, 0});
}

static int columns_with(const char *keys) {
    running run;
    run_open(&run, scene_text(ONE_SYSTEM "    emit: [sphere: {count: 1}]\n%s", keys), NULL);
    int count = mote_effect_system(run.effect, 0)->column_count;
    run_close(&run);
    return count;
}

TEST(a_normal_is_kept_only_if_it_is_needed_after_the_birth) {
    assert_int_equal(columns_with(""), 7);
    assert_int_equal(columns_with("    init: [kernel: {code: 'void main() { P += N; }'}]\n"), 7);
    assert_int_equal(columns_with("    forces: [field: {vector: N}]\n"), 10);
    assert_int_equal(columns_with("    attributes: {N: vec3}\n"), 10);
}

TEST(a_bad_curve_says_why) {
    static const char *const faults[][2] = {
        {"", "needs its `points`"},
        {"points: [[0, 0, 0]]", "2 to 1024 points"},
        {"points: [[0, 0, 0], [1, 2]]", "3"},
        {"points: [[1, 1, 1], [1, 1, 1]]", "all at one place"},
        {"points: [[0, 0, 0], [3e38, 3e38, 0]]", "huge"},
        {"points: [[0, 0, 0], [1, 0, 0]], kind: bezier", "3 n + 1 points"},
    };
    for (int i = 0; i < COUNT_OF(faults); i++) {
        mote_error error = scene_error(
            scene_text(ONE_SYSTEM "    emit: [curve: {count: 1, %s}]\n", faults[i][0]), NULL);
        assert_contains(error.message, faults[i][1]);
        assert_int_equal(error.line, 4);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_are_filled_evenly),
        cmocka_unit_test(the_even_pattern_is_more_even_than_chance),
        cmocka_unit_test(spread_is_a_half_angle_filled_evenly),
        cmocka_unit_test(steps_make_lines_circles_and_grids),
        cmocka_unit_test(a_pattern_counts_only_its_own_emitters_births),
        cmocka_unit_test(a_spot_travels_along_a_curve_at_its_speed),
        cmocka_unit_test(a_shape_with_no_size_is_its_position),
        cmocka_unit_test(a_normal_is_kept_only_if_it_is_needed_after_the_birth),
        cmocka_unit_test(a_bad_curve_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
