// Gravity and charge in scenes, and with them the way that any solver joins a system's passes.
#include "busy_scenes.h"
#include "sim/sim.h"
#include "support/scenes.h"

#include <math.h>

// Masses of 0.75 and 0.25 that start `apart`, with G = 1 and a period of 2 pi.
static const char *binary(const char *integrator, int step_rate, double apart) {
    double speed = sqrt(2 / apart - 1);
    return scene_text("step_rate: %d\n" ONE_SYSTEM "    integrator: %s\n"
                      "    emit:\n"
                      "      - point: {name: a, count: 1, mass: 0.75, position: [%.9f, 0, 0],\n"
                      "                velocity: [0, %.9f, 0]}\n"
                      "      - point: {name: b, count: 1, mass: 0.25, position: [%.9f, 0, 0],\n"
                      "                velocity: [0, %.9f, 0]}\n"
                      "    forces: [nbody: {softening: 0}]\n",
                      step_rate, integrator, -0.25 * apart, -0.25 * speed, 0.75 * apart,
                      0.75 * speed);
}

static double between(const running *run, const char *column) {
    return (double)run_floats(run, column)[1] - run_floats(run, column)[0];
}

TEST(a_kepler_orbit_keeps_its_energy_under_verlet) {
    running run;
    run_open(&run, binary("verlet", 240, 1.5), NULL); // an eccentricity of 0.5

    double worst = 0;
    while (mote_sim_time(run.sim) < 100 * 2 * PI) {
        run_steps(&run, 7);
        double speed = hypot(between(&run, "vel.x"), between(&run, "vel.y"));
        double energy = speed * speed / 2 - 1 / hypot(between(&run, "P.x"), between(&run, "P.y"));
        require(isfinite(energy));
        worst = fmax(worst, fabs(energy / -0.5 - 1));
    }

    print_message("worst change in energy: %.2g\n", worst);
    assert_between(worst, 0, 1e-4);
    run_close(&run);
}

static double error_after_two_seconds(const char *integrator, int step_rate) {
    running run;
    run_open(&run, binary(integrator, step_rate, 1), NULL);
    run_steps(&run, 2 * step_rate);
    double error = hypot(between(&run, "P.x") - cos(2), between(&run, "P.y") - sin(2));
    run_close(&run);
    return error;
}

// This holds only if the solver runs at every stage, on that stage's positions.
TEST(each_integrator_keeps_its_order) {
    static const double orders[] = {1, 1, 2, 4};
    for (int i = 0; i < COUNT_OF(integrators); i++) {
        int rate = orders[i] == 4 ? 5 : 20;
        double gain = error_after_two_seconds(integrators[i], rate) /
                      error_after_two_seconds(integrators[i], 2 * rate);
        assert_near(log2(gain), orders[i], 0.3);
    }
}

// The orbit of Chenciner and Montgomery, 2000, with Simo's starting values.
TEST(the_figure_eight_closes) {
    static const double start[3][2] = {{0.97000436, -0.24308753}, {-0.97000436, 0.24308753}, {0}};
    running run;
    run_open(
        &run,
        scene_text("step_rate: %.9f\n" ONE_SYSTEM "    integrator: verlet\n"
                   "    emit:\n"
                   "      - point: {name: a, count: 1, position: [0.97000436, -0.24308753, 0],\n"
                   "                velocity: [0.466203685, 0.43236573, 0]}\n"
                   "      - point: {name: b, count: 1, position: [-0.97000436, 0.24308753, 0],\n"
                   "                velocity: [0.466203685, 0.43236573, 0]}\n"
                   "      - point: {name: c, count: 1, velocity: [-0.93240737, -0.86473146, 0]}\n"
                   "    forces: [nbody: {softening: 0, method: direct}]\n",
                   3000 / 6.32591398),
        NULL);

    // Each third of the period, every body takes another's place.
    double worst = 0;
    for (int third = 1; third <= 3; third++) {
        run_steps(&run, 1000);
        for (int i = 0; i < 3; i++) {
            const double *expected = start[(i + 2 * third) % 3];
            double miss = hypot(run_floats(&run, "P.x")[i] - expected[0],
                                run_floats(&run, "P.y")[i] - expected[1]);
            assert_between(miss, 0, 1e-4);
            worst = fmax(worst, miss);
        }
    }
    print_message("furthest from its place: %.2g\n", worst);
    run_close(&run);
}

static const char *pair_with(const char *forces) {
    return scene_text("step_rate: 10\n" ONE_SYSTEM "    emit:\n"
                      "      - point: {name: a, count: 1, mass: 4}\n"
                      "      - point: {name: b, count: 1, mass: 2, position: [2, 0, 0]}\n"
                      "    forces: [%s]\n",
                      forces);
}

static void check_first_step(const char *forces, double first, double second) {
    running run;
    run_open(&run, pair_with(forces), NULL);
    run_steps(&run, 1);
    assert_near(run_floats(&run, "vel.x")[0], first / 10, 1e-6);
    assert_near(run_floats(&run, "vel.x")[1], second / 10, 1e-6);
    run_close(&run);
}

TEST(forces_follow_newton_and_coulomb) {
    check_first_step("nbody: {constant: 3, softening: 0}", 1.5, -3);
    check_first_step("nbody: {softening: 1.5}", 2 * 2 / 15.625, -4 * 2 / 15.625);
    check_first_step("coulomb: {charge: 2, softening: 0}", -0.25, 0.5);
    check_first_step("coulomb: {charge: \"P.x - 0.5\", constant: 8, softening: 0}", 0.375, -0.75);
    check_first_step("gravity: {acceleration: [1, 0, 0]}, nbody: {softening: 0}, "
                     "coulomb: {charge: 2, softening: 0}",
                     1.25, 0.5);
}

TEST(parameters_are_live_and_may_change_with_time) {
    check_first_step("nbody: {constant: {keys: [[-1, 0], [1, 4]]}, softening: 0}", 1, -2);
    check_first_step("nbody: {constant: \"3.0 + time\", softening: 0}", 1.5, -3);

    running run;
    run_open(&run, pair_with("nbody: {softening: 0}"), NULL);
    require(mote_sim_set(run.sim, "s.nbody.constant", &(float){-2}, 1, NULL));
    run_steps(&run, 1);
    assert_near(run_floats(&run, "vel.x")[0], -0.1, 1e-6);
    run_close(&run);
}

TEST(an_expression_is_clamped_with_one_warning) {
    running run;
    run_open(&run, pair_with("nbody: {softening: \"time - 9.0\"}"), NULL);
    run_steps(&run, 1);
    assert_near(run_floats(&run, "vel.x")[0], 0.05, 1e-6);
    run_steps(&run, 3);
    assert_int_equal(run.recorder.warnings, 1);
    assert_contains(run.recorder.last_warning.message, "softening of nbody is -9");
    run_close(&run);
}

TEST(mistakes_are_named) {
    static const char *const cases[][2] = {
        {"nbody: {constant: \"P.x\"}", "constant belongs to nbody as a whole"},
        {"nbody: {theta: {between: [0, 1]}}", "cannot differ from point to point"},
        {"nbody: {theta: 2}", "1"},
        {"nbody: {field: [0, 0, 0]}", "no parameter \"field\""},
        {"nbody: {from: t}", "no system \"t\""},
        {"coulomb: {charge: \"accel.x\"}", "cannot use \"accel\""},
    };
    for (int i = 0; i < COUNT_OF(cases); i++) {
        mote_error error = scene_error(pair_with(cases[i][0]), NULL);
        assert_contains(error.message, cases[i][1]);
        assert_int_equal(error.line, 8);
    }
}

TEST(a_later_system_pulls_from_the_first_step) {
    running run;
    run_open(&run,
             "step_rate: 10\n" ONE_SYSTEM "    integrator: verlet\n"
             "    emit: [point: {count: 1, position: [2, 0, 0], mass: 1000}]\n"
             "    forces: [nbody: {from: sun, softening: 0}]\n"
             "  - name: sun\n"
             "    emit: [point: {count: 1, mass: 8}]\n",
             NULL);
    run_steps(&run, 1);
    assert_near(mote_sim_points(run.sim, "s")->x[0], 2 - 2 * 0.1 * 0.1 / 2, 1e-6);
    assert_near(mote_sim_points(run.sim, "sun")->x[0], 0, 0);
    run_close(&run);
}

TEST(a_pass_ends_only_where_positions_have_changed) {
    static const int passes[] = {1, 1, 2, 4};
    for (int i = 0; i < COUNT_OF(integrators); i++) {
        running run;
        run_open(&run, busy_bodies(integrators[i]), NULL);
        assert_int_equal(mote_effect_system(run.effect, 0)->passes, passes[i]);

        long allocations = run.recorder.allocations;
        run_steps(&run, 3);
        assert_int_equal(run.recorder.allocations, allocations);
        assert_int_equal(mote_sim_points(run.sim, NULL)->non_finite, 0);
        run_close(&run);
    }
}

TEST(a_refused_allocation_leaks_nothing) {
    running run;
    run_open(&run, busy_bodies("verlet"), NULL);
    mote_sim *sim = NULL;
    for (int refused = 1; !sim; refused++) {
        mote_error error;
        run.recorder.refuse_at = run.recorder.allocations + refused;
        sim = mote_sim_create(run.effect, NULL, &error);
        require(sim ? refused > 10 : error.status == MOTE_ERROR_MEMORY);
    }
    mote_sim_destroy(sim);
    run_close(&run);
}

// Inside a uniform ball of mass 1 with a mass of 1 at its centre, the mean of r * pull is
// 3/5 + 3/2.
TEST(a_thinned_sim_has_the_same_gravity) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit:\n"
                        "      - point: {count: 1}\n"
                        "      - sphere: {count: 100000, mass: 0.00001}\n"
                        "    forces: [nbody]\n",
             NULL);
    mote_sim *thinned = mote_sim_create_thinned(run.sim, 2000, NULL);
    require(thinned && mote_sim_step(thinned, NULL));

    int count = mote_sim_points(thinned, NULL)->count;
    double virial = 0;
    for (int k = 0; k < 3; k++) {
        const float *p = thinned->systems->columns[COLUMN_P + k];
        const float *v = thinned->systems->columns[COLUMN_VEL + k];
        for (int i = 1; i < count; i++)
            virial -= (p[i] - v[i] / 60.0) * v[i] * 60 / count;
    }

    assert_between(count, 1500, 2100);
    assert_near(virial, 2.1, 0.06);
    mote_sim_destroy(thinned);
    run_close(&run);
}

#define AT_THEIR_IDS(keys)                                                                      \
    ONE_SYSTEM "    integrator: verlet\n    capacity: 2\n    forces: [nbody: {softening: 0}]\n" \
               "    emit: [point: {position: [float(id), 0, 0], " keys "}]\n"

// Each scene's second row is a new point at x, which the first, at 0, pulls by 1 / x^2.
TEST(verlet_finds_the_first_force_of_a_pools_point_and_of_a_spawned_one) {
    running run;
    run_open(&run, AT_THEIR_IDS("count: 1"), NULL);
    require(mote_sim_spawn(run.sim, NULL, 1, NULL, 0, NULL));
    run_steps(&run, 1);
    assert_near(run_floats(&run, "vel.x")[1], -1.0 / 60, 1e-5);
    run_close(&run);

    run_open(&run, AT_THEIR_IDS("count: 2, respawn: true, life: 'id == 1u ? 0.01 : 9.0'"), NULL);
    run_steps(&run, 2);
    assert_near(run_floats(&run, "vel.x")[1], -0.25 / 60, 1e-5);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kepler_orbit_keeps_its_energy_under_verlet),
        cmocka_unit_test(each_integrator_keeps_its_order),
        cmocka_unit_test(the_figure_eight_closes),
        cmocka_unit_test(forces_follow_newton_and_coulomb),
        cmocka_unit_test(parameters_are_live_and_may_change_with_time),
        cmocka_unit_test(an_expression_is_clamped_with_one_warning),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(a_later_system_pulls_from_the_first_step),
        cmocka_unit_test(a_pass_ends_only_where_positions_have_changed),
        cmocka_unit_test(a_refused_allocation_leaks_nothing),
        cmocka_unit_test(a_thinned_sim_has_the_same_gravity),
        cmocka_unit_test(verlet_finds_the_first_force_of_a_pools_point_and_of_a_spawned_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
