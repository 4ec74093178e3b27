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

// No drop rises far above the level of the full tank.
static inline void check_calm_water(running *run, int steps) {
    for (int step = 0; step < steps; step += 3) {
        run_steps(run, 3);
        const float *heights = run_floats(run, "P.y");
        for (int row = 0; row < run_count(run); row++)
            assert_between(heights[row], 0, 0.6);
    }
}
