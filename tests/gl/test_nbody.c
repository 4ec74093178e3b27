// The N-body solver on the device, against sums in double precision.
#include "sim_pair.h"

#include <math.h>

#define PROBES 200
#define HEAVY(count) "  - {name: heavy, emit: [sphere: {count: " #count ", mass: 2}]}\n"

typedef struct cloud {
    int count;
    const float *P[3];
    const float *strength; // NULL for all 1
} cloud;

static cloud cloud_of(const mote_sim *sim, const char *system, const char *strength) {
    const mote_points *points = mote_sim_points(sim, system);
    return (cloud){
        points->count, {points->x, points->y, points->z}, mote_sim_column(sim, system, strength)};
}

static void exact_field(cloud bodies, cloud probes, int row, double softening, double *field) {
    for (int i = 0; i < bodies.count; i++) {
        double d[3];
        for (int k = 0; k < 3; k++)
            d[k] = (double)bodies.P[k][i] - probes.P[k][row];

        double square = d[0] * d[0] + d[1] * d[1] + d[2] * d[2] + softening * softening;
        for (int k = 0; k < 3 && square > 0; k++)
            field[k] += (bodies.strength ? bodies.strength[i] : 1) * d[k] / pow(square, 1.5);
    }
}

// The root mean square of the relative errors. In one explicit step of a second, the points of "s"
// stay where they are, and gain their acceleration as their velocity.
static double field_error(const char *emit, const char *force, const char *bodies,
                          double softening) {
    static const char *const velocities[] = {"vel.x", "vel.y", "vel.z"};
    running run;
    run_open(&run,
             scene_text("mote: 1\nstep_rate: 1\nsystems:\n  - name: s\n    integrator: explicit\n"
                        "    attributes: {q: float}\n    emit: [%s]\n    forces: [%s]\n%s",
                        emit, force,
                        same_text(bodies, "s")    ? ""
                        : strstr(force, "direct") ? HEAVY(33000)
                                                  : HEAVY(2000)),
             &(run_setup){.create = create_on_gpu});
    uint64_t downloads = gpu->downloads;
    run_steps(&run, 1);
    assert_int_equal(gpu->downloads, downloads);

    bool is_electric = strstr(force, "coulomb") != NULL;
    cloud probes = cloud_of(run.sim, "s", "q");
    double sum = 0;
    for (int i = 0; i < PROBES; i++) {
        int row = i * (probes.count / PROBES);
        double field[3] = {0};
        exact_field(cloud_of(run.sim, bodies, is_electric ? "q" : "mass"), probes, row, softening,
                    field);

        double error = 0;
        for (int k = 0; k < 3; k++) {
            const float *gained = mote_sim_column(run.sim, "s", velocities[k]);
            error =
                hypot(error, gained[row] - field[k] * (is_electric ? -probes.strength[row] : 1));
        }
        sum += pow(error / hypot(hypot(field[0], field[1]), field[2]), 2);
    }

    if (is_electric)
        check_with_glslang(run.sim);
    run_close(&run);
    return sqrt(sum / PROBES);
}

#define BALL "sphere: {count: 2000, mass: {between: [0.5, 2]}}"
#define PLASMA "sphere: {count: 2000, q: 'id % 2u == 0u ? 1.0 : -1.0'}"

TEST(the_direct_sum_is_exact_but_for_rounding) {
    assert_between(
        field_error("box: {count: 601}", "nbody: {method: direct, softening: 0}", "s", 0), 0, 1e-5);
    assert_between(
        field_error("box: {count: 200}", "nbody: {method: direct, from: heavy}", "heavy", 0.01), 0,
        1e-5);
    assert_between(field_error(PLASMA, "coulomb: {method: direct, charge: q}", "s", 0.01), 0, 1e-5);
}

TEST(slow_the_tree_is_as_close_as_its_theta_says) {
    assert_between(field_error(BALL, "nbody: {method: tree, theta: 0}", "s", 0.01), 0, 1e-5);
    assert_between(field_error(BALL, "nbody: {method: tree}", "s", 0.01), 1e-4, 0.01);
    assert_between(field_error(BALL, "nbody: {method: tree, from: heavy}", "heavy", 0.01), 1e-4,
                   0.01);
    assert_between(field_error(PLASMA, "coulomb: {method: tree, charge: q}", "s", 0.01), 1e-4,
                   0.02);
    assert_between(field_error("disc: {count: 2000}", "nbody", "s", 0.01), 1e-4, 0.02);
    assert_between(field_error("ring: {count: 2000, steps: 2000, radius: 10}", "nbody", "s", 0.01),
                   1e-4, 0.02);
}

TEST(si_units_work_from_a_nucleus_to_a_galaxy) {
    const char *galaxy = "sphere: {count: 2000, radius: 5e20, mass: 1e38}";
    assert_between(field_error(galaxy, "nbody", "s", 0.01), 1e-4, 0.01);
    assert_between(field_error(galaxy, "nbody: {method: direct}", "s", 0.01), 0, 1e-5);
    assert_between(field_error("box: {count: 200, size: [1e16, 1e16, 1e16]}",
                               "nbody: {from: heavy}", "heavy", 0.01),
                   0, 1e-5);
    assert_between(field_error("sphere: {count: 2000, radius: 1e-14, mass: 1e-27}",
                               "nbody: {softening: 0}", "s", 0),
                   1e-4, 0.01);
}

TEST(outliers_and_coincident_bodies_do_the_tree_no_harm) {
    assert_between(field_error(BALL ", point: {count: 90}, box: {position: [9000, 0, 0], count: 1}",
                               "nbody: {method: tree, softening: 0}", "s", 0),
                   1e-5, 0.01);
}

TEST(newborn_bodies_are_primed_for_verlet) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM "    integrator: verlet\n"
                         "    capacity: 2000\n"
                         "    emit: [box: {rate: 3000, life: {between: [0.02, 0.1]}}]\n"
                         "    forces: [nbody: {theta: 0, softening: 0.1, constant: 0.1}]\n",
              NULL);
    assert_int_equal(pair_count_read_backs(&pair, 10), 0);
    assert_between(pair_difference(&pair), 0, 1e-4);
    pair_close(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_direct_sum_is_exact_but_for_rounding),
        cmocka_unit_test(slow_the_tree_is_as_close_as_its_theta_says),
        cmocka_unit_test(si_units_work_from_a_nucleus_to_a_galaxy),
        cmocka_unit_test(outliers_and_coincident_bodies_do_the_tree_no_harm),
        cmocka_unit_test(newborn_bodies_are_primed_for_verlet),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
