// The operator `gas`, its obstacles, and the forces that particles take from a grid.
#include "support/gas.h"

#define INIT(code) "    init: [kernel: {code: 'void main() { " code " }'}]\n"

static double mean_of(const running *run, const char *column, const char *along) {
    return column_moment(run->sim, "s", column, along, 1) / column_sum(run->sim, "s", column);
}

static double largest(const running *run, const char *column) {
    const float *values = run_floats(run, column);
    double most = 0;
    for (int row = 0, count = run_count(run); row < count; row++)
        most = fmax(most, fabsf(values[row]));
    return most;
}

TEST(a_step_leaves_under_a_hundredth_of_the_divergence) {
    static const char *const cases[][2] = {
        {"cells: [24, 32, 24]", ""},
        {"cells: [21, 17, 19], wrap: closed", ""},
        {"cells: [16, 16, 16], wrap: repeat", ""},
        {"cells: [129, 75], wrap: zero", ""},
        {"cells: [150, 12], wrap: closed", ""},
        {"cells: [40, 40], size: [4, 1]", ""},
        {"cells: [20, 20, 20]", "collide_sphere: {radius: 4},"},
        {"cells: [64, 64]", "collide_box: {size: [40, 0.1, 9]},"},
    };
    for (int i = 0; i < (is_quick_run() ? 2 : COUNT_OF(cases)); i++)
        assert_between(divergence_left(cases[i][0], cases[i][1], "", NULL), 0, 0.01);
}

TEST(a_steady_wind_carries_smoke_at_its_speed) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    grid: {cells: [48, 24], size: [4.8, 2.4]}\n" INIT(
                 "vel = vec3(1.5, -0.5, 0.0); density = heat = exp(-12.0 * dot(P, P));") //
             "    update: [gas: {wind: [1.5, -0.5, 0], buoyancy: 0, vorticity: 0, cooling: 2}]\n",
             NULL);
    double mass = column_sum(run.sim, "s", "density");
    run_steps(&run, 30);
    assert_near(mean_of(&run, "density", "P.x"), 0.75, 0.02);
    assert_near(mean_of(&run, "density", "P.y"), -0.25, 0.02);
    assert_near(column_sum(run.sim, "s", "density"), mass, 0.03 * mass);
    assert_near(column_sum(run.sim, "s", "heat") / column_sum(run.sim, "s", "density"), exp(-1),
                1e-4);

    // Linear interpolation alone would have flattened the peak to under 0.5.
    assert_between(largest(&run, "density"), 0.75, 1);
    run_close(&run);
}

TEST(a_wind_sets_still_air_moving) {
    running run;
    run_open(&run,
             ONE_SYSTEM
             "    grid: {cells: [16, 16], size: [1, 1]}\n    update: [gas: {wind: [-1, 0, 0]}]\n",
             NULL);
    run_steps(&run, 180);
    assert_near(column_sum(run.sim, "s", "vel.x") / 256, -1, 0.05);
    run_close(&run);
}

// A round blob has to push aside as much air again, so it takes half the acceleration.
TEST(a_hot_disc_rises_and_a_heavy_one_sinks) {
    const char *const keys[] = {"buoyancy: 2", "buoyancy: 0, weight: 2"};
    for (int i = 0; i < 2; i++) {
        running run;
        run_open(&run,
                 scene_text(ONE_SYSTEM "    grid: {cells: [64, 64]}\n" INIT(
                                "density = heat = float(length(P) < 7.0);") //
                            "    update: [gas: {%s, vorticity: 0, cooling: 0}]\n",
                            keys[i]),
                 NULL);
        run_steps(&run, 6);
        assert_near(mean_of(&run, "density", "vel.y"), i ? -0.1 : 0.1, 0.01);
        run_close(&run);
    }
}

static double spin_after_a_second(double vorticity) {
    running run;
    run_open(&run,
             scene_text(ONE_SYSTEM "    grid: {cells: [32, 32], size: [2, 2]}\n" INIT(
                            "vel = 9.0 * vec3(-P.y, P.x, 0.0) * exp(-20.0 * dot(P, P));") //
                        "    update: [gas: {vorticity: %g}]\n",
                        vorticity),
             NULL);
    run_steps(&run, 60);
    double spin = largest(&run, "vel.x");
    run_close(&run);
    return spin;
}

TEST(vorticity_confinement_keeps_an_eddy_spinning) {
    assert_between(spin_after_a_second(0.5) / spin_after_a_second(0), 1.3, 5);
}

// Smoke wells up under a slanted wall with no thickness, which comes after `gas` in the list.
#define LID                                                                                        \
    ONE_SYSTEM "    grid: {cells: [32, 32], size: [2, 2], wrap: closed}\n" INIT(                   \
        "density = heat = float(distance(P.xy, vec2(0.0, -0.5)) < 0.3);") "    update: [gas: "     \
                                                                          "{buoyancy: 3, "         \
                                                                          "cooling: 0}, "          \
                                                                          "collide_box: {size: "   \
                                                                          "[%g, 1e-4, 1], "        \
                                                                          "rotation: [0, 0, 10], " \
                                                                          "position: [0, 0, "      \
                                                                          "0]}]\n"

static double smoke_above_lid(double width) {
    running run;
    run_open(&run, scene_text(LID, width), NULL);
    run_steps(&run, 120);
    double above = 0;
    for (int row = 0; row < run_count(&run); row++)
        if (run_floats(&run, "P.y")[row] > 0.1763 * run_floats(&run, "P.x")[row])
            above += run_floats(&run, "density")[row];
    assert_between(column_sum(run.sim, "s", "density"), 40, 110); // 72 at first
    run_close(&run);
    return above;
}

TEST(smoke_goes_around_a_thin_wall_and_not_through_it) {
    assert_between(smoke_above_lid(3), 0, 1e-6);
    assert_between(smoke_above_lid(0.3), 15, 110);
}

// A jet strikes a wall with no thickness, at eight cells a step.
TEST(a_fast_jet_does_not_jump_over_a_thin_wall) {
    for (int side = -1; side <= 1; side += 2) {
        running run;
        run_open(
            &run,
            scene_text(
                ONE_SYSTEM
                "    grid: {cells: [32, 32], size: [2, 2], wrap: closed}\n    update:\n"
                "      - kernel: {code: 'void main() { if (P.y < 0.0875 * P.x - 0.03) density = "
                "1.0; "
                "if (abs(P.x) < 0.2 && abs(abs(P.y) - 0.4) < 0.25) vel.y = %d.0 * sign(P.y); }'}\n"
                "      - collide_box: {size: [3, 1e-4, 1], rotation: [0, 0, 5]}\n      - gas\n",
                30 * side),
            NULL);
        run_steps(&run, 30);
        double above = 0;
        for (int row = 0; row < run_count(&run); row++)
            if (run_floats(&run, "P.y")[row] > 0.0875 * run_floats(&run, "P.x")[row])
                above += run_floats(&run, "density")[row];
        assert_between(above, 0, 1e-6);
        run_close(&run);
    }
}

TEST(a_moving_collider_pushes_the_gas) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    grid: {cells: [41, 41], size: [4.1, 4.1]}\n"
                        "    update:\n"
                        "      - collide_sphere: {radius: 0.45, position: ['time - 0.05', 0, 0]}\n"
                        "      - gas: {vorticity: 0}\n",
             NULL);
    run_steps(&run, 3);

    // Potential flow past a cylinder of radius R has the speed (R / r)^2: forward ahead of it, and
    // backward beside it. The box's sides add the same to both, and R grows by up to a cell.
    const float *speeds = run_floats(&run, "vel.x");
    const int middle = 20 * 41 + 20;
    assert_near(speeds[middle], 1, 1e-3);
    assert_between((speeds[middle + 10] - speeds[middle + 10 * 41]) / 2, 0.45 * 0.45, 0.55 * 0.55);
    run_close(&run);
}

TEST(slow_a_wild_plume_stays_bounded) {
    const char *const wraps[] = {"clamp", "closed"};
    for (int i = 0; i < COUNT_OF(wraps); i++) {
        running run;
        run_open(&run,
                 scene_text(ONE_SYSTEM "    grid: {cells: [32, 48], size: [2, 3], wrap: %s}\n"
                                       "    update:\n"
                                       "      - kernel: {code: 'void main() { heat += 6.0 * dt * "
                                       "float(distance(P.xy, vec2(0.0, -1.0)) < 0.2); }'}\n"
                                       "      - gas: {buoyancy: 2, vorticity: 3, cooling: 1}\n",
                            wraps[i]),
                 NULL);
        run_steps(&run, 1200);
        assert_between(largest(&run, "vel.y"), 0.1, 10);
        assert_int_equal(run.recorder.warnings, 0);
        run_close(&run);
    }
}

TEST(the_bits_are_the_same_for_any_threads) {
    const char *text =
        scene_text(STIRRED_GAS, "cells: [23, 22, 21]", "collide_sphere: {radius: 4},", "cycles: 1");
    uint64_t expected = hash_after(text, NULL, 2);
    FOR_EACH_SIMD(simd)
    require(hash_after(text, &(run_setup){.threads = 3, .simd = simd}, 2) == expected);
}

// Takes the force.
#define RIDER                                                                                \
    ONE_SYSTEM                                                                               \
    "    emit: [point: {count: 1}]\n    forces: [%s]\n"                                      \
    "  - name: g\n    grid: {cells: [8, 8, 8]}\n    attributes: {a: float, b: vec2}\n" INIT( \
        "vel = vec3(1.0, 2.0, -1.0); a = 3.0 * P.z - P.x; b = vec2(0.0, -2.0);")

TEST(particles_follow_a_grids_velocity_and_gradient) {
    const struct {
        const char *force;
        const char *column;
        double expected;
    } cases[] = {
        {"advect: {grid: g, rate: 2}", "vel.y", 2 * (1 - exp(-1))},
        {"advect: {grid: g, attribute: b, rate: 1000}", "vel.y", -2},
        {"follow_gradient: {grid: g, attribute: a, strength: 2}", "vel.z", 3},
        {"follow_gradient: {grid: g, attribute: a, strength: -2}", "vel.x", 1},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        running run;
        run_open(&run, scene_text(RIDER, cases[i].force), NULL);
        run_steps(&run, 30);
        assert_near(*(const float *)mote_sim_column(run.sim, "s", cases[i].column),
                    cases[i].expected, 1e-4);
        run_close(&run);
    }
}

TEST(mistakes_are_named) {
    static const char *const forces[][2] = {
        {"advect", "grid"},
        {"advect: {grid: s}", "is not a grid"},
        {"advect: {grid: g, attribute: a}", "needs a vector"},
        {"follow_gradient: {grid: g}", "attribute"},
        {"follow_gradient: {grid: g, attribute: b}", "needs a float"},
    };
    for (int i = 0; i < COUNT_OF(forces); i++)
        assert_contains(scene_error(scene_text(RIDER, forces[i][0]), NULL).message, forces[i][1]);

    static const char *const systems[][2] = {
        {"emit: [point: {count: 1}], update: [gas]", "has a `grid`"},
        {"grid: {cells: [8, 8], size: [9, 1]}, update: [gas]", "in proportion"},
        {"grid: {cells: [8, 8]}, update: [gas: {cycles: 0}]", "at least 1"},
        {"grid: {cells: [8, 8]}, attributes: {heat: vec2}, update: [gas]", "heat"},
        {"grid: {cells: [8, 8]}, update: [collide_box, gas, collide_plane]", "one after another"},
    };
    for (int i = 0; i < COUNT_OF(systems); i++)
        assert_contains(
            scene_error(scene_text("mote: 1\nsystems: [{name: s, %s}]", systems[i][0]), NULL)
                .message,
            systems[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_leaves_under_a_hundredth_of_the_divergence),
        cmocka_unit_test(a_steady_wind_carries_smoke_at_its_speed),
        cmocka_unit_test(a_wind_sets_still_air_moving),
        cmocka_unit_test(a_hot_disc_rises_and_a_heavy_one_sinks),
        cmocka_unit_test(vorticity_confinement_keeps_an_eddy_spinning),
        cmocka_unit_test(smoke_goes_around_a_thin_wall_and_not_through_it),
        cmocka_unit_test(a_fast_jet_does_not_jump_over_a_thin_wall),
        cmocka_unit_test(a_moving_collider_pushes_the_gas),
        cmocka_unit_test(slow_a_wild_plume_stays_bounded),
        cmocka_unit_test(the_bits_are_the_same_for_any_threads),
        cmocka_unit_test(particles_follow_a_grids_velocity_and_gradient),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
