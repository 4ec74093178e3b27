// Lists the passes of the operator `gas`, whose multigrid cycles depend on the grid's size.
#include "data/grid.h"
#include "effect/assets/tables.h"
#include "effect/planning.h"

#include <math.h>

#define MOST_CYCLES 8
#define MOST_STRETCH 4.0 // of a cell: its longest side over its shortest

// As in ops/updates/gas.glsl.
enum {
    FIND_CURL,
    ACCELERATE,
    JOIN_DETAIL,
    CARRY_FACES,
    FIND_DIVERGENCE,
    COARSEN,
    REFINE,
    RELAX,
    PROJECT,
    CARRY_AHEAD,
    CARRY_BACK,
    SPLIT_DETAIL,
    TASKS
};

typedef struct pass_list {
    system_plan *plan;
    operator_plan *op;
    int coarsest;
    int relaxations;
    bool failed;
} pass_list;

static void add(pass_list *list, int task, int count, int level) {
    list->failed |= !mote_add_grid_pass(list->plan, list->op, task + count * TASKS, level);
}

static void add_cycle(pass_list *list, int cycle) {
    for (int level = 1; level <= list->coarsest; level++)
        add(list, COARSEN, cycle, level);

    for (int level = list->coarsest; level >= 0; level--) {
        if (level < list->coarsest)
            add(list, REFINE, 0, level);
        for (int k = 0; k < list->relaxations; k++)
            add(list, RELAX, k, level);
    }
    add(list, PROJECT, 0, 0);
}

static double stretch_of_cells(const mote_grid_info *grid) {
    double shortest = INFINITY;
    double longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (grid->cells[axis] > 1) {
            shortest = fmin(shortest, (double)grid->size[axis] / grid->cells[axis]);
            longest = fmax(longest, (double)grid->size[axis] / grid->cells[axis]);
        }
    }
    return fmax(longest / shortest, 1);
}

static attribute *attribute_named(const system_plan *plan, const char *name) {
    return &plan->attributes.items[mote_find_attribute(plan, name)];
}

bool mote_make_gas(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    if (!mote_require_grid(plan, op))
        return false;

    const mote_grid_info *grid = plan->system->info.grid;
    double stretch = stretch_of_cells(grid);
    if (stretch > MOST_STRETCH * 1.001)
        return FAIL_AT(c->error, op->where,
                       "a gas needs cells at most %g times as long as they are wide, and these are "
                       "%.3g times; give the grid `cells` in proportion to its `size`",
                       MOST_STRETCH, stretch);

    // A scene has `solid` if it declares that, or has colliders.
    uint32_t has_obstacles = attribute_named(plan, "solid")->is_scratch ? 0 : UINT32_MAX;
    attribute_named(plan, "gas_openness")->has_levels = has_obstacles;

    int cycles = has_obstacles ? 3 : 2;
    if (!mote_node_int(mote_node_get(op->parameters, "cycles"), 1, MOST_CYCLES, &cycles, c->error))
        return false;

    // Long cells take more relaxing, in proportion.
    pass_list list = {plan, op, .relaxations = 2 * (int)ceil(2 * stretch - 0.3)};
    while (MAX(MAX(grid->cells[0], grid->cells[1]), grid->cells[2]) > 2 << list.coarsest)
        list.coarsest++;

    for (int task = FIND_CURL; task <= FIND_DIVERGENCE; task++)
        add(&list, task, 0, 0);
    for (int cycle = 0; cycle < cycles; cycle++)
        add_cycle(&list, cycle);
    for (int task = CARRY_AHEAD; task <= SPLIT_DETAIL; task++)
        add(&list, task, 0, 0);

    return !list.failed && mote_set_uniform_constant(c, op, "hasObstacles", &has_obstacles) &&
           mote_set_uniform_constant(c, op, "relaxations", &list.relaxations);
}
