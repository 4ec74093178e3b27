// Scenes of gas, and its divergence.
#pragma once

#include "support/grids.h"

// Takes the grid's keys, the operators before `gas`, and its keys. The gas starts with a burst,
// long waves and noise, none of which is free of divergence.
#define STIRRED_GAS                                                                       \
    "step_rate: 1000\n" ONE_SYSTEM "    grid: {%s}\n"                                     \
    "    init:\n"                                                                         \
    "      - kernel:\n"                                                                   \
    "          code: |\n"                                                                 \
    "            void main() {\n"                                                         \
    "                vec3 at = (vec3(cellIndex()) + 0.5) / vec3(cellCount());\n"          \
    "                vec3 off = at - vec3(0.4, 0.55, 0.5);\n"                             \
    "                vel = 8.0 * off * exp(-30.0 * dot(off, off)) + sin(6.2832 * at) +\n" \
    "                      0.1 * (vec3(random(), random(), random()) - 0.5);\n"           \
    "                density = heat = float(length(off) < 0.2);\n"                        \
    "            }\n"                                                                     \
    "    update: [%s gas: {%s}]\n"

// Whether no side and no solid is within two cells of this one, along any axis.
static inline bool is_in_the_open(const mote_grid_info *grid, const float *solid, int row) {
    for (int near = 0; near < 125; near++) {
        int other = 0;
        for (int axis = 0, stride = 1, digits = near; axis < 3; stride *= grid->cells[axis++]) {
            int cells = grid->cells[axis];
            int at = cells > 1 ? row / stride % cells + digits % 5 - 2 : 0;
            if (at < 0 || at >= cells)
                return false;
            other += stride * at;
            digits /= 5;
        }
        if (solid && solid[other] > 0)
            return false;
    }
    return true;
}

// The root of the sum of squares of the divergence of `vel`, by central differences. It leaves out
// the cells that `solid` and the sides are too near to.
static inline double gas_divergence(const running *run, const float *solid) {
    const mote_grid_info *grid = mote_effect_system(run->effect, 0)->grid;
    const float *vel[] = {run_floats(run, "vel.x"), run_floats(run, "vel.y"),
                          run_floats(run, "vel.z")};
    double squares = 0;
    for (int row = 0, count = run_count(run); row < count; row++) {
        if (!is_in_the_open(grid, solid, row))
            continue;

        double sum = 0;
        for (int axis = 0, stride = 1; axis < 3; stride *= grid->cells[axis++])
            if (grid->cells[axis] > 1)
                sum += ((double)vel[axis][row + stride] - vel[axis][row - stride]) *
                       grid->cells[axis] / (2.0 * grid->size[axis]);
        squares += sum * sum;
    }
    return sqrt(squares);
}

// The share of STIRRED_GAS's divergence that one step leaves.
static inline double divergence_left(const char *grid, const char *colliders, const char *keys,
                                     const run_setup *setup) {
    running before;
    running after;
    const char *text = scene_text(STIRRED_GAS, grid, colliders, keys);
    run_open(&before, text, NULL);
    run_open(&after, text, setup);
    run_steps(&after, 1);

    const float *solid = mote_sim_column(after.sim, "s", "solid");
    double share = gas_divergence(&after, solid) / gas_divergence(&before, solid);
    run_close(&before);
    run_close(&after);
    return share;
}
