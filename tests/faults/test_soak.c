// Long runs: a million steps, a start at a hundred hours, and motion that dies away.
#include "mote/constraints.h"
#include "sim/sim.h"
#include "support/scenes.h"

#include <math.h>

#define HUNDRED_HOURS (100 * 3600 * 60) // in steps

// No rate is a whole number of births a step, and each is a float.
#define FOUNTAIN                                                                                   \
    ONE_SYSTEM "    emit:\n"                                                                       \
               "      - point: {rate: 7.25, speed: 1, life: {between: [0.2, 1]}}\n"                \
               "      - point: {name: puffs, count: 2, start_time: 0.1, every: 0.75, life: 0.5}\n" \
               "    forces: [gravity]\n"

TEST(slow_a_million_steps_take_no_memory_and_miss_no_birth) {
    running run;
    run_open(&run, FOUNTAIN, NULL);
    const mote_points *points = mote_sim_points(run.sim, NULL);
    long allocations = run.recorder.allocations;

    for (int64_t steps = 1000; steps <= 1000000; steps += 1000) {
        run_steps(&run, 1000);

        // In whole numbers: 7.25 / 60 is 29 / 240, and bursts come at step 6 and every 45th after.
        int64_t flow = (29 * steps + 120) / 240;
        int64_t bursts = (steps - 6) / 45 + 1;
        assert_int_equal(points->births, flow + 2 * bursts);
        assert_between(points->count, 1, 12);
    }

    assert_near(mote_sim_time(run.sim), 1e6 / 60, 1e-9);
    assert_int_equal(points->dropped + points->non_finite, 0);
    assert_int_equal(run.recorder.allocations, allocations);
    assert_int_equal(run.recorder.warnings, 0);
    run_close(&run);
}

// Time is a count of steps, so this is all that waiting would do to a sim whose points are held.
static void skip_to(running *run, int64_t steps) {
    run->sim->steps = steps;
}

TEST(births_are_evenly_spaced_at_a_hundred_hours) {
    running run;
    run_open(&run, ONE_SYSTEM "    emit: [point: {rate: 1000, speed: 1, life: 5}]\n", NULL);
    skip_to(&run, HUNDRED_HOURS);
    run_steps(&run, 60);

    assert_int_equal(run_count(&run), 1000);
    for (int row = 0; row < 1000; row++)
        assert_near(run_floats(&run, "P.y")[row], 1 - (row + 0.5) / 1000, 1e-5);
    run_close(&run);
}

// The points are put back after each step, and keep the velocity that it gave them.
#define PROBES                                                 \
    ONE_SYSTEM                                                 \
    "    attributes: {felt: vec3, home: vec3}\n"               \
    "    emit: [box: {count: 16, size: [9, 9, 9], home: P}]\n" \
    "    forces: [%s]\n"                                       \
    "    update:\n"                                            \
    "      - kernel: {code: 'void main() { felt = vel; vel = vec3(0.0); P = home; }'}\n"

// How much the change of a force changes from step to step, as a share of that change. It is
// small for a smooth curve, and near 1 or above for a staircase.
static double roughness(const char *force, int64_t start) {
    running run;
    run_open(&run, scene_text(PROBES, force), NULL);
    skip_to(&run, start);

    double last[16] = {0}, last_change[16] = {0};
    double changes = 0, bends = 0;
    for (int step = 0; step < 240; step++) {
        run_steps(&run, 1);
        for (int row = 0; row < 16; row++) {
            double change = run_floats(&run, "felt.x")[row] - last[row];
            changes += step >= 2 ? fabs(change) : 0;
            bends += step >= 2 ? fabs(change - last_change[row]) : 0;
            last[row] += change;
            last_change[row] = change;
        }
    }
    run_close(&run);
    return bends / changes;
}

TEST(built_in_noise_is_as_smooth_at_a_hundred_hours_as_at_the_start) {
    const char *const forces[] = {"curl", "curl: {drift: 2}", "wind: {gusts: 1}",
                                  "field: {vector: 'vec3(sin(radians(360.0) * phase(0.3)))'}"};
    for (int i = 0; i < COUNT_OF(forces); i++) {
        // A phase is coarsest just before it wraps, which the curl's does after 7,680 s.
        double late =
            fmax(roughness(forces[i], HUNDRED_HOURS), roughness(forces[i], 47 * 7680 * 60 - 120));
        assert_between(late, 0, 0.1);
    }

    // GLSL's own `time` then moves in steps of 1/32 s.
    const char *by_time = "field: {vector: 'vec3(sin(time))'}";
    assert_between(roughness(by_time, 0), 0, 0.2);
    assert_between(roughness(by_time, HUNDRED_HOURS), 1, 3);
}

#define SPRAY "emit: [sphere: {count: 32, radius: 0.2, speed: 1, spread: 180}], "
#define SPRING "forces: [spring: {stiffness: 400, damping_ratio: 0.5}]"
#define SLOWING "update: [kernel: {code: 'void main() { vel *= 0.7; }'}]"

// Each is the keys of a system.
static const char *const fading[] = {
    SPRAY "forces: [drag: {rate: 20}]",
    SPRAY "forces: [drag: {rate: 20}, lorentz: {magnetic: [0, 9, 0]}], integrator: rk4",
    SPRAY "forces: [wind: {velocity: [0, 0, 0], rate: 20, gusts: 1}]",
    SPRAY SPRING,
    SPRAY SPRING ", integrator: verlet",
    SPRAY SPRING ", integrator: rk4",
    SPRAY SLOWING,
    SPRAY SLOWING ", integrator: none",
    SPRAY "forces: [kernel: {code: 'void main() { accel -= 20.0 * vel; }'}]",
    SPRAY "forces: [gravity], update: [collide_plane: {position: [0, -1, 0], friction: 0.5}]",
    SPRAY "forces: [gravity, drag: {rate: 5}], update: [collide_sphere: {container: true}]",
    SPRAY "forces: [flock: {separation: 0, cohesion: 0, alignment: 20, speed: 0, effort: 20}]",

    "emit: [lattice: {size: [0.4, 0.4, 0], spacing: 0.1, speed: 0.01, spread: 180}], "
    "forces: [fluid: {spacing: 0.1, sound_speed: 4, viscosity: 0.02, dimensions: 2, "
    "tank_min: [-0.2, -0.2, -1], tank_max: [0.2, 0.2, 1]}]",

    "emit: [line: {from: [0, 0.1, 0], to: [0, 0.7, 0], count: 4, steps: 4}], "
    "forces: [gravity: {acceleration: [0, -1, 0]}, grains: {radius: 0.1, max_speed: 1}], "
    "update: [collide_plane: {friction: 0.5, bounce: 0}]",

    "emit: [rope: {count: 4, to: [0.01, -0.1, 0.01]}], forces: [gravity, drag: {rate: 9}], "
    "update: [constraints: {pin: 'id == 0u', rate: 240, bending: 0.001}]",

    "emit: [box: {position: [4, 4, 0], size: [7, 7, 0], count: 5}], "
    "crowd: {map: {size: [8, 8]}, goals: [position: [4, 4]], contacts: true}",
};

static int count_denormals(const running *run) {
    static const char *const columns[] = {"P.x", "P.y", "P.z", "vel.x", "vel.y", "vel.z"};
    int count = 0;
    for (int i = 0; i < COUNT_OF(columns); i++)
        for (int row = 0; row < run_count(run); row++)
            count += fpclassify(run_floats(run, columns[i])[row]) == FP_SUBNORMAL;
    return count;
}

TEST(motion_that_dies_away_leaves_no_denormals) {
    for (int i = 0; i < COUNT_OF(fading); i++) {
        running run;
        run_open(&run, scene_text("mote: 1\nsystems: [{name: s, %s}]", fading[i]), NULL);
        run_steps(&run, 3000);

        for (int step = 0; step < 20; step++) {
            run_steps(&run, 1);
            if (count_denormals(&run) > 0)
                fail_test(__FILE__, __LINE__, "denormals are left by %s", fading[i]);
        }
        run_close(&run);
    }
}

TEST(every_row_of_a_large_system_has_tiny_values_flushed) {
    running run;
    run_open(&run, ONE_SYSTEM "    emit: [point: {count: 133000, velocity: [-1e-20, 1e-14, 0]}]\n",
             NULL);
    run_steps(&run, 128);

    const float *x = run_floats(&run, "vel.x"), *y = run_floats(&run, "vel.y");
    for (int row = 0; row < run_count(&run); row++)
        require(x[row] == 0 && y[row] == 1e-14f);
    run_close(&run);
}

TEST(a_hosts_own_pendulum_comes_to_a_dead_stop) {
    host recorder;
    host_open(&recorder, 1, MOTE_SIMD_BEST);
    mote_constraints_desc desc = {sizeof desc, 2, 1, (const uint32_t[]){0, 1}, 0, NULL};
    mote_constraints *solver = mote_constraints_create(recorder.context, &desc, NULL);

    float p[3][2] = {{0, 0.01f}, {0, -0.1f}}, v[3][2] = {{0}}, p0[3][2], v0[3][2];
    mote_constraints_move move = {sizeof move,
                                  1.0f / 60,
                                  240,
                                  .count = 2,
                                  .inverse_mass = (const float[]){0, 1},
                                  .start_position = {p0[0], p0[1], p0[2]},
                                  .start_velocity = {v0[0], v0[1], v0[2]},
                                  .position = {p[0], p[1], p[2]},
                                  .velocity = {v[0], v[1], v[2]}};
    for (int step = 0; step < 3000; step++) {
        memcpy(p0, p, sizeof p);
        memcpy(v0, v, sizeof v);
        v[0][1] *= 0.8f;
        v[1][1] -= 9.81f / 60;
        require(mote_constraints_solve(solver, &move, NULL));
    }

    require(p[0][1] == 0 && v[0][1] == 0);
    assert_near(p[1][1], -0.1005, 1e-3);
    mote_constraints_destroy(solver);
    host_close(&recorder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slow_a_million_steps_take_no_memory_and_miss_no_birth),
        cmocka_unit_test(births_are_evenly_spaced_at_a_hundred_hours),
        cmocka_unit_test(built_in_noise_is_as_smooth_at_a_hundred_hours_as_at_the_start),
        cmocka_unit_test(motion_that_dies_away_leaves_no_denormals),
        cmocka_unit_test(every_row_of_a_large_system_has_tiny_values_flushed),
        cmocka_unit_test(a_hosts_own_pendulum_comes_to_a_dead_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
