// Sims that the host moves and changes, on the device against the CPU.
#include "mote/replace.h"
#include "sim_pair.h"

#define TOLERANCE 1e-4

TEST(a_change_before_the_first_step_reaches_the_burst_and_the_prewarm) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM "    emit: [sphere: {count: 50, rate: 100, speed: 1, life: 0.07}]\n"
                         "prewarm: 0.1\n",
              NULL);
    mote_sim *sims[] = {pair.cpu.sim, pair.gpu.sim};
    for (int i = 0; i < 2; i++) {
        require(mote_sim_set(sims[i], "s.sphere.speed", &(float){5}, 1, NULL));
        require(mote_sim_teleport(sims[i], mote_vec3_make(9, 0, 0), mote_quat_identity(), NULL));
    }

    pair_step(&pair, 1);
    assert_near(column_moments(pair.gpu.sim, "s", "P.x").mean, 9, 1);
    pair_check_agreement(&pair, "a restart", TOLERANCE);
    pair_close(&pair);
}

TEST(frames_between_steps_give_the_same_births) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM "    emit: [point: {rate: 900, per_metre: 7, inherit_velocity: 0.1}]\n"
                         "    capacity: 1000\n",
              NULL);
    mote_sim *sims[] = {pair.cpu.sim, pair.gpu.sim};
    for (int i = 0; i < 2 * 24; i++) {
        int frame = i / 2;
        mote_vec3 position = mote_vec3_make(0.01f * (float)(frame * frame), 0, 0);
        require(mote_sim_set_emitting(sims[i % 2], frame % 5 != 3, NULL));
        require(mote_sim_move(sims[i % 2], position, mote_quat_identity(), NULL));
        require(mote_sim_advance(sims[i % 2], 1.0 / 144, NULL));
    }

    assert_between(run_count(&pair.gpu), 130, 170);
    pair_check_agreement(&pair, "short frames", TOLERANCE);
    pair_close(&pair);
}

TEST(first_looks_and_interpolated_looks_agree) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.interpolate = true;
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM
              "    emit: [box: {count: 99, respawn: true, life: {between: [0.02, 0.1]}}]\n"
              "    update: [size_over_life, color_over_life]\n",
              &(run_setup){.sim = &desc});
    for (int frame = 0; frame < 9; frame++) {
        run_seek(&pair.cpu, frame / 70.0);
        run_seek(&pair.gpu, frame / 70.0);
        assert_between(pair_difference(&pair), 0, TOLERANCE);

        const float *expected = mote_sim_display_column(pair.cpu.sim, NULL, "pscale");
        mote_gl_range range = mote_gl_sim_display_column(pair.gpu.sim, NULL, "pscale");
        float found[99];
        read_range(range, found, sizeof found);
        for (int row = 0; row < 99; row++)
            assert_near(found[row], expected[row], TOLERANCE);
    }
    pair_close(&pair);
}

TEST(ribbons_get_the_same_last_points) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM "    emit: [box: {count: 40, speed: 3, life: {between: [0.02, 0.2]}}]\n"
                         "  - name: t\n    draw: [ribbons]\n"
                         "    emit: [point: {source: s, rate: 1, stop_time: 0.11}]\n",
              NULL);
    pair_step(&pair, 9);
    assert_int_equal(mote_sim_points(pair.gpu.sim, "t")->count, 2 * 40);
    pair_check_agreement(&pair, "last points", TOLERANCE);
    pair_close(&pair);
}

TEST(trails_break_at_the_same_teleports) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM
              "    emit: [point: {count: 5, velocity: [6.0 + id, 0, 0]}]\n"
              "    update: [kernel: {code: 'void main() {if (P.x > 1.01) P.x -= 9.0;}'}]\n"
              "  - name: t\n    draw: [ribbons]\n    emit: [point: {source: s, per_metre: 1.1}]\n",
              NULL);
    pair_step(&pair, 12);
    assert_between(mote_sim_points(pair.gpu.sim, "t")->count, 5 * 3, 5 * 4);
    pair_check_agreement(&pair, "teleports", TOLERANCE);
    pair_close(&pair);
}

// The count reaches the rate at most 2/15 s late.
TEST(a_rate_counts_the_particles) {
    sim_pair pair;
    pair_open(&pair, ONE_SYSTEM "    emit: [point: {rate: 'TDNumElements() < 10u ? 60.0 : 0.0'}]\n",
              NULL);
    run_steps(&pair.gpu, 40);
    assert_between(run_count(&pair.gpu), 10, 19);
    pair_close(&pair);
}

TEST(a_scaled_and_mirrored_sim_agrees_also_after_a_restart) {
    mote_sim_desc desc = mote_sim_defaults();
    desc.position = mote_vec3_make(3, 1, 2);
    desc.rotation = mote_quat_normalize(mote_quat_make(0.3f, -0.5f, 0.2f, 0.8f));
    desc.scale = 2;
    desc.mirrored = true;
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM
              "    space: local\n"
              "    emit: [sphere: {count: 20, rate: 100, speed: 1, life: 0.11}]\n"
              "    forces: [gravity: {space: world}]\n"
              "  - name: children\n"
              "    emit: [point: {source: s, event: death, count: 1, inherit_velocity: 1}]\n"
              "    capacity: 100\n"
              "    forces: [vortex: {space: local}]\n",
              &(run_setup){.sim = &desc});
    for (int i = 0; i < 2; i++) {
        pair_step(&pair, 12);
        pair_check_agreement(&pair, "a scaled sim", TOLERANCE);
        assert_near(mote_sim_points(pair.gpu.sim, "s")->x[0],
                    mote_sim_points(pair.cpu.sim, "s")->x[0], TOLERANCE);
        desc.scale = 0.5f;
        require(mote_sim_restart(pair.cpu.sim, &desc, NULL) &&
                mote_sim_restart(pair.gpu.sim, &desc, NULL));
    }
    pair_close(&pair);
}

TEST(a_mesh_that_the_host_replaces_in_each_frame_reaches_the_device) {
    sim_pair pair;
    pair_open(&pair, ONE_SYSTEM "    emit: [mesh: {file: tetrahedron.obj, rate: 600, life: 1}]\n",
              &(run_setup){.path = PROJECT_ROOT "/tests/faults/scenes/a.yaml"});
    for (int frame = 0; frame < 5; frame++) {
        float y = (float)(10 + frame);
        mote_mesh_desc given = mote_mesh_defaults();
        given.positions = (const mote_vec3[]){{0, y, 0}, {0, y, 1}, {1, y, 0}};
        given.indices = (const uint32_t[]){0, 1, 2};
        given.vertex_count = 3;
        given.triangle_count = 1;
        require(mote_sim_replace_mesh(pair.cpu.sim, "tetrahedron.obj", &given, NULL) &&
                mote_sim_replace_mesh(pair.gpu.sim, "tetrahedron.obj", &given, NULL));
        pair_step_on_device(&pair, 1);
    }
    assert_near(column_moments(pair.gpu.sim, "s", "P.y").mean, 12, 1e-3);
    pair_check_agreement(&pair, "a replaced mesh", TOLERANCE);
    pair_close(&pair);
}

TEST(a_height_map_that_the_host_replaces_reaches_the_device) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM
              "    emit: [point: {count: 1, speed: 0, position: [0, 5, 0]}]\n"
              "    forces: [gravity]\n"
              "    update: [collide_height: {file: hills.png, size: [2, 4, 2], bounce: 0}]\n",
              &(run_setup){.path = PROJECT_ROOT "/tests/faults/scenes/a.yaml"});
    for (int quarters = 4; quarters >= 3; quarters--) {
        float pixels[8 * 8];
        for (int i = 0; i < COUNT_OF(pixels); i++)
            pixels[i] = (float)quarters / 4;
        mote_image level = {8, 8, MOTE_PIXEL_GRAY_FLOAT, pixels};
        require(mote_sim_replace_image(pair.cpu.sim, "hills.png", &level, NULL) &&
                mote_sim_replace_image(pair.gpu.sim, "hills.png", &level, NULL));
        pair_step_on_device(&pair, 45);
        assert_near(column_moments(pair.gpu.sim, "s", "P.y").mean, quarters, 0.01);
    }
    pair_close(&pair);
}

TEST(a_ribbon_that_is_listed_before_its_parents_ends_in_the_same_step) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM
              "    draw: [ribbons]\n    substeps: 2\n    emit: [point: {source: p, rate: 1}]\n"
              "  - name: p\n    emit: [box: {count: 40, speed: 3, life: 0.04}]\n",
              NULL);
    pair_step(&pair, 3);
    assert_int_equal(mote_sim_points(pair.gpu.sim, "s")->count, 2 * 40);
    pair_step(&pair, 2);
    pair_check_agreement(&pair, "late trails", TOLERANCE);
    pair_close(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_before_the_first_step_reaches_the_burst_and_the_prewarm),
        cmocka_unit_test(frames_between_steps_give_the_same_births),
        cmocka_unit_test(first_looks_and_interpolated_looks_agree),
        cmocka_unit_test(ribbons_get_the_same_last_points),
        cmocka_unit_test(trails_break_at_the_same_teleports),
        cmocka_unit_test(a_scaled_and_mirrored_sim_agrees_also_after_a_restart),
        cmocka_unit_test(a_mesh_that_the_host_replaces_in_each_frame_reaches_the_device),
        cmocka_unit_test(a_height_map_that_the_host_replaces_reaches_the_device),
        cmocka_unit_test(a_rate_counts_the_particles),
        cmocka_unit_test(a_ribbon_that_is_listed_before_its_parents_ends_in_the_same_step),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
