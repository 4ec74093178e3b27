// The neighbour grid on the device, and the flocks, fluids and grains that use it.
#include "sim_pair.h"
#include "support/neighbour_loops.h"
#include "support/water.h"

#include "sim/sim.h"
#include "solvers/grains/operator.h"

#include <math.h>
#include <stdio.h>

static const int *ints(const running *run, const char *column) {
    return mote_sim_column(run->sim, "s", column);
}

static const float *floats(const running *run, const char *column) {
    return mote_sim_column(run->sim, "s", column);
}

static int count_of(const running *run) {
    return mote_sim_points(run->sim, "s")->count;
}

// Neighbours

// Positions come from whole numbers, so that they have the same bits on both. Many distances tie.
#define SCATTER(more)                                                                        \
    "    init:\n"                                                                            \
    "      - kernel: {code: 'void main() { uvec3 h = (uint(id) + 1u) * uvec3(2654435761u, "  \
    "2246822519u, 3266489917u); h *= h >> 15 | 1u; P = vec3(h >> 24) * 0.03125 - 4.0; " more \
    " }'}\n"

// Every row of Nebr is an integer, which pair_difference holds to be equal.
static double mean_of_equal_neighbours(const char *text, int steps) {
    sim_pair pair;
    pair_open(&pair, text, NULL);
    pair_step_on_device(&pair, steps);
    assert_between(pair_difference(&pair), 0, 1e-6);

    double sum = 0;
    for (int i = 0; i < count_of(&pair.gpu); i++)
        sum += ints(&pair.gpu, "NumNebrs")[i];
    sum /= count_of(&pair.gpu);
    assert_int_equal(pair.gpu.recorder.warnings, pair.cpu.recorder.warnings);
    pair_close(&pair);
    return sum;
}

TEST(neighbours_equal_the_cpus) {
    const struct {
        int points, dimensions, most;
        double radius, least_mean;
    } cases[] = {{5000, 3, 8, 0.55, 5},
                 {5000, 2, 8, 0.17, 5},
                 {100, 3, 8, 2, 3},
                 {1, 3, 8, 1, 0},
                 {600, 3, 64, 3, 50}};
    for (int i = 0; i < COUNT_OF(cases); i++) {
        const char *text = scene_text(
            ONE_SYSTEM "    capacity: %d\n    emit: [point: {count: %d}]\n" SCATTER(
                "") "    update: [neighbours: {radius: %g, count: %d, dimensions: %d}]\n",
            cases[i].most == 8 ? 5000 : 600, cases[i].points, cases[i].radius, cases[i].most,
            cases[i].dimensions);
        assert_between(mean_of_equal_neighbours(text, 1), cases[i].least_mean, cases[i].most);
    }
}

TEST(loops_over_neighbours_equal_the_cpus) {
    sim_pair pair;
    pair_open(&pair, loops_over_neighbours(BY_SEARCH, 700), NULL);
    pair_step_on_device(&pair, 3);
    assert_between(pair_difference(&pair), 0, 1e-6);
    pair_close(&pair);
}

TEST(neighbours_in_another_system_equal_the_cpus) {
    const int others[] = {3000, 40};
    for (int i = 0; i < COUNT_OF(others); i++) {
        const char *text =
            scene_text(ONE_SYSTEM "    emit: [point: {count: 500}]\n" SCATTER("") //
                       "    update: [neighbours: {radius: 1.5, from: t}]\n"
                       "  - name: t\n    emit: [point: {count: %d}]\n" SCATTER("P = P.zxy;"),
                       others[i]);
        assert_between(mean_of_equal_neighbours(text, 1), 0.5, 8);
    }
}

// The faults come in the substep of the search, so those points are still in the columns.
TEST(far_and_non_finite_points_change_nothing_for_the_others) {
    const char *text = ONE_SYSTEM "    emit: [point: {count: 3000}]\n" SCATTER(
        "if (id < 600) P.x += 300000.0; if (id == 700) P.y = 1e30; if (id == 701) P.z = -3e38;") //
        "    update:\n"
        "      - kernel: {name: spoil, code: 'void main() { if (id % 97 == 5) P.y = "
        "uintBitsToFloat(id % 2 == 0"
        " ? 0x7fc00000u : 0xff800000u); }'}\n"
        "      - neighbours: {radius: 0.7}\n";
    assert_between(mean_of_equal_neighbours(text, 1), 3, 8);
    assert_between(mean_of_equal_neighbours(text, 2), 3, 8);
}

TEST(a_full_cell_is_searched_to_its_end) {
    const char *text = ONE_SYSTEM "    emit: [point: {count: 8}]\n"
                                  "    update: [neighbours: {radius: 1, count: 64, from: t}]\n"
                                  "  - name: t\n    emit: [point: {count: 4096}]\n"
                                  "    init: [kernel: {code: 'void main() { P.x = float(4096 - id) "
                                  "/ 8192.0; }'}]\n";
    assert_near(mean_of_equal_neighbours(text, 1), 64, 0);
}

#define FLUID "fluid: {spacing: 0.1, sound_speed: 5}"
#define GRAINS "grains: {radius: 0.1, max_speed: 1}"

// A loose cloud, a dense one, a far denser one inside that, and a pile that all ties.
#define CROWDS                                                                                   \
    SCATTER("if (id >= 300) P *= 0.125; if (id >= 4000) P *= 0.0009765625; if (id >= 5500) P = " \
            "vec3(0.25); vel = P.yzx;")

TEST(crowded_points_see_the_same_nearest_as_on_the_cpu) {
    const char *text = ONE_SYSTEM "    emit: [point: {count: 6000}]\n" CROWDS
                                  "    update: [neighbours: {radius: 2}]\n";
    assert_between(mean_of_equal_neighbours(text, 1), 7.9, 8);

    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM "    emit: [point: {count: 200}]\n" SCATTER("P *= 0.25;") //
              "    forces: [flock: {from: t, radius: 3, dimensions: 2, field_of_view: 360}]\n"
              "  - name: t\n    emit: [point: {count: 6000}]\n" CROWDS,
              NULL);
    pair_step_on_device(&pair, 1);
    pair_check_agreement(&pair, "crowded flock", 2e-5);
    pair_close(&pair);
}

TEST(grains_that_overlap_many_feel_the_same_nearest_as_on_the_cpu) {
    sim_pair pair;
    pair_open(&pair,
              ONE_SYSTEM "    emit: [point: {count: 300}]\n" SCATTER("vel = P.yzx; P *= 0.1;") //
              "    forces: [grains: {radius: 0.2, max_speed: 1}]\n",
              NULL);
    pair_step_on_device(&pair, 1);
    pair_check_agreement(&pair, "overlapping grains", 2e-5);
    pair_close(&pair);
}

// Only flocks and fluids would use more than a point's nearest.
TEST(points_in_one_spot_warn_once_if_they_see_too_few) {
    const char *const solvers[] = {"neighbours", "flock", FLUID, GRAINS};
    for (int i = 0; i < COUNT_OF(solvers); i++) {
        sim_pair pair;
        pair_open(&pair,
                  scene_text(ONE_SYSTEM
                             "    emit: [point: {count: 4200, position: [0.03, 0.03, 0.03]}]\n"
                             "    forces: [%s]\n",
                             solvers[i]),
                  NULL);
        pair_step_on_device(&pair, 1);
        pair_step_on_device(&pair, 1);
        assert_int_equal(pair.gpu.recorder.warnings, i == 1 || i == 2);
        if (pair.gpu.recorder.warnings > 0)
            assert_contains(pair.gpu.recorder.last_warning.message,
                            "4200 points have more than 4096");
        assert_string_equal(pair.gpu.recorder.last_warning.message,
                            pair.cpu.recorder.last_warning.message);
        assert_int_equal(pair.gpu.recorder.last_warning.line, pair.cpu.recorder.last_warning.line);
        assert_int_equal(count_of(&pair.gpu), 4200);
        assert_between(column_moments(pair.gpu.sim, "s", "vel.x").deviation, 0, 5);
        for (int row = 0; i == 0 && row < 4200; row++)
            assert_int_equal(ints(&pair.gpu, "NumNebrs")[row], 8);

        check_with_glslang(pair.gpu.sim);
        pair_close(&pair);
    }
}

// Flocks

TEST(a_step_of_flocks_agrees) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        sim_pair pair;
        pair_open(
            &pair,
            scene_text(
                ONE_SYSTEM "    emit: [point: {count: 1500}]\n" SCATTER("vel = P.yzx;") //
                "    forces:\n"
                "      - flock: {radius: 0.9, dimensions: %d}\n"
                "      - flee: {from: t, radius: 2, dimensions: %d}\n"
                "  - name: t\n    emit: [point: {count: 20}]\n" SCATTER("vel = P; P = P.zxy;") //
                "    forces: [chase: {prey: s, radius: 2, field_of_view: 100}]\n",
                dimensions, dimensions),
            NULL);
        pair_step_on_device(&pair, 1);
        pair_check_agreement(&pair, "flock, flee and chase", 2e-5);
        pair_close(&pair);
    }
}

// The length of the mean heading: 0 for a crowd, and 1 for a flock that flies as one.
static double order_of(const running *run) {
    const float *vel[] = {floats(run, "vel.x"), floats(run, "vel.y"), floats(run, "vel.z")};
    double sum[3] = {0};
    for (int i = 0; i < count_of(run); i++)
        for (int k = 0; k < 3; k++)
            sum[k] += vel[k][i] / hypotf(hypotf(vel[0][i], vel[1][i]), vel[2][i]);
    return hypot(hypot(sum[0], sum[1]), sum[2]) / count_of(run);
}

TEST(a_flock_aligns) {
    sim_pair pair;
    pair_open(&pair,
              "mote: 1\nstep_rate: 30\nsystems:\n  - name: s\n"
              "    emit: [sphere: {count: 120, radius: 1.5, speed: 1, spread: 150}]\n"
              "    forces: [flock: {radius: 1.5, speed: 1, alignment: 4}]\n",
              NULL);
    assert_between(order_of(&pair.gpu), 0, 0.25);
    pair_step_on_device(&pair, 150);
    printf("order: %.4f, and %.4f on the CPU\n", order_of(&pair.gpu), order_of(&pair.cpu));
    assert_between(order_of(&pair.gpu), 0.9, 1);
    assert_near(order_of(&pair.gpu), order_of(&pair.cpu), 0.03);
    pair_close(&pair);
}

// Fluids

static const char *tank(int dimensions, const char *more) {
    return scene_text(ONE_SYSTEM
                      "    emit: [lattice: {size: [0.5, 0.5, %g], position: [0.25, 0.25, 0], "
                      "spacing: 0.05, jitter: 0.05}]\n"
                      "    forces:\n      - gravity\n"
                      "      - fluid: {spacing: 0.05, sound_speed: 16, dimensions: %d, tank_min: "
                      "[0, 0, -0.15], tank_max: [0.5, 9, 0.15]%s}\n",
                      dimensions == 3 ? 0.3 : 0, dimensions, more);
}

TEST(a_step_of_fluid_agrees) {
    for (int i = 0; i < 4; i++) {
        sim_pair pair;
        pair_open(&pair, tank(2 + i % 2, i < 2 ? "" : ", viscosity: 0.02, cohesion: 3"), NULL);
        pair_step_on_device(&pair, 1);
        pair_check_agreement(&pair, "fluid", 2e-5);
        pair_close(&pair);
    }
}

TEST(water_born_around_a_collider_starts_as_calm) {
    sim_pair pair;
    pair_open(
        &pair,
        tank(2, "}\n    update:\n      - collide_sphere: {radius: 0.12, position: [0.25, 0.25, 0]"),
        NULL);
    pair_step_on_device(&pair, 2);
    pair_check_agreement(&pair, "fluid around a ball", 1e-3);
    assert_between(column_moments(pair.gpu.sim, "s", "birth_density").mean, 1.02, 2);
    assert_between(column_moments(pair.gpu.sim, "s", "vel.x").deviation, 0, 0.1);
    pair_close(&pair);
}

TEST(water_keeps_its_depth_in_a_collider) {
    sim_pair pair;
    pair_open(&pair, scene_text(BLOCK_OF_WATER, 0.0, 2, "viscosity: 0.01", BASIN), NULL);
    pair_step_on_device(&pair, 2);
    pair_check_agreement(&pair, "fluid in a box", 1e-3);
    pair_step_on_device(&pair, 18);
    assert_near(2 * column_moments(pair.gpu.sim, "s", "P.y").mean, 0.4, 0.012);
    check_with_glslang(pair.gpu.sim);
    pair_close(&pair);
}

TEST(slow_water_that_is_pumped_in_or_born_outside_its_tank_is_as_calm) {
    for (int i = 0; i < 2; i++) {
        sim_pair pair;
        pair_open(&pair, scene_text(CROWDED_WATER, crowded_births[i]), NULL);
        check_calm_water(&pair.gpu, 60);
        run_steps(&pair.cpu, 60);
        assert_near(column_moments(pair.gpu.sim, "s", "P.y").mean,
                    column_moments(pair.cpu.sim, "s", "P.y").mean, 0.02);
        pair_close(&pair);
    }
}

// The host edits the grains in every step, so that no delayed copy of their strain could arrive.
TEST(slow_what_the_host_spawns_bears_its_weight) {
    for (int is_sand = 0; is_sand <= 1; is_sand++) {
        sim_pair pair;
        pair_open(
            &pair,
            scene_text(SHAFT, is_sand ? SHAFT_OF_GRAINS : SHAFT_OF_WATER, "    capacity: 200\n"),
            NULL);
        assert_string_equal(mote_gl_cpu_part(pair.gpu.effect, 0, 0), "stiffness");
        float height = is_sand ? 3 : 15;
        fill_shaft(&pair.gpu, height);
        for (int step = 0; step < 120; step++) {
            require(!is_sand || mote_sim_edit_column(pair.gpu.sim, "s", "vel.x", NULL));
            run_steps(&pair.gpu, 1);
        }
        print_message("%.3f of %g m\n", depth_of(&pair.gpu), height);
        assert_near(depth_of(&pair.gpu), height, (is_sand ? 0.01 : 0.025) * height);
        pair_close(&pair);
    }
}

TEST(slow_no_child_is_lost_as_the_substeps_change) {
    check_children_in_a_shaft(&(run_setup){.create = create_on_gpu});
}

// At a depth d, water is squeezed by g d / sound_speed^2.
TEST(slow_a_resting_tank_keeps_its_density) {
    sim_pair pair;
    pair_open(&pair, tank(2, ", viscosity: 0.02"), NULL);
    pair_step_on_device(&pair, 120);

    double worst = 0;
    for (int i = 0; i < count_of(&pair.gpu); i++) {
        double depth = 0.5 - floats(&pair.gpu, "P.y")[i];
        double expected = 1 + 9.81 * depth / (16 * 16);
        worst = depth > 0.1 ? fmax(worst, fabs(floats(&pair.gpu, "density")[i] - expected)) : worst;
    }
    moments ours = column_moments(pair.gpu.sim, "s", "density");
    moments theirs = column_moments(pair.cpu.sim, "s", "density");
    printf("density: %.5f, and %.5f on the CPU; within %.4f of the formula\n", ours.mean,
           theirs.mean, worst);
    assert_between(worst, 1e-6, 0.01);
    assert_near(ours.mean, theirs.mean, 1e-3);
    assert_near(column_moments(pair.gpu.sim, "s", "P.y").mean,
                column_moments(pair.cpu.sim, "s", "P.y").mean, 5e-4);
    assert_between(column_moments(pair.gpu.sim, "s", "vel.y").deviation, 0, 0.02);
    pair_close(&pair);
}

TEST(a_tank_that_turns_inside_out_does_nothing_and_warns) {
    sim_pair pair;
    pair_open(
        &pair,
        ONE_SYSTEM
        "    emit: [lattice: {size: [0.3, 0.3, 0.3], spacing: 0.09}]\n"
        "    forces: [fluid: {spacing: 0.1, sound_speed: 5, tank_min: [-1, -1, -1], tank_max: "
        "'vec3(time < 0.02 ? 1.0 : -2.0)'}]\n",
        NULL);
    pair_step_on_device(&pair, 4);
    pair_check_agreement(&pair, "refused fluid", 2e-5);
    assert_int_equal(pair.gpu.recorder.warnings, 1);
    assert_contains(pair.gpu.recorder.last_warning.message, "tank_min.x must not be above");
    pair_close(&pair);
}

// Grains

static const char *column_of_grains(int dimensions, double spacing, const char *more) {
    return scene_text(ONE_SYSTEM
                      "    emit: [lattice: {size: [0.8, 1.2, %g], position: [0, 0.6, 0], "
                      "spacing: %g, jitter: 0.15}]\n"
                      "    forces: [gravity, grains: {radius: 0.05, max_speed: 3, friction: 0.8, "
                      "dimensions: %d}]\n"
                      "    update:\n"
                      "      - collide_plane: {position: [0, 0.05, 0], bounce: 0, friction: 1}\n%s",
                      dimensions == 3 ? 0.4 : 0, spacing, dimensions, more);
}

// Contacts are read back with the rows, as part of the sim's state.
static void check_contacts(const sim_pair *pair) {
    const grains_state *ours = (const grains_state *)pair->gpu.sim->systems[0].solvers[0].data;
    const grains_state *theirs = (const grains_state *)pair->cpu.sim->systems[0].solvers[0].data;
    assert_int_equal(ours->memory_count, theirs->memory_count);

    int contacts = 0;
    for (int row = 0; row < ours->memory_count; row++) {
        assert_memory_equal(&ours->memories[row], &theirs->memories[row], 2 * sizeof(uint32_t));
        contacts += (int)ours->memories[row].words[1];
    }
    require(contacts > ours->memory_count / 2);
}

TEST(steps_of_grains_agree_while_some_die) {
    for (int dimensions = 2; dimensions <= 3; dimensions++) {
        sim_pair pair;
        pair_open(&pair,
                  column_of_grains(dimensions, 0.1,
                                   "      - kernel: {code: 'void main() { if (id % 7 == 0 && time "
                                   "> 0.021) kill(); }'}\n"),
                  NULL);
        int born = count_of(&pair.gpu);
        pair_step_on_device(&pair, 1);
        pair_check_agreement(&pair, "grains", 2e-5);
        pair_step_on_device(&pair, 3);
        pair_check_agreement(&pair, "grains after deaths", 1e-4);
        check_contacts(&pair);
        require(count_of(&pair.gpu) < born);
        pair_close(&pair);
    }
}

TEST(slow_friction_holds_a_heap_up) {
    sim_pair pair;
    pair_open(&pair, column_of_grains(2, 0.13, ""), NULL);
    pair_step_on_device(&pair, 120);
    double ours = column_moments(pair.gpu.sim, "s", "P.y").mean;
    double theirs = column_moments(pair.cpu.sim, "s", "P.y").mean;
    printf("heap: %.3f m, and %.3f m on the CPU\n", ours, theirs);
    assert_near(ours, theirs, 0.15 * theirs);
    assert_between(ours, 0.2, 0.5); // one layer is at 0.05, and the column stood at 0.6
    assert_between(column_moments(pair.gpu.sim, "s", "vel.x").deviation, 0, 0.05);
    pair_close(&pair);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(neighbours_equal_the_cpus),
        cmocka_unit_test(loops_over_neighbours_equal_the_cpus),
        cmocka_unit_test(neighbours_in_another_system_equal_the_cpus),
        cmocka_unit_test(far_and_non_finite_points_change_nothing_for_the_others),
        cmocka_unit_test(a_full_cell_is_searched_to_its_end),
        cmocka_unit_test(crowded_points_see_the_same_nearest_as_on_the_cpu),
        cmocka_unit_test(grains_that_overlap_many_feel_the_same_nearest_as_on_the_cpu),
        cmocka_unit_test(points_in_one_spot_warn_once_if_they_see_too_few),
        cmocka_unit_test(a_step_of_flocks_agrees),
        cmocka_unit_test(a_flock_aligns),
        cmocka_unit_test(a_step_of_fluid_agrees),
        cmocka_unit_test(water_born_around_a_collider_starts_as_calm),
        cmocka_unit_test(water_keeps_its_depth_in_a_collider),
        cmocka_unit_test(slow_water_that_is_pumped_in_or_born_outside_its_tank_is_as_calm),
        cmocka_unit_test(slow_what_the_host_spawns_bears_its_weight),
        cmocka_unit_test(slow_no_child_is_lost_as_the_substeps_change),
        cmocka_unit_test(slow_a_resting_tank_keeps_its_density),
        cmocka_unit_test(a_tank_that_turns_inside_out_does_nothing_and_warns),
        cmocka_unit_test(steps_of_grains_agree_while_some_die),
        cmocka_unit_test(slow_friction_holds_a_heap_up),
    };
    gpu_open();
    return gpu_close(cmocka_run_group_tests(tests, NULL, NULL));
}
