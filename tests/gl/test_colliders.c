// Colliders on the device, above all its searches of lists and meshes, against the CPU.
#include "mote/colliders.h"
#include "sim_pair.h"
#include "support/scratch.h"

#include <math.h>
#include <stdio.h>

// 512 triangles of hills, so that the tree has several levels.
static void write_hills(scratch *folder) {
    FILE *file = fopen(scratch_path(folder, "hills.obj"), "w");
    require(file);
    for (int z = -8; z <= 8; z++)
        for (int x = -8; x <= 8; x++)
            fprintf(file, "v %g %g %g\n", 0.25 * x, 0.2 * sin(0.7 * x) * cos(0.5 * z), 0.25 * z);
    for (int i = 0; i < 256; i++) {
        int corner = 1 + i + i / 16;
        fprintf(file, "f %d %d %d %d\n", corner, corner + 17, corner + 18, corner + 1);
    }
    fclose(file);
}

TEST(a_collider_that_the_host_moves_gives_the_same_bounces) {
    const char *const colliders[] = {"collide_mesh: {file: hills.obj",
                                     "collide_mesh: {file: hills.obj, point_radius: 0.05",
                                     "collide_box: {size: [3, 0.1, 3], rotation: [9, 0, 0]"};
    scratch folder;
    scratch_open(&folder);
    write_hills(&folder);

    for (int i = 0; i < COUNT_OF(colliders); i++) {
        sim_pair pair;
        pair_open(&pair,
                  scene_text(ONE_SYSTEM "    emit: [disc: {count: 300, position: [0, 0.5, 0], "
                                        "velocity: [1, -8, 0]}]\n    update: [%s, name: c}]\n",
                             colliders[i]),
                  &(run_setup){.path = scratch_path(&folder, "scene.yaml")});
        for (int step = 0; step < 8; step++) {
            const float position[] = {0, 0.01f * (float)step, 0};
            require(mote_sim_set(pair.cpu.sim, "s.c.position", position, 3, NULL));
            require(mote_sim_set(pair.gpu.sim, "s.c.position", position, 3, NULL));
            pair_step(&pair, 1);
        }
        assert_between(column_moments(pair.gpu.sim, "s", "vel.y").mean, 1, 6);
        assert_between(pair_difference(&pair), 0, 1e-3);
        pair_close(&pair);
    }
    scratch_close(&folder);
}

// Each point is shot at a collider of its own. The next test has meshes in a list.
TEST(a_long_list_gives_the_same_contacts) {
    static const char *const kinds[] = {"box: {rotation: [9, 90 * time, 0]", "sphere: {radius: 0.5",
                                        "field: {file: cube.obj, scale: 0.5, resolution: 8"};
    static char text[8192] =
        ONE_SYSTEM "    emit: [point: {count: 40, position: [2.0 * id + 0.03, 1, 0.01], "
                   "velocity: [0, -9, 0]}]\n    update:\n";
    for (int i = 0; i < 40; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text),
                 "      - collide_%s, name: c%d, position: [%d, 0, 0], point_radius: 0.05}\n",
                 kinds[i % 3], i, 2 * i);

    scratch folder;
    sim_pair pair;
    scratch_open(&folder);
    scratch_write(
        &folder, "cube.obj",
        "v -1 -1 -1\nv 1 -1 -1\nv -1 1 -1\nv 1 1 -1\nv -1 -1 1\nv 1 -1 1\nv -1 1 1\nv 1 1 1\n"
        "f 1 3 4 2\nf 5 6 8 7\nf 1 2 6 5\nf 3 7 8 4\nf 1 5 7 3\nf 2 4 8 6\n");
    pair_open(&pair, text, &(run_setup){.path = scratch_path(&folder, "scene.yaml")});
    pair_step_on_device(&pair, 10);
    assert_between(column_moments(pair.gpu.sim, "s", "vel.y").mean, 4, 4.6);
    assert_between(pair_difference(&pair), 0, 2e-3);
    pair_close(&pair);
    scratch_close(&folder);
}

// The blades turn once in the step, and throw each point at 75 m/s or more.
TEST(fast_blades_strike_alike) {
    const char *const others[] = {"", ", collide_sphere: {position: [0, 99, 0]}"};
    for (int i = 0; i < COUNT_OF(others); i++) {
        sim_pair pair;
        pair_open(
            &pair,
            scene_text(ONE_SYSTEM
                       "    emit: [point: {count: 9, position: [0.2, 0, 0.01 * id]}]\n"
                       "    update: [collide_box: {size: [0.01, 1, 0.44], rotation: [0, 21600 * "
                       "time, 0]}%s]\n",
                       others[i]),
            NULL);
        pair_step(&pair, 1);
        assert_between(hypot(column_moments(pair.gpu.sim, "s", "vel.x").mean,
                             column_moments(pair.gpu.sim, "s", "vel.z").mean),
                       75, 160);
        assert_between(pair_difference(&pair), 0, 2e-3);
        pair_close(&pair);
    }
}

TEST(a_ball_rests_on_a_trench_on_the_device_too) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM
              "    emit: [point: {count: 1, position: [0.02, 0.4, 0]}]\n    forces: [gravity]\n"
              "    update: [collide_height: {height: 'abs(P.x) < 0.18 ? -2.0 : 0.0', point_radius: "
              "0.3, bounce: 0}]\n",
              NULL);
    run_steps(&pair.gpu, 30);
    assert_near(column_moments(pair.gpu.sim, "s", "P.y").mean, 0.24, 0.01);
    pair_close(&pair);
}

TEST(the_hosts_colliders_come_and_go_on_the_device_too) {
    host owner;
    host_open(&owner, 1, MOTE_SIMD_BEST);
    mote_sim_desc shared = mote_sim_defaults();
    mote_colliders *set = shared.colliders = mote_colliders_create(owner.context, NULL, NULL);
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM
              "    emit: [point: {count: 2, position: [3 * id, 1, 0.1], velocity: [0, -12, 0]}]\n"
              "    update: [collide_world: {bounce: 0}]\n",
              &(run_setup){.sim = &shared});
    pair_step_on_device(&pair, 1);

    mote_collider_desc desc = mote_collider_defaults();
    int32_t box = mote_colliders_add(set, &desc, NULL);
    desc.shape = MOTE_COLLIDER_MESH;
    desc.mesh = mote_colliders_add_mesh(set, (mote_vec3[]){{2, 0, -1}, {4, 0, -1}, {3, 0, 1}}, 3,
                                        (uint32_t[]){0, 1, 2}, 1, NULL);
    int32_t triangle = mote_colliders_add(set, &desc, NULL);
    pair_step_on_device(&pair, 6);
    assert_near(column_moments(pair.gpu.sim, "s", "P.y").mean, 0.25, 1e-4);

    require(mote_colliders_remove(set, box, NULL));
    require(
        mote_colliders_move(set, triangle, mote_vec3_make(0, 1, 0), mote_quat_identity(), NULL));
    pair_step_on_device(&pair, 1);
    assert_near(column_moments(pair.gpu.sim, "s", "vel.y").mean, 30, 1e-2);
    assert_between(pair_difference(&pair), 0, 1e-3);
    pair_close(&pair);
    mote_colliders_destroy(set);
    host_close(&owner);
}

TEST(a_still_collider_that_the_host_starts_to_spin_strikes_alike) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM "    emit: [point: {count: 9, position: [0.2, 0, 0.01 * id]}]\n"
                         "    update: [collide_box: {size: [0.01, 1, 0.44], name: c}]\n",
              NULL);
    pair_step(&pair, 1);
    require(mote_sim_set(pair.cpu.sim, "s.c.rotation", (float[]){0, 170, 0}, 3, NULL));
    require(mote_sim_set(pair.gpu.sim, "s.c.rotation", (float[]){0, 170, 0}, 3, NULL));
    pair_step(&pair, 2);
    assert_between(hypot(column_moments(pair.gpu.sim, "s", "vel.x").mean,
                         column_moments(pair.gpu.sim, "s", "vel.z").mean),
                   35, 75);
    assert_between(pair_difference(&pair), 0, 2e-3);
    pair_close(&pair);
}

TEST(a_rising_formula_strikes_on_the_device_too) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM "    emit: [point: {count: 1, position: [0, 0.12, 0]}]\n"
                         "    update: [collide_field: {distance: 'P.y - 3.0 * time', bounce: 1}]\n",
              NULL);
    run_steps(&pair.gpu, 5);
    assert_near(column_moments(pair.gpu.sim, "s", "vel.y").mean, 6, 0.02);
    pair_close(&pair);
}

TEST(a_formula_that_the_host_raises_strikes_on_the_device_too) {
    sim_pair pair;
    pair_open(&pair,
              "parameters: {level: 0}\n" ONE_SYSTEM "    substeps: 2\n"
              "    emit: [point: {count: 1, position: [0, 0.12, 0]}]\n"
              "    update: [collide_height: {height: level, bounce: 1}]\n",
              NULL);
    for (int step = 0; step < 5; step++) {
        require(mote_sim_set(pair.gpu.sim, "level", &(float){0.05f * (float)step}, 1, NULL));
        run_steps(&pair.gpu, 1);
    }
    assert_near(column_moments(pair.gpu.sim, "s", "vel.y").mean, 6, 0.02);
    pair_close(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_long_list_gives_the_same_contacts),
        cmocka_unit_test(fast_blades_strike_alike),
        cmocka_unit_test(a_ball_rests_on_a_trench_on_the_device_too),
        cmocka_unit_test(the_hosts_colliders_come_and_go_on_the_device_too),
        cmocka_unit_test(a_collider_that_the_host_moves_gives_the_same_bounces),
        cmocka_unit_test(a_still_collider_that_the_host_starts_to_spin_strikes_alike),
        cmocka_unit_test(a_rising_formula_strikes_on_the_device_too),
        cmocka_unit_test(a_formula_that_the_host_raises_strikes_on_the_device_too),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
