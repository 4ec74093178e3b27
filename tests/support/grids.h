// Scenes with grids, and what the tests on every back end expect of them.
#pragma once

#include "support/scenes.h"

#include <math.h>
#include <stdio.h>

// Takes the grid's keys. Each cell reads the ids of others: `near` and `wide` by constant offsets,
// and `far` by one that is known only at run time.
#define GRID_OF_READERS                                                                          \
    ONE_SYSTEM "    grid: {%s}\n"                                                                \
               "    attributes: {own: float, near: int, wide: float, far: float}\n"              \
               "    init: [kernel: {name: k, code: 'void main() { own = float(id + 1u); near = " \
               "int(own); }'}]\n"                                                                \
               "    update:\n"                                                                   \
               "      - kernel:\n"                                                               \
               "          uniforms: {reach: {type: ivec3, value: [-40, 3, 2]}}\n"                \
               "          code: |\n"                                                             \
               "            void main() {\n"                                                     \
               "                near = neighbourCell(near, ivec3(1, 0, -1));\n"                  \
               "                wide = neighbourCell(own, ivec2(-9, 2));\n"                      \
               "                far = neighbourCell(own, reach);\n"                              \
               "            }\n"

static const char *const grid_wraps[] = {"clamp", "repeat", "closed", "zero"};

// The `own` of the cell at an offset from a row's.
static inline int expected_read(const mote_grid_info *grid, int row, int x, int y, int z) {
    int offset[] = {x, y, z};
    int found = 0;
    for (int axis = 0, stride = 1; axis < 3; stride *= grid->cells[axis++]) {
        int cells = grid->cells[axis];
        int at = cells > 1 ? row / stride % cells + offset[axis] : 0;
        if (grid->wrap == MOTE_GRID_ZERO && (at < 0 || at >= cells))
            return 0;
        at = grid->wrap == MOTE_GRID_REPEAT ? (at + 100 * cells) % cells : at;
        found += stride * MIN(MAX(at, 0), cells - 1);
    }
    return found + 1;
}

static inline void check_readers(const char *cells, const char *wrap, const run_setup *setup) {
    running run;
    char keys[64];
    snprintf(keys, sizeof keys, "cells: %s, wrap: %s", cells, wrap);
    run_open(&run, scene_text(GRID_OF_READERS, keys), setup);
    run_steps(&run, 1);

    const mote_grid_info *grid = mote_effect_system(run.effect, 0)->grid;
    const int32_t *near = mote_sim_column(run.sim, NULL, "near");
    const float *wide = run_floats(&run, "wide");
    const float *far = run_floats(&run, "far");
    assert_int_equal(run_count(&run), grid->cells[0] * grid->cells[1] * grid->cells[2]);
    for (int row = 0, count = run_count(&run); row < count; row++) {
        assert_int_equal(near[row], expected_read(grid, row, 1, 0, -1));
        assert_near(wide[row], expected_read(grid, row, -9, 2, 0), 0);
        assert_near(far[row], expected_read(grid, row, -40, 3, 2), 0);
    }
    run_close(&run);
}

// Takes the grid's keys and the rate. The ink starts as 1 in the cell at the origin.
#define SPOT_OF_INK                                                                             \
    ONE_SYSTEM "    grid: {%s}\n"                                                               \
               "    attributes: {ink: float}\n"                                                 \
               "    init: [kernel: {code: 'void main() { ink = float(length(P) < 1e-4); }'}]\n" \
               "    update: [diffuse: {attribute: ink, rate: %g}]\n"

// The sum of a column, with each value weighted by a power of another column.
static inline double column_moment(const mote_sim *sim, const char *system, const char *column,
                                   const char *weight, int power) {
    const float *values = mote_sim_column(sim, system, column);
    const float *weights = mote_sim_column(sim, system, weight);
    require(values && weights);

    double sum = 0;
    for (int row = 0, count = mote_sim_points(sim, system)->count; row < count; row++)
        sum += values[row] * pow(weights[row], power);
    return sum;
}

static inline double column_sum(const mote_sim *sim, const char *system, const char *column) {
    return column_moment(sim, system, column, column, 0);
}

// One cell turns NaN in the first step, and would spoil its neighbours in the second.
#define GRID_WITH_A_FAULT                          \
    ONE_SYSTEM "    grid: {cells: [9, 9]}\n"       \
               "    attributes: {a: float}\n"      \
               "    update:\n"                     \
               "      - diffuse: {attribute: a}\n" \
               "      - kernel: {code: 'void main() { a += 1.0 / (float(id) - 40.0); }'}\n"
