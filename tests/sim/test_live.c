// What an editor uses: the list of parameters, the files that are read, and inherited points.
#include "support/scenes.h"

#include "mote/live.h"
#include "mote/snapshot.h"
#include "support/scratch.h"

#include <math.h>
#include <stdio.h>

#define SPRAY "    emit:\n      - point: {rate: 97, life: 1, speed: 3, spread: 40}\n"
#define FALL "    forces: [gravity]\n"

static const mote_live_parameter *find_parameter(const mote_effect *effect, const char *name) {
    for (int i = 0; mote_effect_parameter(effect, i); i++)
        if (same_text(mote_effect_parameter(effect, i)->name, name))
            return mote_effect_parameter(effect, i);
    return NULL;
}

TEST(parameters_are_listed_as_declared) {
    running run;
    run_open(
        &run,
        "mote: 1\nparameters: {tint: \"#ff0000\"}\nsystems:\n  - name: s\n"
        "    emit: [point: {count: 1, speed: {between: [1, 2]}, color: tint}]\n"
        "    update:\n      - kernel:\n          code: |\n"
        "            /// How far it leans.\n            /// @unit m @min -2 @max 3\n"
        "            uniform vec2 lean = vec2(0);\n            void main() { P.xy += lean; }\n",
        NULL);

    const mote_live_parameter *tint = mote_effect_parameter(run.effect, 0);
    assert_string_equal(tint->name, "tint");
    assert_string_equal(tint->type, "color");
    require(tint->count == 4 && isinf(tint->max) && !tint->unit[0]);

    const mote_live_parameter *lean = find_parameter(run.effect, "s.kernel.lean");
    require(lean && lean->count == 2 && lean->min == -2 && lean->max == 3);
    assert_string_equal(lean->type, "vec2");
    assert_string_equal(lean->unit, "m");
    assert_string_equal(lean->help, "How far it leans.");

    require(!find_parameter(run.effect, "s.point.speed"));
    require(!find_parameter(run.effect, "s.point.count"));
    require(!mote_effect_parameter(run.effect, -1) && !mote_effect_parameter(NULL, 0));
    run_close(&run);
}

TEST(a_goals_and_a_patchs_names_are_also_settings) {
    static const char *const crowd =
        ONE_SYSTEM "    emit: [point: {count: 1, position: [1, 1, 0]}]\n    crowd:\n"
                   "      map: {size: [9, 9], patches: [{cells: [4, 4, 1, 1], cost: 2}]}\n"
                   "      goals: [{position: [8, 8], radius: 1}, {position: [8, 1]}]\n";
    running run;
    run_open(
        &run, crowd,
        &(run_setup){.settings = {"s.crowd.goals.1.radius=3", "s.crowd.map.patches.0.cost=5"}});

    float found[3];
    require(mote_sim_get(run.sim, "s.crowd.goals.0.radius", &found[0], 1, NULL) &&
            mote_sim_get(run.sim, "s.crowd.goals.1.radius", &found[1], 1, NULL) &&
            mote_sim_get(run.sim, "s.crowd.map.patches.0.cost", &found[2], 1, NULL));
    require(found[0] == 1 && found[1] == 3 && found[2] == 5);
    run_close(&run);

    mote_error error = scene_error(crowd, &(run_setup){.settings = {"s.crowd.goals.2.radius=3"}});
    assert_contains(error.message, "has 2 items");
}

static void note_name(void *user, const char *path) {
    char *names = user;
    snprintf(names + strlen(names), 64, "%s", strrchr(path, '/'));
}

TEST(every_file_is_reported_even_a_missing_one_on_threads) {
    scratch folder;
    scratch_open(&folder);
    scratch_write(&folder, "dots.csv", "x,y,z\n1,2,3\n");
    const char *scene = scratch_write(&folder, "scene.yaml",
                                      ONE_SYSTEM "    emit: [points: {file: dots.csv}]\n"
                                                 "    update: [kernel: {file: absent.glsl}]\n");
    char names[512] = "";
    mote_context_desc desc = mote_context_defaults();
    desc.user = names;
    desc.reading = note_name;
    mote_context *context = mote_context_create(&desc, NULL);

    require(context && !mote_effect_load(context, scene, NULL, NULL));
    assert_string_equal(names, "/scene.yaml/dots.csv/absent.glsl");
    mote_context_destroy(context);
    scratch_close(&folder);
}

// Runs `before` for 30 steps, and leaves `successor` with `after`.
static int inherit(running *successor, const char *before, const char *after) {
    running earlier;
    run_open(&earlier, before, NULL);
    run_steps(&earlier, 30);
    run_open(successor, after, NULL);
    int heirs = mote_sim_inherit(successor->sim, earlier.sim, NULL);
    run_close(&earlier);
    return heirs;
}

TEST(an_unchanged_scene_goes_on_as_if_nothing_happened) {
    const char *scene = ONE_SYSTEM SPRAY FALL "    integrator: verlet\n";
    running successor;
    assert_int_equal(inherit(&successor, scene, scene), 1);
    assert_near(mote_sim_time(successor.sim), 0.5, 1e-12);
    run_steps(&successor, 60);
    require(mote_sim_hash(successor.sim) == hash_after(scene, NULL, 90));
    run_close(&successor);
}

TEST(a_new_force_acts_on_the_old_points) {
    running successor;
    assert_int_equal(inherit(&successor,
                             ONE_SYSTEM "    emit: [point: {count: 3, velocity: [2, 0, 0]}]\n",
                             ONE_SYSTEM "    emit: [point: {count: 3, color: \"#000000\"}]\n" FALL),
                     1);
    run_steps(&successor, 60);
    assert_near(run_floats(&successor, "P.x")[2], 3, 1e-4);
    assert_near(run_floats(&successor, "vel.y")[2], -9.81, 0.01);
    assert_near(run_floats(&successor, "Cd.g")[2], 1, 0);
    run_close(&successor);
}

TEST(a_system_that_cannot_take_the_points_starts_afresh) {
    static const char *const before = ONE_SYSTEM "    attributes: {heat: float}\n"
                                                 "    emit: [point: {count: 3, speed: 1}]\n";
    static const char *const afters[] = {
        ONE_SYSTEM "    emit: [point: {count: 4}]\n",
        ONE_SYSTEM "    emit: [point: {count: 3, life: 2}]\n",
        ONE_SYSTEM "    attributes: {heat: int}\n    emit: [point: {count: 3}]\n",
        ONE_SYSTEM "    attributes: {home: vec3}\n    emit: [point: {count: 3}]\n",
        ONE_SYSTEM "    emit: [rope: {count: 3}]\n    update: [constraints]\n",
        "mote: 1\nsystems: [{name: other, emit: [point: {count: 3}]}]\n",
    };
    for (int i = 0; i < COUNT_OF(afters); i++) {
        running successor;
        assert_int_equal(inherit(&successor, before, afters[i]), 0);
        require(mote_sim_time(successor.sim) == 0);
        require(mote_sim_hash(successor.sim) == hash_after(afters[i], NULL, 0));
        run_close(&successor);
    }
}

TEST(points_past_the_capacity_are_counted) {
    running successor;
    assert_int_equal(inherit(&successor, ONE_SYSTEM "    emit: [point: {rate: 120, life: 9}]\n",
                             ONE_SYSTEM
                             "    capacity: 50\n    emit: [point: {rate: 1, life: 9}]\n"),
                     1);
    assert_int_equal(run_count(&successor), 50);
    assert_int_equal(mote_sim_points(successor.sim, NULL)->dropped, 10);
    run_close(&successor);
}

TEST(only_a_fresh_sim_inherits) {
    running run;
    run_open(&run, ONE_SYSTEM SPRAY, NULL);
    mote_sim *other = mote_sim_create(run.effect, NULL, NULL);
    run_steps(&run, 1);

    mote_error error;
    assert_int_equal(mote_sim_inherit(run.sim, other, &error), -1);
    assert_contains(error.message, "has advanced");
    assert_int_equal(mote_sim_inherit(other, other, NULL), -1);
    assert_int_equal(mote_sim_inherit(other, NULL, NULL), -1);
    assert_int_equal(mote_sim_inherit(NULL, other, NULL), -1);
    mote_sim_destroy(other);
    run_close(&run);
}

#define FAMILY(keys)                             \
    ONE_SYSTEM "    emit: [point: {count: 2}]\n" \
               "  - {name: t, emit: [point: {source: s, event: birth, count: 3" keys "}]}\n"

TEST(the_first_children_of_a_fresh_system_survive_a_snapshot) {
    running successor;
    assert_int_equal(inherit(&successor, FAMILY(""), FAMILY(", life: 9")), 1);

    char bytes[4096];
    size_t size = mote_sim_save(successor.sim, bytes, sizeof bytes, NULL);
    require(size > 0 && mote_sim_restore(successor.sim, bytes, size, NULL));
    run_steps(&successor, 1);
    assert_int_equal(mote_sim_points(successor.sim, "t")->count, 6);
    run_close(&successor);
}

#define FALLING ONE_SYSTEM "    integrator: verlet\n    emit: [point: {count: 1}]\n"
#define TRAIL "  - name: t\n    emit: [point: {source: s, rate: 6, life: 1}]\n"

// Verlet keeps the last damping in the column where the second scene keeps its trail's spawn
// remainder.
TEST(a_new_trail_takes_nothing_of_the_integrators) {
    running successor;
    require(inherit(&successor, FALLING "    forces: [drag: {rate: 9}]\n", FALLING TRAIL) == 1);
    run_steps(&successor, 1);
    assert_int_equal(mote_sim_points(successor.sim, "t")->count, 0);
    run_close(&successor);

    require(inherit(&successor, FALLING FALL, FALLING FALL TRAIL) == 1);
    run_steps(&successor, 30);
    assert_near(*(const float *)mote_sim_column(successor.sim, "s", "vel.y"), -9.81, 1e-4);
    run_close(&successor);
}

TEST(a_region_lists_only_what_its_shape_has) {
    running run;
    run_open(&run, ONE_SYSTEM SPRAY "    forces: [gravity: {region: {shape: box}}, drag]\n", NULL);
    require(find_parameter(run.effect, "s.gravity.region.size"));
    require(find_parameter(run.effect, "s.gravity.region.falloff"));
    require(find_parameter(run.effect, "s.drag.rate"));
    require(!mote_sim_set(run.sim, "s.gravity.region.radius", &(float){2}, 1, NULL));
    run_close(&run);
}

#define FAR_BALL "collide_sphere: {position: [9, 0, 0]}, "
#define STICKY_FLOOR "collide_plane: {response: stick}"

// A point has stuck to a floor at y = 1, which the host has put there. Returns its y, half a second
// after a change to a scene with these colliders.
static float height_after_edit(const char *colliders) {
    static const char scene[] = ONE_SYSTEM "    emit: [point: {count: 1, position: [0, 1.01, 0]}]\n"
                                           "    forces: [gravity]\n    update: [%s]\n";
    running runs[2];
    for (int i = 0; i < 2; i++) {
        run_open(&runs[i], scene_text(scene, i ? colliders : FAR_BALL STICKY_FLOOR), NULL);
        require(mote_sim_set(runs[i].sim, "s.collide_plane.position", (float[]){0, 1, 0}, 3, NULL));
        if (i == 1)
            assert_int_equal(mote_sim_inherit(runs[1].sim, runs[0].sim, NULL), 1);
        run_steps(&runs[i], 30);
    }

    float height = run_points(&runs[1])->y[0];
    run_close(&runs[0]);
    run_close(&runs[1]);
    return height;
}

TEST(after_inheriting_colliders_start_where_the_host_set_them) {
    assert_near(height_after_edit(FAR_BALL STICKY_FLOOR), 1, 1e-5);
}

TEST(a_stuck_point_still_collides_once_the_colliders_are_renumbered) {
    assert_near(height_after_edit(STICKY_FLOOR), 1, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parameters_are_listed_as_declared),
        cmocka_unit_test(a_goals_and_a_patchs_names_are_also_settings),
        cmocka_unit_test(every_file_is_reported_even_a_missing_one_on_threads),
        cmocka_unit_test(an_unchanged_scene_goes_on_as_if_nothing_happened),
        cmocka_unit_test(a_new_force_acts_on_the_old_points),
        cmocka_unit_test(a_system_that_cannot_take_the_points_starts_afresh),
        cmocka_unit_test(points_past_the_capacity_are_counted),
        cmocka_unit_test(only_a_fresh_sim_inherits),
        cmocka_unit_test(the_first_children_of_a_fresh_system_survive_a_snapshot),
        cmocka_unit_test(a_new_trail_takes_nothing_of_the_integrators),
        cmocka_unit_test(a_region_lists_only_what_its_shape_has),
        cmocka_unit_test(after_inheriting_colliders_start_where_the_host_set_them),
        cmocka_unit_test(a_stuck_point_still_collides_once_the_colliders_are_renumbered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
