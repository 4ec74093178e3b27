// The integrators against closed forms.
#include "support/scenes.h"

#include <math.h>

static const char *const integrators[] = {"explicit", "semi_implicit", "verlet", "rk4"};

#define GRAVITY "      - gravity\n"
#define SPRING "      - kernel: {code: 'void main() { force -= P; }'}\n"

typedef struct motion {
    double x, y, vx, vy;
} motion;

static motion after(const char *integrator, double step_rate, int steps, const char *start,
                    const char *forces) {
    running run;
    run_open(
        &run,
        scene_text(
            ONE_SYSTEM
            "    emit: [point: {count: 1, %s}]\n    integrator: %s\n    forces:\n%sstep_rate: %g\n",
            start, integrator, forces, step_rate),
        NULL);
    run_steps(&run, steps);
    require(run_count(&run) == 1);

    motion end = {*run_floats(&run, "P.x"), *run_floats(&run, "P.y"), *run_floats(&run, "vel.x"),
                  *run_floats(&run, "vel.y")};
    run_close(&run);
    return end;
}

// The sums of 0 to 59 and of 1 to 60 steps' velocities, and g / 2.
TEST(a_dropped_ball_falls_as_each_scheme_says) {
    const double expected[] = {-4.82325, -4.98675, -4.905, -4.905};
    for (int i = 0; i < COUNT_OF(integrators); i++)
        assert_near(after(integrators[i], 60, 60, "", GRAVITY).y, expected[i], 1e-5);
}

static double spring_energy(const char *integrator, int steps) {
    motion end = after(integrator, 10, steps, "position: [1, 0, 0]", SPRING);
    return end.x * end.x + end.vx * end.vx;
}

TEST(only_explicit_euler_gains_energy) {
    assert_near(spring_energy("explicit", 500) / pow(1.01, 500), 1, 1e-3);
    for (int steps = 7; steps < 20000; steps *= 3) {
        assert_near(spring_energy("semi_implicit", steps), 1, 0.06);
        assert_near(spring_energy("verlet", steps), 1, 0.003);
    }
}

// Of x'' = -x - k x', from rest at 1, after 4 s.
static double spring_error(const char *integrator, int step_rate, const char *forces, double k) {
    motion end = after(integrator, step_rate, 4 * step_rate, "position: [1, 0, 0]", forces);
    double w = sqrt(1 - k * k / 4);
    double fade = exp(-2 * k);
    return hypot(end.x - fade * (cos(4 * w) + k / (2 * w) * sin(4 * w)),
                 end.vx + fade * sin(4 * w) / w);
}

static void check_orders(const char *forces, double k, double tolerance) {
    const double orders[] = {1, 1, 2, 4};
    for (int i = 0; i < COUNT_OF(integrators); i++)
        assert_near(log2(spring_error(integrators[i], 4, forces, k) /
                         spring_error(integrators[i], 8, forces, k)),
                    orders[i], tolerance);
}

TEST(halving_the_step_shows_each_order) {
    check_orders(SPRING, 0, 0.2);
}

TEST(the_orders_hold_with_damping_and_with_forces_of_velocity) {
    check_orders(SPRING "      - drag: {rate: 0.5}\n", 0.5, 0.25);
    check_orders("      - kernel: {code: 'void main() { force -= P + 0.5 * vel; }'}\n", 0.5, 0.25);
}

// x'' = cos(t) gives 1 - cos(t).
TEST(each_stage_sees_its_own_time) {
    const char *forces = "      - gravity: {acceleration: [cos(time), 0, 0]}\n";
    assert_near(after("rk4", 4, 8, "", forces).x, 1 - cos(2), 2e-5);
    assert_near(after("verlet", 8, 16, "", forces).x, 1 - cos(2), 3e-3);
}

TEST(drag_is_exponential_at_any_step_rate) {
    for (int i = 0; i < COUNT_OF(integrators); i++)
        for (int rate = 1; rate <= 256; rate *= 4)
            assert_near(after(integrators[i], rate, 2 * rate, "velocity: [5, 0, 0]",
                              "      - drag: {rate: 1.5}\n")
                            .vx,
                        5 * exp(-3), 2e-5);
}

TEST(terminal_velocity_does_not_depend_on_the_step) {
    for (int i = 0; i < 3; i++)
        for (int rate = 2; rate <= 200; rate *= 10)
            assert_near(
                after(integrators[i], rate, 5 * rate, "", GRAVITY "      - drag: {rate: 8}\n").vy,
                -9.81 / 8, 1e-5);
}

TEST(a_fading_velocity_snaps_to_zero) {
    assert_true(
        after("semi_implicit", 60, 300, "velocity: [1, 0, 0]", "      - drag: {rate: 10}\n").vx ==
        0);
}

TEST(mass_resists_forces_but_not_gravity) {
    motion end = after("verlet", 60, 60, "mass: 4",
                       GRAVITY "      - kernel: {code: 'void main() { force.x += 2.0; }'}\n");
    assert_near(end.vx, 0.5, 1e-5);
    assert_near(end.vy, -9.81, 1e-4);
}

TEST(a_force_left_by_an_update_is_consumed_once) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [point: {count: 1}]\n    update:\n      - kernel: {code: 'void "
                        "main() { if (time < 0.02) PartForce.x += 60.0; }'}\n",
             NULL);
    run_steps(&run, 10);
    assert_near(*run_floats(&run, "vel.x"), 1, 1e-6);
    run_close(&run);
}

TEST(substeps_equal_a_higher_step_rate) {
    const char *scene = ONE_SYSTEM "    emit: [sphere: {rate: 700, life: 0.3, speed: 1, spread: "
                                   "90}]\n    forces: [gravity, curl, drag]\n";
    uint64_t fine = points_hash_after(scene, &(run_setup){.settings = {"step_rate=240"}}, 120);
    assert_int_equal(points_hash_after(scene, &(run_setup){.settings = {"substeps=4"}}, 30), fine);
    assert_int_equal(points_hash_after(scene, &(run_setup){.settings = {"s.substeps=4"}}, 30),
                     fine);
    assert_int_not_equal(points_hash_after(scene, NULL, 30), fine);
}

static void orbit_in_double(double p[3], double *nearest) {
    double v[3] = {0};
    for (int step = 0; step < 60; step++) {
        double distance = sqrt(p[0] * p[0] + p[1] * p[1] + p[2] * p[2]);
        *nearest = fmin(*nearest, distance);
        for (int k = 0; k < 3; k++) {
            v[k] = (v[k] + (-4 * p[k] / distance - (k == 1 ? 9.81 : 0)) / 60) * 0.99;
            p[k] += v[k] / 60;
        }
    }
}

TEST(a_shader_that_integrates_for_itself_matches_double_precision) {
    enum {
        COUNT = 2000
    };
    static double points[COUNT][3];
    const char *const columns[] = {"P.x", "P.y", "P.z"};

    running run;
    run_open(&run, NULL,
             &(run_setup){.path = PROJECT_ROOT "/bench/particles/orbit.yaml",
                          .settings = {"points.sphere.count=2000"}});
    for (int i = 0; i < 3 * COUNT; i++)
        points[i / 3][i % 3] = run_floats(&run, columns[i % 3])[i / 3];
    run_steps(&run, 60);

    int compared = 0;
    for (int i = 0; i < COUNT; i++) {
        double nearest = INFINITY;
        orbit_in_double(points[i], &nearest);
        for (int k = 0; k < 3 && nearest > 0.05; k++, compared++)
            assert_near(run_floats(&run, columns[k])[i], points[i][k], 1e-4);
    }
    assert_true(compared > 3 * COUNT * 95 / 100);
    assert_int_equal(run.recorder.warnings, 0);
    run_close(&run);
}

TEST(a_push_from_init_acts_for_one_substep) {
    for (int i = 0; i < COUNT_OF(integrators); i++) {
        running run;
        run_open(&run,
                 scene_text(ONE_SYSTEM
                            "    emit: [point: {count: 1}]\n    integrator: %s\n"
                            "    init: [kernel: {code: 'void main() { accel.x += 60.0; }'}]\n",
                            integrators[i]),
                 NULL);
        run_steps(&run, 5);
        assert_near(*run_floats(&run, "vel.x"), 1, 1e-6);
        run_close(&run);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_dropped_ball_falls_as_each_scheme_says),
        cmocka_unit_test(only_explicit_euler_gains_energy),
        cmocka_unit_test(halving_the_step_shows_each_order),
        cmocka_unit_test(the_orders_hold_with_damping_and_with_forces_of_velocity),
        cmocka_unit_test(each_stage_sees_its_own_time),
        cmocka_unit_test(drag_is_exponential_at_any_step_rate),
        cmocka_unit_test(terminal_velocity_does_not_depend_on_the_step),
        cmocka_unit_test(a_fading_velocity_snaps_to_zero),
        cmocka_unit_test(mass_resists_forces_but_not_gravity),
        cmocka_unit_test(a_force_left_by_an_update_is_consumed_once),
        cmocka_unit_test(substeps_equal_a_higher_step_rate),
        cmocka_unit_test(a_shader_that_integrates_for_itself_matches_double_precision),
        cmocka_unit_test(a_push_from_init_acts_for_one_substep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
