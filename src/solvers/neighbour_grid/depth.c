// Estimates how deep a fluid or a heap will lie, so that by default it bears its own weight from
// the start. sim/substeps.c makes up for what this cannot foresee.
#include "effect/planning.h"
#include "solvers/neighbour_grid/operator.h"

#include <math.h>

#define POURING_SECONDS 10 // that are allowed for, of an emitter that never stops
#define MAX_STIFFENING 10  // times the default speed

// NULL unless it is a constant.
static const uint32_t *constant_of(const compiler *c, const operator_plan *op, const char *name) {
    const parameter_value *value = mote_bound_value(c, op, name);
    return value->kind == VALUE_CONSTANT ? c->effect->inputs.items + value->input : NULL;
}

// Returns its strength, and the axis that it is nearest to.
static double sum_gravity(const system_plan *plan, int *down) {
    double sum[3] = {0};
    for (int i = 0; i < plan->operators.count; i++) {
        const operator_plan *op = &plan->operators.items[i];
        if (!is_built_in_as(op, "gravity"))
            continue;

        // One that is listed after the solver is not bound yet.
        const node *given = mote_node_get(op->parameters, "acceleration");
        bool is_constant = given && given->kind == NODE_LIST && given->entries.count == 3;
        double pull[3];
        for (int k = 0; k < 3 && is_constant; k++)
            is_constant =
                mote_node_is_number(given->entries.items[k].value) &&
                mote_node_number(given->entries.items[k].value, -1e30, 1e30, &pull[k], NULL);
        for (int k = 0; k < 3; k++)
            sum[k] += is_constant ? pull[k] : -9.81 * (k == 1);
    }

    *down = 1;
    for (int k = 0; k < 3; k++)
        *down = fabs(sum[k]) > fabs(sum[*down]) ? k : *down;
    return sqrt(sum[0] * sum[0] + sum[1] * sum[1] + sum[2] * sum[2]);
}

// The side of a cube of that many points. Unlike cbrt, this is the same on every platform.
static double side_of_cube(double points, int dimensions) {
    double side = 0;
    while (side * side * (dimensions == 3 ? side : 1) < points)
        side++;
    return side;
}

// In layers of points. A lattice is as deep as it would settle to. All else is spread over the
// tank's floor, or without one is heaped up.
static double estimate_depth(const system_plan *plan, bulk_material material, int dimensions,
                             int down) {
    const compiler *c = plan->compiler;
    int capacity = MAX_POINTS;
    mote_node_int(mote_node_get(plan->description, "capacity"), 1, MAX_POINTS, &capacity, NULL);

    double deepest = 0;
    double total = 0;
    double loose = 0;
    for (const operator_plan *op = plan->operators.items; op->list == LIST_EMIT; op++) {
        double points = fmin(mote_estimate_points(plan, op, POURING_SECONDS), capacity);
        const uint32_t *size = is_built_in_as(op, "lattice") ? constant_of(c, op, "size") : NULL;
        total += points;
        if (!size || points > op->count) {
            loose += points;
            continue;
        }

        for (int k = 0; k < dimensions; k++)
            points /= k == down ? 1 : fmax(float_of_bits(size[k]) / material.spacing, 1);
        deepest = fmax(deepest, points);
    }

    double floor = material.tank_min ? 1 : INFINITY;
    for (int k = 0; k < dimensions && material.tank_min; k++)
        if (k != down)
            floor *=
                fmax(((double)material.tank_max[k] - material.tank_min[k]) / material.spacing, 1);
    return fmax(deepest, floor < MAX_POINTS ? fmin(total, capacity) / floor
                                            : side_of_cube(fmin(loose, capacity), dimensions));
}

void mote_stiffen_for_depth(const system_plan *plan, const operator_plan *op,
                            bulk_material material, float *speed) {
    const compiler *c = plan->compiler;
    plan->system->varying.spacing = material.spacing;
    if (mote_node_get(op->parameters, material.speed))
        return;

    int down;
    double gravity = sum_gravity(plan, &down);
    int dimensions = (int)mote_bound_value(c, op, "dimensions")->bits;
    double depth = material.spacing * estimate_depth(plan, material, dimensions, down);
    double needed = material.factor * sqrt(gravity * depth);
    *speed = (float)fmax(*speed, fmin(ceil(needed), MAX_STIFFENING * *speed));

    int input = mote_bound_value(c, op, material.speed)->input;
    c->effect->inputs.items[input] = bits_of_float(*speed);
    plan->system->varying = (varying_substeps){
        .speed_input = input,
        .solver = op->solver->index,
        .spacing = material.spacing,
        .depth = (float)fmin(depth, 1e9),
        .softness = (float)fmin(material.factor * material.factor / ((double)*speed * *speed), 1e9),
        .gravity = (float)gravity,
        .dimensions = dimensions};
}
