// Each force gives what its formula says, is finite at its centre, and keeps to its region.
#include "evenness.h"
#include "mote/catalog.h"
#include "support/scratch.h"

#include <complex.h>
#include <math.h>
#include <stdio.h>

static scratch folder;
static run_setup scratch_setup;

// One point of 2 kg.
static void open_point(running *run, const char *start, const char *force, const char *integrator) {
    run_open(run,
             scene_text("step_rate: 100\n" ONE_SYSTEM "    emit: [point: {count: 1, mass: 2, %s}]\n"
                        "    forces: [%s]\n    integrator: %s\n",
                        start, force, integrator),
             &scratch_setup);
}

static sample after(const char *start, const char *force, const char *integrator, int steps) {
    running run;
    open_point(&run, start, force, integrator);
    run_steps(&run, steps);
    assert_int_equal(run_count(&run), 1);
    sample s = sample_at(&run, 0);
    run_close(&run);
    return s;
}

// The force on a point at rest, by the speed that it gains in one step.
static void check_force(const char *position, const char *force, double x, double y, double z) {
    char start[64];
    snprintf(start, sizeof start, "position: [%s]", position);
    sample s = after(start, force, "semi_implicit", 1);
    const double felt[] = {200 * s.v[0], 200 * s.v[1], 200 * s.v[2]};
    check_vector(felt, x, y, z, 1e-3);
}

TEST(forces_around_a_centre_follow_their_formulas) {
    check_force("3, 7, 4", "axial: {strength: 10}", -6, 0, -8);
    check_force("3, 7, 4", "axial: {strength: 10, falloff: linear, radius: 10}", -3, 0, -4);
    check_force("7, 4, 4",
                "axial: {strength: 50, falloff: inverse, axis: [2, 0, 0], position: [0, 1, 0]}", 0,
                -6, -8);
    check_force("3, 4, 0", "radial: {strength: 250, falloff: inverse_square}", -6, -8, 0);
    check_force("9, 2, 9", "planar: {strength: 8, falloff: inverse_square}", 0, -2, 0);
    check_force("-1, -1, 9", "planar: {strength: 5, normal: [3, 4, 0]}", 3, 4, 0);
    check_force("3, 7, 4", "vortex: {strength: 5}", 4, 0, -3);
    check_force("2, 0, 5",
                "vortex: {axis: [0, 0, 3], strength: 2, pull: 4, lift: 6, falloff: inverse}", -2, 1,
                3);
    check_force("0, 3, 4", "spring: {stiffness: 5, rest_length: 3}", 0, -6, -8);
    check_force("0, 0, 0", "lorentz: {charge: -2, electric: [1, 2, 3]}", -2, -4, -6);
}

// Two points are at the origin, as is the one point of "t", and a third is on the y axis.
static void check_finite(const char *force) {
    running run;
    run_open(&run,
             scene_text(ONE_SYSTEM
                        "    emit: [line: {from: [0, 0, 0], to: [0, 4, 0], steps: 2, count: 3}]\n"
                        "    forces: [%s]\n"
                        "  - {name: t, emit: [point: {count: 1}]}\n"
                        "  - {name: g, grid: {cells: [3, 3, 3]}, attributes: {level: float}}\n",
                        force),
             &scratch_setup);
    run_steps(&run, 3);
    assert_int_equal(mote_sim_points(run.sim, "s")->count, 3);
    assert_int_equal(run.recorder.warnings, 0);

    static const char *const columns[] = {"vel.x", "vel.y", "vel.z"};
    for (int k = 0; k < COUNT_OF(columns); k++) {
        const float *speeds = mote_sim_column(run.sim, "s", columns[k]);
        for (int row = 0; row < 3; row++)
            check_range(speeds[row], -1000, 1000, force, __FILE__, __LINE__);
    }
    run_close(&run);
}

// Each of these is tried with every falloff.
static const char *const falling_off[] = {"radial: {", "axial: {", "planar: {",
                                          "vortex: {pull: 1, lift: 1, "};

static const char *const other_forces[] = {
    "advect: {grid: g}",
    "chase: {prey: t}",
    "conform: {shape: sphere}",
    "conform: {shape: box}",
    "conform: {shape: capsule}",
    "conform: {shape: plane}",
    "conform: {shape: height, height: 'abs(P.x)'}",
    "conform: {shape: field, distance: 'length(P) - 1.0'}",
    "coulomb: {softening: 0}",
    "curl: {}",
    "drag: {}",
    "field: {vector: normalize(P)}",
    "field_file: {file: centred.fga}",
    "flee: {from: t}",
    "flock: {}",
    "fluid: {}",
    "follow_curve: {points: [[0, 0, 0], [0, 9, 0]], rate: 0}",
    "follow_curve: {points: [[1, 0, 0], [0, 0, 1], [-1, 0, 0], [0, 0, -1]], closed: true}",
    "follow_gradient: {grid: g, attribute: level}",
    "grains: {}",
    "gravity: {region: {radius: 0}}",
    "lorentz: {magnetic: [0, 1, 0]}",
    "nbody: {softening: 0, method: direct}",
    "nbody: {softening: 0, method: tree}",
    "nbody: {softening: 0, from: t}",
    "spring: {rest_length: 1, damping_ratio: 1}",
    "wind: {velocity: [0, 0, 0], gusts: 1}",
};

TEST(every_force_is_finite_at_its_centre_and_on_its_axis) {
    static const char *const falloffs[] = {"none", "linear", "inverse", "inverse_square",
                                           "inverse_square, softening: 0"};
    for (int i = 0; i < COUNT_OF(falling_off); i++) {
        for (int k = 0; k < COUNT_OF(falloffs); k++) {
            char force[128];
            snprintf(force, sizeof force, "%sfalloff: %s}", falling_off[i], falloffs[k]);
            check_finite(force);
        }
    }

    scratch_write(&folder, "centred.fga", "1,2,1, -100,-100,-100, 100,100,100, 0,-100,0, 0,100,0");
    for (int i = 0; i < COUNT_OF(other_forces); i++)
        check_finite(other_forces[i]);
}

static bool is_among(const char *name, const char *const *forces, int count) {
    for (int i = 0; i < count; i++)
        if (strncmp(forces[i], name, strlen(name)) == 0 && forces[i][strlen(name)] == ':')
            return true;
    return false;
}

TEST(the_lists_of_forces_cover_the_catalogue) {
    host recorder;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    mote_catalog *catalog = mote_catalog_create(recorder.context, NULL);
    require(mote_catalog_operator(catalog, 0));

    const mote_operator_info *op;
    for (int i = 0; (op = mote_catalog_operator(catalog, i)); i++)
        if (same_text(op->lists, "forces") &&
            !is_among(op->name, falling_off, COUNT_OF(falling_off)) &&
            !is_among(op->name, other_forces, COUNT_OF(other_forces)))
            fail_test(__FILE__, __LINE__, "%s is not tried at its centre", op->name);

    mote_catalog_destroy(catalog);
    host_close(&recorder);
}

TEST(wind_brings_points_to_its_velocity) {
    sample s =
        after("velocity: [0, 1, 0]", "wind: {velocity: [4, 0, 0], rate: 3}", "semi_implicit", 50);
    check_vector(s.v, 4 * (1 - exp(-1.5)), exp(-1.5), 0, 1e-5);
    s = after("speed: 0", "wind: {velocity: [4, 0, 0], rate: 1e5}", "verlet", 5);
    check_vector(s.v, 4, 0, 0, 1e-5);
}

TEST(gusts_swing_about_the_mean_within_their_bound) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [line: {to: [900, 0, 0], count: 5000, pattern: even}]\n"
                        "    forces: [wind: {velocity: [4, 0, 0], rate: 1e5, gusts: 0.5}]\n",
             NULL);
    run_steps(&run, 1);
    double sum = 0;
    double widest = 0;
    for (int i = 0; i < 5000; i++) {
        sum += run_floats(&run, "vel.x")[i];
        widest = fmax(widest, fabs(run_floats(&run, "vel.x")[i] - 4.0));
    }
    assert_near(sum / 5000, 4, 0.02);
    assert_between(widest, 1.8, 2.0001);
    run_close(&run);
}

// It swings at 5 radians a second.
TEST(a_spring_swings_and_settles_as_an_oscillator_does) {
    assert_near(after("position: [1, 0, 0]", "spring: {stiffness: 50}", "rk4", 100).p[0], cos(5),
                1e-4);
    assert_near(
        after("position: [1, 0, 0]", "spring: {stiffness: 50, damping_ratio: 1}", "rk4", 100).p[0],
        6 * exp(-5), 1e-4);
}

static const char *const integrators[] = {"semi_implicit", "explicit", "verlet", "rk4"};

// At qB/m = 3 radians a second, clockwise about B.
TEST(a_charge_circles_and_drifts_as_the_lorentz_force_says) {
    for (int i = 0; i < COUNT_OF(integrators); i++) {
        sample s = after("velocity: [6, 0, 1]", "lorentz: {charge: 2, magnetic: [0, 0, 3]}",
                         integrators[i], 100);
        check_vector(s.v, 6 * cos(3), -6 * sin(3), 1, 2e-3);
        check_vector(s.p, 2 * sin(3), 2 * cos(3) - 2, 1, i < 2 ? 0.07 : 2e-3);

        // E x B / B^2
        s = after("velocity: [2, 0, 0]", "lorentz: {electric: [0, 6, 0], magnetic: [0, 0, 3]}",
                  integrators[i], 100);
        check_vector(s.v, 2, 0, 0, 1e-4);
    }
}

// From 1 to 25 radians a step, of which one is a whole turn. The circle's centre drifts at 2 m/s.
TEST(a_strong_field_turns_a_charge_by_the_exact_angle) {
    static const double rates[] = {100, 250, 628.3185, 2500};
    for (int i = 0; i < 3 * COUNT_OF(rates); i++) {
        double rate = rates[i / 3];
        double angle = 0.07 * rate;
        char force[128];
        snprintf(force, sizeof force,
                 "lorentz: {charge: 2, electric: [0, %.9g, 0], magnetic: [0, 0, %.9g]}", 2 * rate,
                 rate);
        sample s = after("velocity: [8, 0, 1]", force, integrators[i % 3], 7);
        check_vector(s.v, 2 + 6 * cos(angle), -6 * sin(angle), 1, 1e-3);
        assert_near(hypot(s.p[0] - 0.14, s.p[1]), fabs(12 / rate * sin(angle / 2)), 1e-5);
        if (same_text(integrators[i % 3], "verlet"))
            check_vector(s.p, 0.14 + 6 / rate * sin(angle), 6 / rate * (cos(angle) - 1), 0.07,
                         1e-5);
    }
}

TEST(a_magnetic_field_adds_no_speed_however_strong) {
    static const char *const fields[] = {
        "lorentz: {magnetic: [20, 30, 40]}", "lorentz: {magnetic: [0, 0, 5e4]}",
        "lorentz: {magnetic: 'vec3(0, 0, 90.0 + 50.0 * sin(P.x))'}"};
    for (int i = 0; i < COUNT_OF(integrators); i++) {
        for (int k = 0; k < COUNT_OF(fields); k++) {
            sample s = after("velocity: [3, 4, 0]", fields[k], integrators[i], 5000);
            assert_between(hypot(hypot(s.v[0], s.v[1]), s.v[2]), 4.99, 5.01);
        }
    }
}

// v = u + (v0 - u) e^(z t) across the field, where z = -k - i B and the drift u is -a / z.
TEST(rk4_is_exact_in_uniform_fields_with_drag) {
    static const double fields[] = {0, 3, 90, 2000};
    for (int i = 0; i < 2 * COUNT_OF(fields); i++) {
        double B = fields[i / 2], k = i % 2 ? 150 : 2, t = 0.07;
        char force[200];
        snprintf(
            force, sizeof force,
            "lorentz: {charge: 2, electric: [0, 40, 6], magnetic: [0, 0, %g]}, drag: {rate: %g}", B,
            k);
        sample s = after("velocity: [8, 0, 1]", force, "rk4", 7);

        double complex z = -k - I * B;
        double complex drift = -40 * I / z;
        double complex v = drift + (8 - drift) * cexp(z * t);
        double complex P = drift * t + (8 - drift) * (cexp(z * t) - 1) / z;
        double fall = 6 / k;
        check_vector(s.v, creal(v), cimag(v), fall + (1 - fall) * exp(-k * t), 2e-4);
        check_vector(s.p, creal(P), cimag(P), fall * t + (1 - fall) * (1 - exp(-k * t)) / k, 1e-6);
    }
}

// With B = 20 + 10 x, vy + 20 x + 5 x² stays as it starts, here with a spring along x.
TEST(rk4_keeps_the_canonical_momentum_in_a_field_that_varies) {
    sample s = after("velocity: [8, 0, 0]",
                     "lorentz: {charge: 2, magnetic: 'vec3(0, 0, 20.0 + 10.0 * P.x)'}, "
                     "field: {vector: 'vec3(-200.0 * P.x, 0, 0)'}",
                     "rk4", 300);
    double x = s.p[0];
    assert_near(s.v[1] + 20 * x + 5 * x * x, 0, 1e-3);
    assert_near(s.v[0] * s.v[0] + s.v[1] * s.v[1] + 100 * x * x, 64, 5e-3);
}

TEST(a_field_acts_as_a_force_an_acceleration_or_a_velocity) {
    check_force("1, 2, 3", "field: {vector: P.zyx, strength: 2}", 6, 4, 2);
    check_force("1, 2, 3", "field: {vector: P.zyx, acts_as: acceleration}", 6, 4, 2);
    sample s =
        after("position: [0, 2, 0]", "field: {vector: [P.y, 0, 0], acts_as: velocity, rate: 4}",
              "semi_implicit", 25);
    check_vector(s.v, 2 * (1 - exp(-1)), 0, 0, 1e-5);
}

TEST(a_files_field_is_placed_turned_and_bounded) {
    static const char vf[] = "VF_V\1\0\1\0\1\0"
                             "\0\0\x80\x3f\0\0\0\x40\0\0\x40\x40";
    scratch_write_bytes(&folder, "one.vf", vf, sizeof vf - 1);

    // In mote's axes and metres: 400 m along x, from (4, 0, 0) to (8, 0, 2).
    scratch_write(&folder, "two.fga",
                  "1,2,1, -5000,-20000,-5000, 5000,20000,5000, 0,400,0, -200,800,0,");

    check_force("50, 0, 0", "field_file: {file: two.fga}", 7, 0, 1.5);
    check_force("0, 51, 0", "field_file: {file: two.fga}", 0, 0, 0);
    check_force(
        "9, 0.5, 0",
        "field_file: {file: two.fga, size: [4, 1, 1], position: [9, 0, 0], rotation: [0, 0, 90]}",
        0, 7, 1.5);
    check_force("450, 999, 0", "field_file: {file: {file: two.fga, wrap: repeat}}", 7, 0, 1.5);
    check_force("4, 0, 0", "field_file: {file: one.vf, size: [10, 1, 1]}", 1, 2, -3);
    check_force("4, 0, 0", "field_file: {file: one.vf}", 0, 0, 0);
}

// Across a straight curve it is an oscillator, critically damped at 4 a second.
TEST(points_settle_on_a_curve_and_run_along_it) {
    sample s = after("position: [1, 3, 0]",
                     "follow_curve: {points: [[0, 0, 0], [0, 0, 1]], speed: 5, position: [0, 2, "
                     "0], rotation: [0, 90, 0]}",
                     "rk4", 100);
    check_vector(s.p, 1 + 5 * (1 - (1 - exp(-8)) / 8), 2 + 5 * exp(-4), 0, 1e-3);

    // Four Bezier pieces, within 0.03% of a circle of radius 2.
    s = after(
        "position: [0.5, 1, 1]",
        "follow_curve: {kind: bezier, closed: true, speed: 2, points: ["
        "[2, 0, 0], [2, 1.1046, 0], [1.1046, 2, 0], [0, 2, 0], [-1.1046, 2, 0], [-2, 1.1046, 0], "
        "[-2, 0, 0], [-2, -1.1046, 0], [-1.1046, -2, 0], [0, -2, 0], [1.1046, -2, 0], [2, -1.1046, "
        "0]]}",
        "verlet", 900);
    assert_near(hypot(s.p[0], s.p[1]), 2, 0.01);
    check_vector(s.v, -s.p[1], s.p[0], 0, 0.04);
}

#define PUSH_IN(region) "field: {vector: [8, 0, 0], region: {" region "}}"

// A quarter of the way through the falloff, smoothstep leaves 27 / 32.
TEST(a_region_limits_a_force_and_fades_it) {
    check_force("5, 0.9, 0", PUSH_IN("position: [5, 0, 0]"), 8, 0, 0);
    check_force("5, 1.1, 0", PUSH_IN("position: [5, 0, 0]"), 0, 0, 0);
    check_force("0, 3, 0", PUSH_IN("radius: 2, falloff: 4"), 6.75, 0, 0);
    check_force("0, 3, 0", PUSH_IN("radius: 2, falloff: 4, invert: true"), 1.25, 0, 0);
    check_force("0, 4, 0", PUSH_IN("shape: box, size: [9, 1, 1], rotation: [0, 0, 90]"), 8, 0, 0);
    check_force("4, 5, 0", PUSH_IN("shape: box, size: [2, 2, 2], falloff: 10"), 4, 0, 0);
    check_force("3, 4, 4", PUSH_IN("shape: cylinder, radius: 4, height: 9, falloff: 2"), 4, 0, 0);
    check_force("0, 4.6, 0", PUSH_IN("shape: cylinder, radius: 4, height: 9"), 0, 0, 0);
    check_force("99, -1, 0", PUSH_IN("shape: plane"), 8, 0, 0);
    check_force("0, 1, 0", PUSH_IN("shape: plane, falloff: 2"), 4, 0, 0);
}

#define HALF "region: {shape: plane, position: [0, -1000, 0], falloff: 2000}"

TEST(a_region_takes_any_force_and_leaves_the_others_alone) {
    check_force("0, 0, 0",
                "gravity: {acceleration: [1, 2, 0]}, kernel: {code: 'void main() { accel.x += 6.0; "
                "}', " HALF "}",
                8, 4, 0);
    check_force("0, 5, 0",
                "gravity: {acceleration: [1, 0, 0]}, kernel: {code: 'void main() { accel /= 0.0; "
                "kill(); }', region: {}}",
                2, 0, 0);
    check_vector(after("velocity: [1, 0, 0]", "drag: {rate: 2, " HALF "}", "verlet", 100).v,
                 exp(-1), 0, 0, 1e-5);
    check_vector(
        after("velocity: [1, 0, 0]", "lorentz: {magnetic: [0, 4, 0], " HALF "}", "verlet", 100).v,
        cos(1), 0, sin(1), 1e-4);

    // Of two bodies 2 m apart, only the first is in the region, until the host moves that.
    running run;
    run_open(&run,
             "step_rate: 100\n" ONE_SYSTEM
             "    emit: [line: {from: [0, 0, 0], to: [2, 0, 0], steps: 2, count: 2}]\n"
             "    forces: [nbody: {constant: 4, region: {radius: 1}}]\n",
             NULL);
    run_steps(&run, 1);
    assert_near(run_floats(&run, "vel.x")[0], 0.01, 1e-4);
    assert_near(run_floats(&run, "vel.x")[1], 0, 0);
    require(mote_sim_set(run.sim, "s.nbody.region.position", (const float[]){2, 0, 0}, 3, NULL));
    run_steps(&run, 1);
    assert_near(run_floats(&run, "vel.x")[0], 0.01, 1e-4);
    assert_near(run_floats(&run, "vel.x")[1], -0.01, 1e-4);
    run_close(&run);
}

TEST(regions_and_gyration_give_the_same_bits_on_any_threads) {
    static const char scene[] =
        ONE_SYSTEM "    emit: [torus: {count: 900, rate: 900, normal_speed: 1, pattern: even}]\n"
                   "    integrator: verlet\n"
                   "    forces:\n"
                   "      - lorentz: {magnetic: P, region: {shape: box, falloff: 1}}\n"
                   "      - nbody: {constant: 0.001, region: {falloff: 0.5}}\n"
                   "      - follow_curve: {points: [[0, 0, 0], [1, 1, 0], [2, 0, 1]]}\n";
    uint64_t hash = hash_after(scene, &(run_setup){.unfused = true}, 4);
    FOR_EACH_SIMD(simd)
    assert_int_equal(hash_after(scene, &(run_setup){.threads = 2, .simd = simd}, 4), hash);
}

TEST(a_bad_region_says_why) {
    static const char *const faults[][2] = {
        {"forces: [drag: {region: {radus: 1}}]", "did you mean \"radius\""},
        {"forces: [drag: {regoin: {radius: 1}}]", "did you mean \"region\""},
        {"forces: [drag: {region: {size: [1, 1, 1]}}]", "sphere, which has no `size`"},
        {"forces: [drag: {region: {falloff: -1}}]", "0"},
        {"forces: [drag: {region: sphere}]", "a map"},
        {"forces: [neighbours: {region: {radius: 1}}]", "adds no force"},
        {"update: [limit_speed: {region: {radius: 1}}]", "no parameter \"region\""},
    };
    for (int i = 0; i < COUNT_OF(faults); i++) {
        mote_error error = scene_error(
            scene_text(ONE_SYSTEM "    emit: [point: {count: 1}]\n    %s\n", faults[i][0]), NULL);
        assert_contains(error.message, faults[i][1]);
        assert_int_equal(error.line, 5);
    }
}

TEST(a_spring_that_is_too_stiff_for_the_substep_stays_bounded) {
    static const char *const stable[] = {"semi_implicit", "verlet", "rk4"};
    for (int i = 0; i < COUNT_OF(stable); i++) {
        running run;
        open_point(&run, "position: [1, 0, 0]", "spring: {stiffness: 1e7}", stable[i]);
        for (int step = 0; step < 200; step++, run_steps(&run, 1))
            assert_between(*run_floats(&run, "P.x"), -1.5, 1.5);
        run_close(&run);
    }
}

TEST(a_conform_that_is_too_stiff_for_the_substep_still_settles) {
    running run;
    open_point(&run, "position: [1.5, 0, 0]", "conform: {stiffness: 1e7}", "semi_implicit");
    run_steps(&run, 100);
    assert_near(*run_floats(&run, "P.x"), 1, 1e-4);
    run_close(&run);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forces_around_a_centre_follow_their_formulas),
        cmocka_unit_test(every_force_is_finite_at_its_centre_and_on_its_axis),
        cmocka_unit_test(the_lists_of_forces_cover_the_catalogue),
        cmocka_unit_test(wind_brings_points_to_its_velocity),
        cmocka_unit_test(gusts_swing_about_the_mean_within_their_bound),
        cmocka_unit_test(a_spring_swings_and_settles_as_an_oscillator_does),
        cmocka_unit_test(a_charge_circles_and_drifts_as_the_lorentz_force_says),
        cmocka_unit_test(a_strong_field_turns_a_charge_by_the_exact_angle),
        cmocka_unit_test(a_magnetic_field_adds_no_speed_however_strong),
        cmocka_unit_test(rk4_is_exact_in_uniform_fields_with_drag),
        cmocka_unit_test(rk4_keeps_the_canonical_momentum_in_a_field_that_varies),
        cmocka_unit_test(a_field_acts_as_a_force_an_acceleration_or_a_velocity),
        cmocka_unit_test(a_files_field_is_placed_turned_and_bounded),
        cmocka_unit_test(points_settle_on_a_curve_and_run_along_it),
        cmocka_unit_test(a_region_limits_a_force_and_fades_it),
        cmocka_unit_test(a_region_takes_any_force_and_leaves_the_others_alone),
        cmocka_unit_test(regions_and_gyration_give_the_same_bits_on_any_threads),
        cmocka_unit_test(a_bad_region_says_why),
        cmocka_unit_test(a_spring_that_is_too_stiff_for_the_substep_stays_bounded),
        cmocka_unit_test(a_conform_that_is_too_stiff_for_the_substep_still_settles),
    };
    scratch_open(&folder);
    scratch_setup.path = scratch_path(&folder, "scene.yaml");
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    scratch_close(&folder);
    return failures;
}
