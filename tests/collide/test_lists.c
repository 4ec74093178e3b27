// Many colliders in one system, and the same mesh in many systems.
#include "assets.h"
#include "effect/effect.h"
#include "mote/live.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// Collider k is below point k, in rows of 32 that are 3 m apart, with its top at y = 0.001 k.
static void open_level(running *run, int count, const char *keys) {
    static const char *const kinds[] = {"box: {", "sphere: {radius: 0.5, ",
                                        "capsule: {radius: 0.25, height: 0.5, ",
                                        "mesh: {file: cube.obj, scale: 0.5, ",
                                        "field: {file: cube.obj, scale: 0.5, resolution: 8, "};
    size_t room = 512 + 256 * (size_t)count;
    char *text = malloc(room);
    require(text);
    int at =
        snprintf(text, room,
                 ONE_SYSTEM
                 "    emit: [point: {count: %d, velocity: [0, -120, 0], pscale: 0.1 + id %% 2u, "
                 "position: [3u * (id %% 32u), 1.5 + 0.001 * id, 3u * (id / 32u)]}]\n    update:\n",
                 count);
    for (int k = 0; k < count; k++) {
        at += snprintf(text + at, room - (size_t)at,
                       "      - collide_%sname: c%d, position: [%d, %g, %d], %s, bounce: %g}\n",
                       kinds[k % COUNT_OF(kinds)], k, 3 * (k % 32), 0.001 * k - 0.5, 3 * (k / 32),
                       keys, 0.1 + 0.1 * (k % 7));
    }

    run_setup setup = assets_setup();
    run_open(run, text, &setup);
    free(text);
}

TEST(each_of_a_thousand_colliders_stops_its_own_point) {
    running run;
    open_level(&run, 1000, "friction: 0");
    run_steps(&run, 1);
    for (int k = 0; k < 1000; k++) {
        double back = 120 * (0.1 + 0.1 * (k % 7));
        assert_near(run_floats(&run, "vel.y")[k], back, 0.01);
        assert_near(run_floats(&run, "P.y")[k], 0.001 * k + back * 0.5 / 120, 0.003);
    }
    run_close(&run);
}

TEST(points_stick_by_number_and_keep_their_own_radius) {
    running run;
    open_level(&run, 70, "response: stick, point_radius: 0.2 * pscale");
    run_steps(&run, 2);
    for (int k = 0; k < 70; k++) {
        assert_int_equal(((const int32_t *)mote_sim_column(run.sim, NULL, "stuck"))[k], k + 1);
        assert_near(run_floats(&run, "P.y")[k], 0.001 * k + 0.2 * (0.1 + k % 2), 0.02);
    }
    run_close(&run);
}

TEST(the_code_is_the_same_for_any_number_of_colliders) {
    const char *const keys[] = {"friction: 0", "rotation: [0, 60 * time, 0]",
                                "friction: {between: [0, 1]}, point_radius: 0.01 * pscale"};
    for (int i = 0; i < COUNT_OF(keys); i++) {
        running few;
        running many;
        open_level(&few, 5, keys[i]);
        open_level(&many, 300, keys[i]);
        assert_int_equal(mote_effect_system(many.effect, 0)->instructions,
                         mote_effect_system(few.effect, 0)->instructions);
        assert_int_equal(many.effect->programs.count, few.effect->programs.count);
        run_close(&few);
        run_close(&many);
    }
}

TEST(a_listed_collider_follows_what_the_host_sets) {
    running run;
    open_level(&run, 10, "friction: 0");
    require(mote_sim_set(run.sim, "s.c0.bounce", &(float){1}, 1, NULL));
    require(mote_sim_set(run.sim, "s.c1.position", (float[]){500, 0, 0}, 3, NULL));
    run_steps(&run, 1);
    assert_near(run_floats(&run, "vel.y")[0], 120, 0.01);
    assert_near(run_floats(&run, "vel.y")[1], -120, 0);

    require(mote_sim_set(run.sim, "s.c5.size", (float[]){1, 100, 1}, 3, NULL));
    run_steps(&run, 1);
    assert_near(fabsf(run_floats(&run, "P.x")[5] - 15) + fabsf(run_floats(&run, "P.z")[5]), 0.5,
                1e-5);
    run_close(&run);
}

TEST(a_shape_or_a_pose_can_differ_from_point_to_point) {
    const char *const floors[] = {"collide_sphere: {radius: 1 + id, position: [0, -1, 0]",
                                  "collide_box: {position: [0, id - 0.5, 0]",
                                  "collide_mesh: {file: slab.obj, position: [0, id, 0]",
                                  "collide_box: {position: [0, 'float(TDIndex()) - 0.5', 0]"};
    for (int i = 0; i < COUNT_OF(floors); i++) {
        running run;
        open_collision(
            &run, "point: {count: 3, position: [0, 4, 0], velocity: [0, -60, 0]}",
            scene_text("%s, bounce: 0}, collide_capsule: {position: [9, 0, 0]}", floors[i]), "");
        run_steps(&run, 5);
        for (int row = 0; row < 3; row++)
            assert_near(run_floats(&run, "P.y")[row], row, 1e-4);
        run_close(&run);
    }
}

// The box throws the point back at the plane, which has already had its turn.
TEST(a_kernel_between_colliders_sees_the_first_and_opens_no_leak) {
    running run;
    open_collision(&run, "point: {count: 1, position: [0, 0.1, 0], velocity: [0, -30, 0]}",
                   "collide_plane: {bounce: 1}, kernel: {code: 'void main() { seen += hitN.y; }'}, "
                   "collide_box: {position: [0, 0.65, 0], bounce: 1}",
                   "    attributes: {seen: float}\n");
    run_steps(&run, 1);
    assert_near(*run_floats(&run, "seen"), 1, 0);
    assert_between(*run_floats(&run, "P.y"), 0, 0.15);
    run_close(&run);
}

static int shape_words(int systems) {
    char text[2048] = "mote: 1\nsystems:\n";
    for (int i = 0; i < systems; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "  - {name: s%d, emit: [point: {count: 1}], update: [collide_mesh: {file: "
                 "ball.obj, scale: %d}]}\n",
                 i, i + 1);

    running run;
    run_setup setup = assets_setup();
    run_open(&run, text, &setup);
    int words = 0;
    for (int i = 0; i < run.effect->tables.count; i++)
        words += run.effect->tables.items[i].count;
    run_close(&run);
    return words;
}

TEST(systems_share_a_meshs_tree) {
    assert_between(shape_words(1), 12 * 3900, INFINITY);
    assert_int_equal(shape_words(10), shape_words(1));
}

#define STILL "collide_box: {size: [2, 1, 2], position: [0, -0.5, 0], response: stick}"
#define GLIDING "collide_sphere: {position: [10 + 2 * time, 0, 0], response: stick}"

// Point 0 sticks to the box, and point 1 to the sphere.
static void reload_as(const char *update, double moved[2], int stuck[2]) {
    static const char emit[] =
        "point: {count: 2, position: [10 * id, 0.01 + id, 0], velocity: [0, -3, 0]}";
    running before;
    running after;
    open_collision(&before, emit, STILL ", " GLIDING, "");
    open_collision(&after, emit, update, "");
    run_steps(&before, 30);
    assert_int_equal(mote_sim_inherit(after.sim, before.sim, NULL), 1);
    run_steps(&after, 30);
    for (int row = 0; row < 2; row++) {
        moved[row] = run_floats(&after, "P.x")[row] - run_floats(&before, "P.x")[row];
        stuck[row] = ((const int32_t *)mote_sim_column(after.sim, NULL, "stuck"))[row];
    }
    run_close(&before);
    run_close(&after);
}

TEST(stuck_points_keep_their_colliders_through_a_reload) {
    double moved[2];
    int stuck[2];
    reload_as(GLIDING ", collide_plane: {position: [0, -9, 0]}, " STILL, moved, stuck);
    assert_near(moved[0], 0, 0);
    assert_near(moved[1], 1, 1e-4);
    require(stuck[0] == 3 && stuck[1] == 1);

    reload_as(GLIDING, moved, stuck);
    assert_near(moved[1], 1, 1e-4);
    require(stuck[0] == 0 && stuck[1] == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_of_a_thousand_colliders_stops_its_own_point),
        cmocka_unit_test(points_stick_by_number_and_keep_their_own_radius),
        cmocka_unit_test(the_code_is_the_same_for_any_number_of_colliders),
        cmocka_unit_test(a_listed_collider_follows_what_the_host_sets),
        cmocka_unit_test(a_shape_or_a_pose_can_differ_from_point_to_point),
        cmocka_unit_test(a_kernel_between_colliders_sees_the_first_and_opens_no_leak),
        cmocka_unit_test(systems_share_a_meshs_tree),
        cmocka_unit_test(stuck_points_keep_their_colliders_through_a_reload),
    };
    return cmocka_run_group_tests(tests, assets_open, assets_close);
}
