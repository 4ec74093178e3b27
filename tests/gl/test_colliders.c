// Colliders on the device, above all the GLSL port of the mesh sweep, against the CPU.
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

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_collider_that_the_host_moves_gives_the_same_bounces),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
