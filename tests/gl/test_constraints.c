// Rope and cloth on the device.
#include "sim_pair.h"
#include "support/catenary.h"
#include "support/cloth.h"

#include <math.h>
#include <stdio.h>

static void step_and_compare(sim_pair *pair, int steps, const char *what, double tolerance) {
    pair_step_on_device(pair, steps);
    pair_check_agreement(pair, what, tolerance);
}

// 40 by 30 points fit one work group, and 50 by 40 do not.
TEST(steps_of_cloth_agree_as_it_tears) {
    const int sizes[][2] = {{40, 30}, {50, 40}};
    for (int i = 0; i < COUNT_OF(sizes); i++) {
        sim_pair pair;
        pair_open(
            &pair,
            scene_text(ONE_SYSTEM
                       "    emit:\n      - point: {count: 5}\n"
                       "      - cloth: {columns: %d, rows: %d, across: [1, 0, 0], down: [0, 0, 1], "
                       "mass: 0.001}\n"
                       "    forces: [gravity]\n    update:\n"
                       "      - constraints: {pin: 'id >= 5 && uv.y == 0.0', shear: 0.01, bending: "
                       "0.001, drag: 6, wind: 'vec3(1.0, 3.0 * P.x, 2.0)', rate: 600}\n"
                       "      - kernel: {code: 'void main() { if (id %% 11 == 0 && time > 0.01) "
                       "kill(); }'}\n",
                       sizes[i][0], sizes[i][1]),
            NULL);
        int born = run_count(&pair.gpu);
        step_and_compare(&pair, 1, "cloth", 2e-5);
        step_and_compare(&pair, 4, "torn cloth", 1e-4);
        require(run_count(&pair.gpu) < born);
        check_with_glslang(pair.gpu.sim);
        pair_close(&pair);
    }
}

TEST(one_cloth_catches_another_as_on_the_cpu) {
    sim_pair pair;
    pair_open(&pair, scene_text(SHEET_OVER_HAMMOCK, 0.04), NULL);
    step_and_compare(&pair, 8, "two cloths", 1e-2);
    assert_int_equal(count_crossings(mote_sim_points(pair.gpu.sim, NULL), SHEET_SIDE), 0);
    assert_between(run_floats(&pair.gpu, "P.y")[256 + 136], 0, 0.07);
    pair_close(&pair);
}

TEST(coarse_cloth_catches_fine_cloth_as_on_the_cpu) {
    sim_pair pair;
    pair_open(&pair, SCRAP_OVER_HAMMOCK, NULL);
    step_and_compare(&pair, 10, "fine on coarse", 1e-2);
    const float *y = run_floats(&pair.gpu, "P.y");
    for (int row = 12; row < run_count(&pair.gpu); row++)
        assert_between(y[row], fminf(y[1], y[5]), 0.02);
    check_with_glslang(pair.gpu.sim);
    pair_close(&pair);
}

TEST(fast_layers_keep_their_order) {
    for (int has_floor = 0; has_floor < 2; has_floor++) {
        running run;
        run_open(&run,
                 has_floor ? scene_text(THREE_SHEETS, 12.0, 12.0, 12.0, ", collide_plane")
                           : scene_text(THREE_SHEETS, 0.0, 0.0, 50.0, ""),
                 &(run_setup){.create = create_on_gpu});
        run_steps(&run, 1 + has_floor);
        check_three_sheets_in_order(&run);
        run_close(&run);
    }
}

TEST(a_pole_holds_a_coarse_cloth_between_its_points) {
    running run;
    run_open(&run, scene_text(SHEET_OVER_COLLIDER, 8, 8, 0.01, THIN_POLE),
             &(run_setup){.create = create_on_gpu});
    assert_between(worst_poke(&run, 8, 10, &(mote_vec3){0}, 1), -0.002, 0.003);
    run_close(&run);
}

TEST(a_pole_stops_a_hem) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [cloth: {columns: 3, rows: 3, position: [0.02, -1, -0.07], "
                        "across: [0.2, 0, 0], down: [0, 0, 0.2], vel: [-2, 0, 0]}]\n"
                        "    update: [constraints, " THIN_POLE "]\n",
             &(run_setup){.create = create_on_gpu});
    assert_int_equal(count_steps_impaled(&run, 3, 3, 1, 0), 0);
    run_close(&run);
}

TEST(so_does_one_among_others) {
    running run;
    run_open(&run, HEM_AMONG_POLES, &(run_setup){.create = create_on_gpu});
    assert_int_equal(count_steps_impaled(&run, 2, 4, 1, 0), 0);
    run_close(&run);
}

TEST(cloth_that_is_thrown_at_a_floor_does_not_tangle) {
    running run;
    run_open(&run, scene_text(THROWN_CURTAIN, 24, 24, 20), &(run_setup){.create = create_on_gpu});
    run_steps(&run, 5);
    assert_int_equal(count_crossings(mote_sim_points(run.sim, NULL), 24), 0);
    run_close(&run);
}

TEST(light_cloth_bears_heavy_cloth) {
    running run;
    run_open(&run, scene_text(FINE_OVER_COARSE, 0.001, 1.0, 0.025),
             &(run_setup){.create = create_on_gpu});
    assert_between(worst_sinking(&run, 8), -0.018, 0);
    run_close(&run);
}

TEST(a_rope_that_hangs_over_a_collider_agrees) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM
              "    emit: [rope: {count: 41, from: [-1, 0.03, 0], to: [1, 0.03, 0]}]\n"
              "    forces: [gravity, drag: {rate: 3}]\n"
              "    update: [constraints, collide_sphere: {radius: 0.03, bounce: 0, friction: 1}]\n",
              NULL);
    step_and_compare(&pair, 30, "rope over a ball", 0.02);
    const float *y = run_floats(&pair.gpu, "P.y");
    assert_between(hypotf(run_floats(&pair.gpu, "P.x")[21], y[21] - y[20]), 0.049, 0.051);
    pair_close(&pair);
}

TEST(the_default_rate_follows_a_heavy_weight) {
    for (int i = 0; i < 2; i++) {
        running run;
        run_open(&run, unforeseen_links[i], &(run_setup){.create = create_on_gpu});
        check_hanging_length(&run, 6);
        run_close(&run);
    }
}

TEST(cloth_is_ready_for_a_spinning_collider) {
    running run;
    run_open(&run, scene_text(STRUCK_CURTAIN, "'time - 1.0'", SWINGING_BAT),
             &(run_setup){.create = create_on_gpu});
    assert_between(worst_stretch(&run, 24, 3), 0.01, 0.15);
    run_close(&run);
}

// With fewer points, but still too many for one work group.
TEST(the_flag_takes_few_dispatches) {
    running run;
    run_open(&run, NULL,
             &(run_setup){.path = PROJECT_ROOT "/examples/flag.yaml",
                          .create = create_on_gpu,
                          .settings = {"flag.cloth.columns=46", "flag.cloth.rows=42"}});
    uint64_t before = gpu->dispatches;
    run_steps(&run, 1);
    assert_between((double)(gpu->dispatches - before), 52, 200);
    run_close(&run);
}

// The rate takes more small steps than one dispatch may.
TEST(a_stiff_rope_agrees_on_a_floor_and_loses_only_its_faulty_point) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM
              "    emit: [rope: {count: 30, sag: 0.1}]\n"
              "    forces:\n      - gravity\n"
              "      - kernel: {code: 'void main() { if (id == 20 && time > 0.02) "
              "accel.x = uintBitsToFloat(0x7fc00000u); }'}\n"
              "    update:\n"
              "      - constraints: {pin: 'id == 0', bending: 0.5, stretch: 1e-4, rate: 30000}\n"
              "      - collide_plane: {position: [0, -0.101, 0], bounce: 0}\n",
              NULL);
    step_and_compare(&pair, 1, "rope", 2e-5);
    step_and_compare(&pair, 4, "cut rope", 1e-2);
    assert_int_equal(run_count(&pair.gpu), 29);
    pair_close(&pair);
}

TEST(slow_a_rope_hangs_as_a_catenary) {
    sim_pair pair;
    pair_open(&pair,
              "mote: 1\nstep_rate: 20\nsystems:\n  - name: s\n"
              "    emit: [rope: {count: 31, from: [-1, 0, 0], to: [1, 0, 0]}]\n"
              "    forces: [gravity, drag: {rate: 5}]\n"
              "    update:\n"
              "      - constraints: {pin: 'id % 30 == 0', rate: 2000, anchor: "
              "'vec3(sign(P.x) * max(1.0 - time, 0.6), 0.0, 0.0)'}\n",
              NULL);
    assert_int_equal(pair_count_read_backs(&pair, 70), 0);

    double a = catenary_scale(2, 1.2);
    double sag = a * (cosh(0.6 / a) - 1);
    const float *x = run_floats(&pair.gpu, "P.x");
    const float *y = run_floats(&pair.gpu, "P.y");
    double worst = 0;
    for (int i = 0; i < 31; i++)
        worst = fmax(worst, fabs(y[i] + sag - a * (cosh(x[i] / a) - 1)));
    printf("catenary: within %.2f%% of its sag\n", 100 * worst / sag);
    assert_between(worst, 1e-9, 0.005 * sag);

    // A velocity is a small step's travel times the rate, and so is the rounding in it.
    step_and_compare(&pair, 1, "hanging rope", 1e-2);
    pair_close(&pair);
}

TEST(slow_a_curved_sheet_springs_back_from_a_dent) {
    sim_pair pair;
    pair_open(&pair, INVERTED_ARCH, NULL);
    run_steps(&pair.gpu, 3);
    require(height_of_arch(&pair.gpu) < -0.1);
    run_steps(&pair.gpu, 60);
    assert_near(height_of_arch(&pair.gpu), 0.2, 0.01);
    pair_close(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steps_of_cloth_agree_as_it_tears),
        cmocka_unit_test(one_cloth_catches_another_as_on_the_cpu),
        cmocka_unit_test(coarse_cloth_catches_fine_cloth_as_on_the_cpu),
        cmocka_unit_test(fast_layers_keep_their_order),
        cmocka_unit_test(a_pole_holds_a_coarse_cloth_between_its_points),
        cmocka_unit_test(a_pole_stops_a_hem),
        cmocka_unit_test(so_does_one_among_others),
        cmocka_unit_test(cloth_that_is_thrown_at_a_floor_does_not_tangle),
        cmocka_unit_test(light_cloth_bears_heavy_cloth),
        cmocka_unit_test(a_rope_that_hangs_over_a_collider_agrees),
        cmocka_unit_test(the_default_rate_follows_a_heavy_weight),
        cmocka_unit_test(cloth_is_ready_for_a_spinning_collider),
        cmocka_unit_test(the_flag_takes_few_dispatches),
        cmocka_unit_test(a_stiff_rope_agrees_on_a_floor_and_loses_only_its_faulty_point),
        cmocka_unit_test(slow_a_rope_hangs_as_a_catenary),
        cmocka_unit_test(slow_a_curved_sheet_springs_back_from_a_dent),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
