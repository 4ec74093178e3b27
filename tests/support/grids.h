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
        int at = cells > 1 ? row % cells + offset[axis] : 0;
        row /= MAX(cells, 1);
        if (grid->wrap == MOTE_GRID_ZERO && (at < 0 || at >= cells))
            return 0;
        at = grid->wrap == MOTE_GRID_REPEAT ? (at + 100 * cells) % MAX(cells, 1) : at;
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

// Takes the count of agents. They sample a trail, turn, and deposit more of it.
#define SLIME                                                                                     \
    ONE_SYSTEM "    emit: [disc: {direction: [0, 0, 1], radius: 30, count: %d, angle: {between: " \
               "[0, 6]}}]\n"                                                                      \
               "    integrator: none\n"                                                           \
               "    update:\n"                                                                    \
               "      - kernel:\n"                                                                \
               "          uniforms: {f: {grid: trail, attribute: scent}}\n"                       \
               "          code: 'void main() { angle += 0.1 * sampleGradient(f, P).y; P.xy += "   \
               "vec2(cos(angle), sin(angle)); }'\n"                                               \
               "      - deposit: {grid: trail, attribute: scent, rate: 60}\n"                     \
               "  - name: trail\n"                                                                \
               "    grid: {cells: [%d, 48], wrap: repeat}\n"                                      \
               "    attributes: {scent: float}\n"                                                 \
               "    update: [diffuse: {attribute: scent, rate: 10}]\n"

// Each of 1,000 points scatters to the rows of "t", in branches and in a loop. One sum reaches 1e16
// and comes back, another stays beyond it, and two values saturate.
#define SCATTER_TO_ROWS                                                                    \
    ONE_SYSTEM                                                                             \
    "    emit: [point: {count: 1000}]\n"                                                   \
    "    update:\n"                                                                        \
    "      - kernel:\n"                                                                    \
    "          uniforms: {sum: {system: t, attribute: sum}, ends: {system: t, attribute: " \
    "ends}}\n"                                                                             \
    "          code: |\n"                                                                  \
    "            void main() {\n"                                                          \
    "                scatterAdd(sum, 0, id < 500u ? 2e13 : -2e13);\n"                      \
    "                scatterAdd(sum, 0, -0.125);\n"                                        \
    "                scatterAdd(sum, 1, -1073741824.0);\n"                                 \
    "                scatterAdd(sum, id + 6u, 1.0);\n"                                     \
    "                scatterAdd(sum, -1, 1.0);\n"                                          \
    "                scatterMin(ends, id & 1u, vec2(id, -float(id)) - 3.0);\n"             \
    "                scatterMax(ends, 2, vec2(id, -1.0));\n"                               \
    "                for (uint i = 0u; i < (id & 3u); i++)\n"                              \
    "                    scatterAdd(sum, 2, 1.0);\n"                                       \
    "                if (id >= 2u)\n"                                                      \
    "                    return;\n"                                                        \
    "                scatterAdd(sum, 3u + id, id == 0u ? 1e20 : "                          \
    "intBitsToFloat(0x7fc00000));\n"                                                       \
    "            }\n"                                                                      \
    "  - {name: t, attributes: {sum: float, ends: vec2}, emit: [point: {count: 7, sum: 1}]}\n"

static inline void check_scatter_to_rows(const run_setup *setup) {
    static const double sums[] = {-124, -1073741824e3, 1501, 0x1p48, 1, 1, 2};
    static const float ends[2][4] = {{-3, -2, 999, 0}, {-1001, -1002, 0, 0}};
    running run;
    run_open(&run, SCATTER_TO_ROWS, setup);
    run_steps(&run, 1);
    for (int row = 0; row < COUNT_OF(sums); row++)
        assert_near(((const float *)mote_sim_column(run.sim, "t", "sum"))[row], sums[row], 0);
    for (int i = 0; i < 8; i++)
        assert_near(
            ((const float *)mote_sim_column(run.sim, "t", i < 4 ? "ends.x" : "ends.y"))[i % 4],
            ends[i / 4][i % 4], 0);

    assert_int_equal(mote_sim_points(run.sim, "s")->saturated, 2);
    assert_contains(run.recorder.last_warning.message, "saturate");
    run_close(&run);
}

// Points at x = 1e6 + id, for ids below 5,000. A step kills the upper half, and the next the rest.
#define MEASURED_POINTS                                                                            \
    ONE_SYSTEM "    emit: [point: {count: 5000, position: 'vec3(1e6 + float(id), -2, 0)'}]\n"      \
               "    attributes: {seen: float}\n"                                                   \
               "    update: [kernel: {code: 'void main() { seen = centre.x; if (float(id) >= 0.5 " \
               "* number || time > 0.02) kill(); }'}]\n"                                           \
               "measures:\n"                                                                       \
               "  centre: {mean: P}\n"                                                             \
               "  number: {total: 1, of: s}\n"                                                     \
               "  least: {min: P.x}\n"                                                             \
               "  most: {max: P.xy}\n"

static inline void check_measures(const run_setup *setup) {
    static const char *const names[] = {"centre.x", "centre.y", "number",
                                        "least",    "most.x",   "most.y"};
    static const double expected[3][6] = {{1002499.5, -2, 5000, 1e6, 1004999, -2},
                                          {1001249.5, -2, 2500, 1e6, 1002499, -2}};
    running run;
    run_open(&run, MEASURED_POINTS, setup);
    for (int step = 0; step < 3; step++) {
        run_steps(&run, step > 0);
        for (int i = 0; i < COUNT_OF(names); i++)
            assert_near(column_sum(run.sim, "measures", names[i]), expected[step][i],
                        2e-7 * fabs(expected[step][i]));
        if (step == 1)
            assert_near(run_floats(&run, "seen")[0], expected[0][0], 0.2);
    }
    require(mote_sim_is_over(run.sim));
    run_close(&run);
}

// The terms are 1 to 1,000 times the unit, so some sums cross from one band to the next.
static inline void check_measures_of_any_size(const run_setup *setup) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    emit: [point: {count: 1000}]\nparameters: {unit: 1}\n"
                        "measures: {sum: {total: 'unit * float(id + 1u)'},\n"
                        "           mean: {mean: '-unit * float(id + 1u)'}}\n",
             setup);
    for (int power = -36; power <= 32; power += 2) {
        float unit = powf(10, (float)power);
        require(mote_sim_set(run.sim, "unit", &unit, 1, NULL));
        run_steps(&run, 1);
        assert_near(column_sum(run.sim, "measures", "sum") / unit, 500500, 0.2);
        assert_near(column_sum(run.sim, "measures", "mean") / unit, -500.5, 2e-4);
    }
    assert_int_equal(run.recorder.warnings, 0);
    run_close(&run);
}

// A search pads its groups with repeated rows, which must not scatter.
static inline void check_scatter_to_neighbours(const run_setup *setup) {
    running run;
    run_open(&run,
             ONE_SYSTEM "    attributes: {sent: float, received: float}\n"
                        "    emit: [box: {count: 3001}]\n"
                        "    update:\n"
                        "      - kernel:\n"
                        "          uniforms: {to: {system: s, attribute: received}}\n"
                        "          code: |\n"
                        "            void main() {\n"
                        "                for (uint other : neighbours(0.1)) {\n"
                        "                    sent += 1.0;\n"
                        "                    scatterAdd(to, other, 1.0);\n"
                        "                }\n"
                        "            }\n",
             setup);
    run_steps(&run, 1);
    assert_between(column_sum(run.sim, "s", "sent"), 20000, 50000);
    assert_memory_equal(run_floats(&run, "sent"), run_floats(&run, "received"),
                        3001 * sizeof(float));
    run_close(&run);
}

// From the first step on, the last cell has as much density as all the others. A second emitter's
// threshold leaves only that cell.
static inline void check_hot_cell(const char *cells, const run_setup *setup) {
    running run;
    run_open(
        &run,
        scene_text("mote: 1\nsystems:\n"
                   "  - name: g\n    grid: {cells: %s}\n    attributes: {density: float}\n"
                   "    update: [kernel: {code: 'void main() { uint last = TDNumElements() - 1u;"
                   " density = id == last ? float(last) : 1.0; }'}]\n"
                   "  - {name: all, emit: [cells: {grid: g, rate: 240000}]}\n"
                   "  - {name: hot, emit: [cells: {grid: g, rate: 6000, threshold: 1}]}\n",
                   cells),
        setup);
    run_steps(&run, 1);

    const int *sides = mote_effect_system(run.effect, 0)->grid->cells;
    for (int is_hot = 0; is_hot < 2; is_hot++) {
        const mote_points *points = mote_sim_points(run.sim, is_hot ? "hot" : "all");
        double in_last = 0, in_left_half = 0;
        assert_int_equal(points->count, is_hot ? 100 : 4000);
        for (int i = 0; i < points->count; i++) {
            in_last += points->x[i] >= sides[0] / 2.0 - 1 && points->y[i] >= sides[1] / 2.0 - 1 &&
                       points->z[i] >= sides[2] / 2.0 - 1;
            in_left_half += points->x[i] < 0;
        }
        assert_near(in_last / points->count, is_hot ? 1 : 0.5, is_hot ? 0 : 0.03);
        assert_near(in_left_half / points->count, is_hot ? 0 : 0.25, 0.03);
    }
    run_close(&run);
}
