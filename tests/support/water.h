// Scenes in which water is born where it has no room.
#pragma once

#include "support/scenes.h"

// Takes one of `crowded_births`, each of which fills the tank to 0.5 m.
#define CROWDED_WATER                                                                          \
    ONE_SYSTEM "    capacity: 100\n    emit: [%s]\n"                                           \
               "    forces: [gravity, fluid: {dimensions: 2, tank_min: [0, 0, -1], tank_max: " \
               "[0.5, 9, 1]}]\n"

static const char *const crowded_births[] = {
    "box: {size: [0.2, 0.2, 0], position: [0.25, 0.1, 0], rate: 100, stop_time: 1}",
    "lattice: {size: [0.5, 0.5, 0], position: [0.1, 0, 0]}",
    "point: {position: [0.25, 0.05, 0], rate: 50, stop_time: 2}",
    "lattice: {size: [0.5, 0.5, 0], position: [0.25, -2, 0]}",
};

// Takes its size along z, the number of dimensions, more parameters of the fluid, and colliders.
#define BLOCK_OF_WATER                                                                \
    ONE_SYSTEM "    emit: [lattice: {size: [0.4, 0.4, %g], position: [0, 0.2, 0]}]\n" \
               "    forces: [gravity, fluid: {dimensions: %d, %s}]\n"                 \
               "    update: [%s]\n"

#define BASIN "collide_box: {size: [0.4, 2, 0.4], position: [0, 1, 0], container: true}"

// Takes a solver, and what follows the system's `update`. It is empty until fill_shaft.
#define SHAFT                                                                                \
    ONE_SYSTEM "    emit: [point: {count: 0}]\n    forces: [gravity, %s, drag: {rate: 3}]\n" \
               "    update: [collide_box: {size: [0.5001, 200, 9], position: [0, 100, 0], "  \
               "container: true}]\n%s"

#define SHAFT_OF_WATER "fluid: {dimensions: 2, spacing: 0.25}"
#define SHAFT_OF_GRAINS "grains: {dimensions: 2, radius: 0.125}"

// Spawns a column two points wide.
static inline void fill_shaft(const running *run, float height) {
    for (int layer = 0; layer < (int)(height / 0.25f); layer++) {
        float y = 0.25f * ((float)layer + 0.5f);
        const mote_spawn_column columns[] = {{"P.x", (const float[]){-0.125f, 0.125f}, sizeof y},
                                             {"P.y", &y, 0}};
        require(mote_sim_spawn(run->sim, "s", 2, columns, 2, NULL));
    }
}

// Twice the mean height.
static inline double depth_of(const running *run) {
    const float *heights = mote_sim_column(run->sim, "s", "P.y");
    int count = mote_sim_points(run->sim, "s")->count;
    double sum = 0;
    for (int row = 0; row < count; row++)
        sum += heights[row];
    return 2 * sum / count;
}

// A later system sends the water a child in each step, while its substeps rise and then fall.
static inline void check_children_in_a_shaft(const run_setup *setup) {
    running run;
    run_open(
        &run,
        ONE_SYSTEM
        "    capacity: 200\n"
        "    emit: [point: {count: 0}, disc: {source: tap, event: birth, count: 1, life: 0.01}]\n"
        "    forces: [gravity: {acceleration: [0, 'time < 0.4 ? -100.0 : 0.0', 0]}, drag: {rate: "
        "20},\n"
        "      fluid: {dimensions: 2, spacing: 0.25, tank_min: [-0.25, 0, 0], tank_max: [0.25, 99, "
        "0]}]\n"
        "  - name: tap\n    emit: [point: {rate: 60, stop_time: 2, life: 0.1, position: [0, 50, "
        "0]}]\n",
        setup);
    fill_shaft(&run, 10);
    run_steps(&run, 122);
    assert_int_equal(mote_sim_points(run.sim, "s")->births, 80 + 120);
    run_close(&run);
}

// No drop rises far above the level of the full tank.
static inline void check_calm_water(running *run, int steps) {
    for (int step = 0; step < steps; step += 3) {
        run_steps(run, 3);
        const float *heights = run_floats(run, "P.y");
        for (int row = 0; row < run_count(run); row++)
            assert_between(heights[row], 0, 0.6);
    }
}
