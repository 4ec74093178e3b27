// One effect, started in many ways: scaled, mirrored, restarted, in bursts and with less detail;
// and forces and colliders with a `space`.
#include "mote/snapshot.h"
#include "support/scenes.h"

#include <stdlib.h>

static const mote_vec3 away = {30, 5, -20};

static mote_sim_desc posed(float scale, bool mirrored) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.position = away;
    desc.rotation = mote_quat_normalize(mote_quat_make(0.3f, -0.5f, 0.2f, 0.8f));
    desc.scale = scale;
    desc.mirrored = mirrored;
    return desc;
}

static mote_vec3 position_of(const mote_points *points, int row) {
    return mote_vec3_make(points->x[row], points->y[row], points->z[row]);
}

static mote_vec3 to_world(const mote_sim_desc *desc, mote_vec3 local) {
    local.x *= desc->mirrored ? -1.0f : 1.0f;
    return mote_vec3_add(mote_quat_rotate(desc->rotation, mote_vec3_scale(local, desc->scale)),
                         desc->position);
}

// The scene, at a pose, must be the one at the origin, moved there.
static void expect_similar(const char *text, const char *system) {
    for (int mirrored = 0; mirrored < 2; mirrored++) {
        mote_sim_desc desc = posed(2.5f, mirrored);
        running plain, moved;
        run_open(&plain, text, NULL);
        run_open(&moved, text, &(run_setup){.sim = &desc});
        run_steps(&plain, 40);
        run_steps(&moved, 40);

        const mote_points *expected = mote_sim_points(plain.sim, system);
        const mote_points *found = mote_sim_points(moved.sim, system);
        require(expected->count > 5 && found->count == expected->count);
        for (int row = 0; row < found->count; row++)
            assert_near(mote_vec3_distance(position_of(found, row),
                                           to_world(&desc, position_of(expected, row))),
                        0, 0.01);
        run_close(&plain);
        run_close(&moved);
    }
}

#define SPRAY                                                                                     \
    "    emit: [sphere: {count: 20, rate: 30, life: 9, position: [1, 1, 0], radius: 0.3, speed: " \
    "2}]\n"

TEST(local_forces_work_at_any_pose_and_scale) {
    expect_similar(ONE_SYSTEM SPRAY
                   "    forces:\n"
                   "      - gravity: {space: local}\n"
                   "      - radial: {space: local, position: [0, 1, 0], region: {radius: 1.5}}\n"
                   "      - vortex: {space: local}\n"
                   "      - curl: {space: local}\n"
                   "      - lorentz: {space: local, magnetic: [0, 1, 2]}\n"
                   "      - drag: {rate: 1}\n",
                   NULL);
}

TEST(local_colliders_work_at_any_pose_and_scale) {
    expect_similar(
        ONE_SYSTEM SPRAY
        "    forces: [gravity: {space: local}]\n"
        "    update:\n"
        "      - collide_plane: {space: local, normal: [0.2, 1, 0]}\n"
        "      - collide_box: {space: local, position: [2, 0, 0], rotation: [0, 20, 10]}\n",
        NULL);
}

TEST(a_local_system_and_its_children_scale_too) {
    const char *text = ONE_SYSTEM
        "    space: local\n"
        "    emit: [sphere: {count: 20, life: 0.3, position: [1, 1, 0], speed: 2}]\n"
        "    forces: [gravity]\n"
        "  - name: children\n"
        "    emit: [point: {source: s, event: death, count: 1, speed: 0, inherit_velocity: 1}]\n";
    expect_similar(text, "children");
    expect_similar(ONE_SYSTEM "    space: local\n" SPRAY "    forces: [gravity]\n", NULL);
}

TEST(gravity_points_down_in_a_tilted_local_system) {
    mote_sim_desc desc = posed(2, true);
    running run;
    run_open(&run,
             ONE_SYSTEM "    space: local\n    integrator: verlet\n"
                        "    emit: [point: {count: 1, speed: 0}]\n"
                        "    forces: [gravity: {space: world}]\n"
                        "    update: [collide_plane: {space: world, bounce: 0}]\n",
             &(run_setup){.sim = &desc});
    run_steps(&run, 30);
    assert_near(mote_vec3_distance(position_of(run_points(&run), 0),
                                   mote_vec3_make(30, 5 - 9.81f / 8, -20)),
                0, 1e-3);
    run_steps(&run, 60);
    assert_near(run_points(&run)->y[0], 0, 1e-2);
    run_close(&run);
}

TEST(glsl_reads_the_pose_even_after_a_shift) {
    mote_sim_desc desc = posed(2, true);
    mote_error error;
    running run;
    run_open(&run,
             ONE_SYSTEM "    attributes: {own: vec3, tip: vec3}\n"
                        "    emit: [point: {count: 1, speed: 0, position: [1, 2, 3]}]\n"
                        "    update:\n"
                        "      - kernel:\n"
                        "          code: |\n"
                        "            void main() {\n"
                        "                own = (worldToSim * vec4(P, 1.0)).xyz;\n"
                        "                tip = (simToWorld * vec4(1.0, 2.0, 3.0, 1.0)).xyz - P;\n"
                        "            }\n",
             &(run_setup){.sim = &desc});
    for (int i = 0; i < 2; i++) {
        run_steps(&run, 1);
        assert_near(run_floats(&run, "own.x")[0], 1, 1e-4);
        assert_near(run_floats(&run, "own.z")[0], 3, 1e-4);
        assert_near(run_floats(&run, "tip.x")[0], 0, 1e-4);
        assert_near(run_floats(&run, "tip.y")[0], 0, 1e-4);
        require_ok(mote_sim_shift_origin(run.sim, away, &error), error);
    }
    run_close(&run);
}

TEST(a_space_that_cannot_work_is_refused) {
    assert_contains(
        scene_error(ONE_SYSTEM SPRAY "    forces: [gravity: {space: sim}]\n", NULL).message,
        "local");
    assert_contains(scene_error(ONE_SYSTEM SPRAY
                                "    update: [collide_height: {space: local, height: P.x}]\n",
                                NULL)
                        .message,
                    "worldToSim");
    assert_contains(
        scene_error(ONE_SYSTEM SPRAY "    update: [limit_speed: {space: local}]\n", NULL).message,
        "no parameter");
}

TEST(a_restart_is_a_new_sim_and_allocates_nothing) {
    static const char *const scenes[] = {
        ONE_SYSTEM SPRAY
        "    forces: [gravity, flock]\n    update: [collide_plane: {response: stick}]\n",
        ONE_SYSTEM "    emit: [point: {rate: 100, life: 1}]\n    forces: [gravity]\n",
        "prewarm: 0.2\n" ONE_SYSTEM SPRAY "    forces: [gravity: {space: local}]\n"};
    for (int i = 0; i < COUNT_OF(scenes); i++) {
        mote_error error;
        mote_sim_desc desc = posed(0.5f, true);
        desc.seed = 9;
        running run;
        run_open(&run, scenes[i], NULL);
        require_ok(
            mote_sim_set(run.sim, "s.gravity.acceleration", (float[]){1, -20, 3}, 3, &error) &&
                mote_sim_advance(run.sim, 0.21, &error) &&
                mote_sim_set_emitting(run.sim, false, &error) &&
                mote_sim_shift_origin(run.sim, away, &error),
            error);

        long allocations = run.recorder.allocations;
        require_ok(mote_sim_restart(run.sim, &desc, &error), error);
        run_steps(&run, 20);
        assert_int_equal(run.recorder.allocations, allocations);
        assert_int_equal(mote_sim_hash(run.sim),
                         hash_after(scenes[i], &(run_setup){.sim = &desc}, 20));

        desc.scale = -1;
        require(!mote_sim_restart(run.sim, &desc, &error));
        assert_contains(error.message, "mirrored");
        assert_near(mote_sim_time(run.sim), 20.0 / 60, 1e-9);
        run_close(&run);
    }
}

TEST(a_snapshot_keeps_the_scale_and_the_detail) {
    mote_error error;
    mote_sim_desc desc = posed(3, true);
    running saved, restored;
    run_open(&saved, ONE_SYSTEM SPRAY, &(run_setup){.sim = &desc});
    run_open(&restored, ONE_SYSTEM SPRAY, NULL);
    require_ok(mote_sim_set_detail(saved.sim, 0.5f, &error), error);
    run_steps(&saved, 3);

    size_t size = mote_sim_snapshot_size(saved.sim);
    void *bytes = malloc(size);
    require_ok(mote_sim_save(saved.sim, bytes, size, &error) &&
                   mote_sim_restore(restored.sim, bytes, size, &error),
               error);
    run_steps(&saved, 30);
    run_steps(&restored, 30);
    assert_int_equal(run_points_hash(&saved), run_points_hash(&restored));
    free(bytes);
    run_close(&saved);
    run_close(&restored);
}

TEST(one_sim_serves_bursts_at_many_poses) {
    mote_error error;
    running run;
    run_open(&run,
             ONE_SYSTEM "    capacity: 100\n    emit: [point: {count: 5, speed: 2, spread: 0}]\n",
             NULL);
    mote_quat sideways = mote_quat_normalize(mote_quat_make(0, 0, -1, 1));
    require_ok(mote_sim_set_detail(run.sim, 0, &error) &&
                   mote_sim_burst(run.sim, away, sideways, &error) &&
                   mote_sim_burst(run.sim, mote_vec3_make(0, 0, 7), mote_quat_identity(), &error),
               error);
    run_steps(&run, 30);
    assert_int_equal(run_count(&run), 10);
    assert_near(mote_vec3_distance(position_of(run_points(&run), 0), mote_vec3_make(31, 5, -20)), 0,
                1e-3);
    assert_near(mote_vec3_distance(position_of(run_points(&run), 9), mote_vec3_make(0, 1, 7)), 0,
                1e-3);
    run_close(&run);
}

TEST(detail_thins_births_but_leaves_a_lattice_whole) {
    mote_error error;
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [sphere: {count: 40, rate: 400, life: 5}]\n"
                        "  - name: whole\n    emit: [lattice: {spacing: 0.5}]\n",
             NULL);
    require_ok(mote_sim_set_detail(run.sim, 0.25f, &error), error);
    run_steps(&run, 60);
    assert_int_equal(mote_sim_points(run.sim, "s")->count, 10 + 100);
    assert_int_equal(mote_sim_points(run.sim, "whole")->count, 8);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(local_forces_work_at_any_pose_and_scale),
        cmocka_unit_test(local_colliders_work_at_any_pose_and_scale),
        cmocka_unit_test(a_local_system_and_its_children_scale_too),
        cmocka_unit_test(gravity_points_down_in_a_tilted_local_system),
        cmocka_unit_test(glsl_reads_the_pose_even_after_a_shift),
        cmocka_unit_test(a_space_that_cannot_work_is_refused),
        cmocka_unit_test(a_restart_is_a_new_sim_and_allocates_nothing),
        cmocka_unit_test(a_snapshot_keeps_the_scale_and_the_detail),
        cmocka_unit_test(one_sim_serves_bursts_at_many_poses),
        cmocka_unit_test(detail_thins_births_but_leaves_a_lattice_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
