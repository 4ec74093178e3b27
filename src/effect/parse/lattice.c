// Counts the points of a lattice emitter, as ops/emitters/lattice.glsl lays them out, and finds the
// dimensions that TouchDesigner's functions see.
#include "effect/planning.h"

#include <math.h>

static float count_sites(float side, float spacing) {
    return fmaxf(floorf(side / spacing + 0.5f), 1.0f);
}

bool mote_count_lattice(const system_plan *plan, operator_plan *op) {
    const compiler *c = plan->compiler;
    const parameter_value *size = mote_bound_value(c, op, "size");
    const parameter_value *spacing = mote_bound_value(c, op, "spacing");
    if (size->kind != VALUE_CONSTANT || spacing->kind != VALUE_CONSTANT)
        return FAIL_AT(c->error, op->where,
                       "a lattice needs a `count`, unless its size and spacing are plain numbers");

    const uint32_t *inputs = c->effect->inputs.items;
    double count = 1;
    for (int axis = 0; axis < 3; axis++) {
        float side = float_of_bits(inputs[size->input + axis]);
        count *= count_sites(side, float_of_bits(inputs[spacing->input]));
    }
    if (count > MAX_POINTS)
        return FAIL_LIMIT(c->error, op->where, "this lattice has %.3g points, and the limit is %d",
                          count, MAX_POINTS);

    op->count = (int)count;
    return true;
}

// A user's operator is parsed before any is bound, so this reads the lattice's keys for itself.
int mote_find_dimensions(const system_plan *plan, int extents[3]) {
    static const int axes[] = {0, 2, 1};
    const mote_grid_info *grid = plan->system->info.grid;
    if (grid) {
        memcpy(extents, grid->cells, sizeof grid->cells);
        return grid->dimensions;
    }

    const operator_plan *op = plan->operators.items;
    if (!op || !is_built_in_as(op, "lattice") ||
        mote_node_get(plan->description, "emit")->entries.count > 1)
        return 0;

    float size[3];
    float spacing = float_of_bits(*mote_find_parameter(op, "spacing")->default_bits);
    memcpy(size, mote_find_parameter(op, "size")->default_bits, sizeof size);
    if (!mote_node_vector(mote_node_get(op->parameters, "size"), 3, size, NULL) ||
        !mote_node_float(mote_node_get(op->parameters, "spacing"), 0, INFINITY, &spacing, NULL))
        return 0;

    int count = 0;
    for (int i = 0; i < 3; i++)
        if (size[axes[i]] > 0)
            extents[count++] = (int)fminf(count_sites(size[axes[i]], spacing), MAX_POINTS);
    return count;
}
