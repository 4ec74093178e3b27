// What the operators on grids work out when an effect compiles.
#include "effect/assets/tables.h"
#include "effect/fuse/fuser.h"
#include "effect/planning.h"

#define MOST_EVEN_PASSES 4
#define MOST_PASSES 24
#define PASSES_FOR_UNKNOWN_RATE 6

// `value` has the attribute's type, and fills as many of the shader's channels.
bool mote_make_deposit(system_plan *plan, operator_plan *op) {
    static const float ones[] = {1, 1, 1, 1};
    compiler *c = plan->compiler;
    const node *grid = mote_required_key(c, op, "grid");
    const node *name = grid ? mote_required_key(c, op, "attribute") : NULL;
    parameter_value sampler = {0};
    if (!name || !mote_bind_sampler(plan, grid, true, name, &sampler) ||
        !mote_set_uniform_value(c, op, "target", sampler))
        return false;

    const node *given = mote_node_get(op->parameters, "value");
    if (!given)
        return mote_set_uniform_constant(c, op, "amount", ones);

    value_site site = {c, plan, op->list, op->path};
    parameter wanted = mote_plain_parameter(
        "value", c->plans[sampler.system].attributes.items[sampler.attribute].type);
    const parameter_value *read = mote_read_value(&site, &wanted, given, op->where);
    if (!read)
        return false;

    parameter_value amount = *read;
    amount.origin = op->origin;
    return mote_set_uniform_value(c, op, "amount", amount);
}

// Binds `field` to the operator's `grid`, and checks that the attribute is or is not a vector.
static bool bind_field(system_plan *plan, const operator_plan *op, const node *name, bool is_vector,
                       parameter_value *sampler) {
    compiler *c = plan->compiler;
    const node *grid = mote_required_key(c, op, "grid");
    if (!grid || !name || !mote_bind_sampler(plan, grid, true, name, sampler))
        return false;
    if ((c->plans[sampler->system].attributes.items[sampler->attribute].type->size > 1) !=
        is_vector)
        return FAIL_AT(c->error, name->where, "%s needs a %s, and \"%s\" is not one",
                       op->defined.name, is_vector ? "vector" : "float", node_text(name));
    return mote_set_uniform_value(c, op, "field", *sampler);
}

bool mote_make_cell_emitter(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    const node *name = mote_node_get(op->parameters, "attribute");
    const parameter_value *threshold = mote_bound_value(c, op, "threshold");
    if (mote_value_differs(c, threshold))
        return FAIL_AT(c->error, threshold->where,
                       "this threshold cannot differ from particle to particle");

    parameter_value *field = NEW(c->scratch, parameter_value);
    if (!field ||
        !bind_field(plan, op, name ? name : mote_node_scalar(c->scratch, "density", op->where),
                    false, field))
        return false;

    op->weighted_cells = field;
    field->kind = VALUE_CELL;
    c->plans[field->system].has_pyramid = true;
    return mote_set_uniform_value(c, op, "row", *field);
}

bool mote_make_advection(system_plan *plan, operator_plan *op) {
    const node *name = mote_node_get(op->parameters, "attribute");
    return bind_field(plan, op,
                      name ? name : mote_node_scalar(plan->compiler->scratch, "vel", op->where),
                      true, &(parameter_value){0});
}

bool mote_make_gradient_force(system_plan *plan, operator_plan *op) {
    return bind_field(plan, op, mote_required_key(plan->compiler, op, "attribute"), false,
                      &(parameter_value){0});
}

// A few plain steps if they are enough, and else passes that each do twice as much as the last. Any
// number gives the right variance; too few give a spot that is not round at first.
bool mote_make_diffusion(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    const parameter_value *rate = mote_bound_value(c, op, "rate");
    if (!mote_require_grid(plan, op))
        return false;
    if (mote_value_is_per_point(c, rate))
        return FAIL_AT(c->error, rate->where,
                       "this rate cannot differ from cell to cell; for that, write a kernel");

    const mote_grid_info *grid = plan->system->info.grid;
    int neighbours = 0;
    double finest = INFINITY;
    for (int axis = 0; axis < 3; axis++) {
        neighbours += grid->cells[axis] > 1 ? 2 : 0;
        if (grid->cells[axis] > 1)
            finest = fmin(finest, (double)grid->size[axis] / grid->cells[axis]);
    }

    float most = 1.0f / (float)(neighbours + 1);
    double highest = mote_value_maximum(c, rate);
    double steps = highest * substep_seconds(plan) / (finest * finest) / most;
    int passes = isinf(highest) ? PASSES_FOR_UNKNOWN_RATE : 1;
    while (!isinf(highest) && passes < MOST_PASSES &&
           steps > (passes <= MOST_EVEN_PASSES ? passes : (1 << passes) - 1))
        passes++;

    float growth = passes > MOST_EVEN_PASSES ? 2.0f : 1.0f;
    op->passes = passes;
    return mote_set_uniform_constant(c, op, "most", &most) &&
           mote_set_uniform_constant(c, op, "growth", &growth);
}
