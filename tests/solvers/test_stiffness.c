// Fluids and grains with no stated speed take as many substeps as their weight needs.
#include "mote/snapshot.h"
#include "support/water.h"

#include <math.h>
#include <stdlib.h>

static const char *const materials[] = {SHAFT_OF_WATER, SHAFT_OF_GRAINS};

// Shows each substep's length as the attribute `length`, and adds them up in `clock`.
#define TIMED_SHAFT                                                                               \
    ONE_SYSTEM "    attributes: {length: float, clock: float}\n    emit: [point: {count: 0}]\n"   \
               "    forces: [gravity, %s, drag: {rate: 3}]\n    update:\n"                        \
               "      - kernel: {code: 'void main() { length = dt; clock += dt; }'}\n"            \
               "      - collide_box: {size: [0.5001, 200, 9], position: [0, 100, 0], container: " \
               "true}\n%s"

static int substeps_of(const running *run, const char *system) {
    return (int)lroundf(1 / (60 * *(const float *)mote_sim_column(run->sim, system, "length")));
}

TEST(what_the_host_spawns_bears_its_weight) {
    for (int i = 0; i < COUNT_OF(materials); i++) {
        running run;
        run_open(&run, scene_text(SHAFT, materials[i], ""), NULL);
        fill_shaft(&run, 30);
        run_steps(&run, 300);
        print_message("%s: %.2f m\n", materials[i], depth_of(&run));
        assert_near(depth_of(&run), 30, 0.025 * 30);
        run_close(&run);
    }
}

// With no drag to hide it, a column that sagged and was then stiffened would leap.
TEST(what_the_host_spawns_neither_sags_nor_leaps) {
    for (int i = 0; i < COUNT_OF(materials); i++) {
        running run;
        run_open(&run, scene_text(SHAFT, materials[i], ""), NULL);
        require(mote_sim_set(run.sim, "s.drag.rate", &(float){0}, 1, NULL));
        fill_shaft(&run, 20);
        for (int step = 0; step < 90; step++) {
            run_steps(&run, 1);
            assert_near(depth_of(&run), 20, 0.04 * 20);
        }
        run_close(&run);
    }
}

static void set_gravity(const running *run, float pull) {
    require(mote_sim_set(run->sim, "s.gravity.acceleration", (float[]){0, -pull, 0}, 3, NULL));
}

// The host spawns the column, or else an emitter does, and then gravity may come before any step.
TEST(gravity_that_the_host_switches_on_makes_no_bounce) {
    for (int i = 0; i < 3 * COUNT_OF(materials); i++) {
        running run;
        int way = i % 3;
        run_open(
            &run,
            scene_text(ONE_SYSTEM "    emit: [%s]\n"
                                  "    forces: [%s, gravity: {acceleration: [0, 0, 0]}]\n"
                                  "    update: [collide_box: {size: [0.5001, 200, 9], "
                                  "position: [0, 100, 0], container: true}]\n",
                       way == 0
                           ? "point: {count: 0}"
                           : "lattice: {size: [0.5, 20, 0], position: [0, 10, 0], spacing: 0.25}",
                       materials[i / 3]),
            NULL);
        if (way == 0)
            fill_shaft(&run, 20);
        run_steps(&run, way == 2 ? 0 : 10);
        set_gravity(&run, 9.81f);
        for (int step = 0; step < 60; step++) {
            run_steps(&run, 1);
            assert_near(depth_of(&run), 20, 0.04 * 20);
        }
        run_close(&run);
    }
}

TEST(a_weight_from_keys_or_any_force_makes_no_bounce) {
    static const char *const weights[] = {
        "gravity: {acceleration: {keys: [[0.1, [0, 0, 0]], [0.1, [0, -60, 0]]]}}",
        "gravity: {acceleration: 'vec3(0.0, -60.0 * smoothstep(0.0, 0.4, time), 0.0)'}",
        "field: {vector: [0, -20, 0]}, curl: {strength: 0.01}",
        "kernel: {code: 'void main() { accel.y -= time > 0.1 ? 20.0 : 0.0; }'}"};
    for (int i = 0; i < COUNT_OF(weights) * COUNT_OF(materials); i++) {
        running run;
        run_open(&run,
                 scene_text(ONE_SYSTEM
                            "    emit: [lattice: {size: [0.5, 10, 0], position: [0, 5, 0], "
                            "spacing: 0.25}]\n"
                            "    forces: [%s, %s]\n"
                            "    update: [collide_box: {size: [0.5001, 200, 9], "
                            "position: [0, 100, 0], container: true}]\n",
                            materials[i % 2], weights[i / 2]),
                 NULL);
        for (int step = 0; step < 50; step++) {
            run_steps(&run, 1);
            assert_near(depth_of(&run), 10, 0.04 * 10);
        }
        run_close(&run);
    }
}

// Two hundred points fall into a shaft that is two wide, from an emitter that gives no hint of it.
static double depth_when_poured(const char *force) {
    running run;
    run_open(&run,
             scene_text(ONE_SYSTEM
                        "    emit: [point: {rate: 25, stop_time: 8, position: [0, 30, 0], "
                        "velocity: [0, -9, 0], "
                        "P: 'P + vec3(id %% 2u == 0u ? 0.124 : -0.124, 0.0, 0.0)'}]\n"
                        "    forces: [gravity, %s, drag: {rate: 1}]\n"
                        "    update: [collide_box: {size: [0.5001, 200, 9], position: [0, 100, 0], "
                        "container: true, bounce: 0, friction: 0}]\n",
                        force),
             NULL);
    run_steps(&run, 12 * 60);
    double depth = depth_of(&run);
    print_message("%s: %.2f m\n", force, depth);
    run_close(&run);
    return depth;
}

TEST(what_is_poured_into_a_shaft_bears_its_weight) {
    assert_near(depth_when_poured(SHAFT_OF_WATER), 25, 0.03 * 25);
    assert_near(depth_when_poured(SHAFT_OF_GRAINS), 25, 0.03 * 25);
}

TEST(substeps_keep_time_and_fall_again_without_the_load) {
    running run;
    run_open(&run, scene_text(TIMED_SHAFT, SHAFT_OF_WATER, ""), NULL);
    int least = mote_effect_system(run.effect, 0)->substeps;
    fill_shaft(&run, 30);
    run_steps(&run, 180);
    assert_between(substeps_of(&run, "s"), 3 * least, 6 * least);
    assert_near(*run_floats(&run, "clock"), 3, 1e-3);

    set_gravity(&run, 0.1f);
    run_steps(&run, 12 * 60);
    assert_int_equal(substeps_of(&run, "s"), least);
    run_close(&run);
}

TEST(a_shallow_pool_or_a_stated_speed_takes_no_more_substeps) {
    for (int i = 0; i < 3; i++) {
        running run;
        run_open(&run,
                 scene_text(TIMED_SHAFT,
                            i == 1 ? "fluid: {dimensions: 2, spacing: 0.25, sound_speed: 30}"
                                   : SHAFT_OF_WATER,
                            ""),
                 NULL);
        fill_shaft(&run, i == 0 ? 1 : 30);
        if (i == 2)
            require(mote_sim_set(run.sim, "s.fluid.sound_speed", &(float){25}, 1, NULL));
        run_steps(&run, 120);
        assert_int_equal(substeps_of(&run, "s"), mote_effect_system(run.effect, 0)->substeps);
        run_close(&run);
    }
}

// From its first step, the changed sim is the one that the scene would have given.
TEST(a_material_that_the_host_changes_takes_the_substeps_that_it_needs) {
    static const struct {
        const char *before, *after, *name;
        float value;
    } changes[] = {
        {"fluid: {dimensions: 2, spacing: 0.25}",
         "fluid: {dimensions: 2, spacing: 0.25, viscosity: 2}", "s.fluid.viscosity", 2},
        {"fluid: {dimensions: 2, spacing: 0.25, sound_speed: 20}",
         "fluid: {dimensions: 2, spacing: 0.25, sound_speed: 90}", "s.fluid.sound_speed", 90},
        {"grains: {dimensions: 2, radius: 0.125}",
         "grains: {dimensions: 2, radius: 0.125, max_speed: 20}", "s.grains.max_speed", 20}};
    for (int i = 0; i < COUNT_OF(changes); i++) {
        running live, fixed;
        run_open(&live, scene_text(TIMED_SHAFT, changes[i].before, ""), NULL);
        run_open(&fixed, scene_text(TIMED_SHAFT, changes[i].after, ""), NULL);
        int least = mote_effect_system(live.effect, 0)->substeps;
        float before;
        require(mote_sim_get(live.sim, changes[i].name, &before, 1, NULL));
        require(mote_sim_set(live.sim, changes[i].name, &changes[i].value, 1, NULL));
        for (int k = 0; k < 2; k++) {
            fill_shaft(k ? &live : &fixed, 0.5f);
            run_steps(k ? &live : &fixed, 9);
        }
        require(substeps_of(&live, "s") > 2 * least);
        assert_int_equal(substeps_of(&live, "s"), substeps_of(&fixed, "s"));
        assert_memory_equal(run_points(&live)->y, run_points(&fixed)->y,
                            run_count(&live) * sizeof(float));

        require(mote_sim_set(live.sim, changes[i].name, &before, 1, NULL));
        run_steps(&live, 1);
        assert_int_equal(substeps_of(&live, "s"), least);
        run_close(&live);
        run_close(&fixed);
    }
}

TEST(a_snapshot_or_a_restart_brings_back_the_substeps) {
    running run;
    run_open(&run, scene_text(SHAFT, SHAFT_OF_GRAINS, "    capacity: 300\n"), NULL);
    fill_shaft(&run, 30);
    run_steps(&run, 40);
    uint64_t earlier = mote_sim_hash(run.sim);

    size_t size = mote_sim_snapshot_limit(run.sim);
    void *saved = malloc(size);
    size = mote_sim_save(run.sim, saved, size, NULL);
    run_steps(&run, 30);
    uint64_t later = mote_sim_hash(run.sim);

    require(mote_sim_restore(run.sim, saved, size, NULL));
    run_steps(&run, 30);
    assert_int_equal(mote_sim_hash(run.sim), later);

    require(mote_sim_restart(run.sim, NULL, NULL));
    fill_shaft(&run, 30);
    run_steps(&run, 40);
    assert_int_equal(mote_sim_hash(run.sim), earlier);
    free(saved);
    run_close(&run);
}

TEST(a_joined_grid_takes_the_same_substeps) {
    running run;
    run_open(&run,
             scene_text(TIMED_SHAFT, SHAFT_OF_WATER,
                        "      - deposit: {grid: map, attribute: ink}\n"
                        "  - name: map\n    grid: {cells: [2, 2]}\n"
                        "    attributes: {ink: float, length: float}\n"
                        "    update: [kernel: {code: 'void main() { length = dt; }'}]\n"),
             NULL);
    fill_shaft(&run, 30);
    run_steps(&run, 60);
    require(substeps_of(&run, "s") > mote_effect_system(run.effect, 0)->substeps);
    assert_int_equal(substeps_of(&run, "map"), substeps_of(&run, "s"));
    run_close(&run);
}

TEST(no_child_is_lost_as_the_substeps_change) {
    check_children_in_a_shaft(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_the_host_spawns_bears_its_weight),
        cmocka_unit_test(what_the_host_spawns_neither_sags_nor_leaps),
        cmocka_unit_test(gravity_that_the_host_switches_on_makes_no_bounce),
        cmocka_unit_test(a_weight_from_keys_or_any_force_makes_no_bounce),
        cmocka_unit_test(what_is_poured_into_a_shaft_bears_its_weight),
        cmocka_unit_test(substeps_keep_time_and_fall_again_without_the_load),
        cmocka_unit_test(a_shallow_pool_or_a_stated_speed_takes_no_more_substeps),
        cmocka_unit_test(a_material_that_the_host_changes_takes_the_substeps_that_it_needs),
        cmocka_unit_test(a_snapshot_or_a_restart_brings_back_the_substeps),
        cmocka_unit_test(a_joined_grid_takes_the_same_substeps),
        cmocka_unit_test(no_child_is_lost_as_the_substeps_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
