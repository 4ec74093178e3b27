// Scenes with solvers give the same bits on any threads and instruction set, fused or not.
#include "busy_scenes.h"
#include "mote/neighbours.h"
#include "support/cloth.h"

#include <stdio.h>

// Large enough for its batches to be shared among threads.
static const char *const sail = ONE_SYSTEM
    "    emit: [cloth: {columns: 150, rows: 130}, rope]\n"
    "    forces: [gravity]\n"
    "    update:\n"
    "      - constraints: {pin: \"uv.x == 0.0\", bending: 0.01, shear: 1e-6, rate: 240, drag: 3,\n"
    "                      wind: \"curlNoise(P, 0u)\"}\n";

TEST(cloth_and_rope_give_the_same_bits) {
    char curtain[512];
    snprintf(curtain, sizeof curtain, FALLING_CURTAIN, "rate: 1200");
    const char *const texts[] = {fraying, sail, curtain, SCRAP_OVER_HAMMOCK};
    for (int i = 0; i < COUNT_OF(texts); i++) {
        int steps = texts[i] == sail ? 2 : 40;
        uint64_t expected = hash_after(texts[i], &(run_setup){.unfused = true}, steps);
        FOR_EACH_SIMD(simd) {
            assert_int_equal(
                hash_after(texts[i], &(run_setup){.simd = simd, .threads = simd}, steps), expected);
        }
    }
}

TEST(gravity_and_charge_give_the_same_bits) {
    for (int i = 0; i < COUNT_OF(integrators); i++) {
        const char *text = busy_bodies(integrators[i]);
        uint64_t expected = hash_after(text, &(run_setup){.unfused = true}, 4);
        FOR_EACH_SIMD(simd)
        assert_int_equal(hash_after(text, &(run_setup){.simd = simd, .threads = simd}, 4),
                         expected);
    }
}

// Everything at once, with births, deaths, colliders and kernels, and enough points for two
// workers.
static const char mixed_scene[] =
    "mote: 1\n"
    "systems:\n"
    "  - name: water\n"
    "    emit:\n"
    "      - lattice: {size: [0.7, 0.7, 0.7], jitter: 0.1, life: {between: [0.01, 0.3]}}\n"
    "      - disc: {radius: 0.2, position: [0, 0.4, 0], rate: 3000, life: 1}\n"
    "    forces:\n"
    "      - gravity\n"
    "      - fluid: {sound_speed: 8, viscosity: 0.01, cohesion: 3, tank_min: [-0.35, -9, -0.4]}\n"
    "    update:\n"
    "      - collide_plane: {position: [0, -0.35, 0]}\n"
    "      - kernel: {code: 'void main() { pscale = density; }'}\n"
    "  - name: sand\n"
    "    emit: [box: {size: [2, 2, 0], count: 2100, life: {between: [0.01, 0.3]}}]\n"
    "    forces: [grains: {dimensions: 2, max_speed: 1}]\n"
    "  - name: birds\n"
    "    capacity: 10000\n"
    "    integrator: verlet\n"
    "    emit: [sphere: {radius: 5, count: 9000, rate: 600, speed: 3, spread: 180}]\n"
    "    forces: [flock, flee: {from: hawks}]\n"
    "  - name: hawks\n"
    "    integrator: rk4\n"
    "    emit: [sphere: {radius: 4, count: 20}]\n"
    "    forces: [chase: {prey: birds}, neighbours: {from: birds}]\n";

TEST(neighbours_give_the_same_bits) {
    uint64_t expected = hash_after(mixed_scene, NULL, 3);
    require(points_hash_after(mixed_scene, NULL, 3) != points_hash_after(mixed_scene, NULL, 2));
    require(expected == hash_after(mixed_scene, &(run_setup){.unfused = true}, 3));
    FOR_EACH_SIMD(simd) {
        run_setup setup = {.threads = 1 + (int)simd, .simd = simd};
        require(expected == hash_after(mixed_scene, &setup, 3));
    }
}

TEST(a_step_with_neighbours_allocates_nothing) {
    running run;
    run_open(&run, mixed_scene, &(run_setup){.threads = 2});
    long allocations = run.recorder.allocations;
    run_steps(&run, 3);
    assert_int_equal(run.recorder.allocations, allocations);
    assert_int_equal(run.recorder.warnings, 0);
    run_close(&run);
}

// Only flocks and fluids would use more than a point's nearest.
TEST(points_in_one_spot_warn_if_they_see_too_few) {
    static const char *const forces[] = {"neighbours", "flock", "fluid: {sound_speed: 2}",
                                         "grains: {max_speed: 0.25}"};
    for (int i = 0; i < COUNT_OF(forces); i++) {
        const char *text =
            scene_text(ONE_SYSTEM "    emit: [point: {count: %d}]\n    forces: [%s]\n",
                       MOTE_NEIGHBOUR_CAP + 1, forces[i]);
        running run;
        run_open(&run, text, NULL);
        run_steps(&run, 2);
        assert_int_equal(run_count(&run), MOTE_NEIGHBOUR_CAP + 1);
        assert_int_equal(run.recorder.warnings, i == 1 || i == 2);
        if (run.recorder.warnings > 0) {
            assert_contains(run.recorder.last_warning.message, "4097 points have more than 4096");
            assert_int_equal(run.recorder.last_warning.line, 5);
        }

        uint64_t hash = mote_sim_hash(run.sim);
        run_close(&run);
        require(hash == hash_after(text, &(run_setup){.threads = 3, .simd = MOTE_SIMD_SCALAR}, 2));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cloth_and_rope_give_the_same_bits),
        cmocka_unit_test(gravity_and_charge_give_the_same_bits),
        cmocka_unit_test(neighbours_give_the_same_bits),
        cmocka_unit_test(a_step_with_neighbours_allocates_nothing),
        cmocka_unit_test(points_in_one_spot_warn_if_they_see_too_few),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
