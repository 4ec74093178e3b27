// Gives an operator its grid, and a system's columns as a cloud.
#include "solvers/neighbour_grid/operator.h"

#include "effect/planning.h"
#include "effect/text.h"
#include "solvers/neighbour_grid/grid.h"

bool mote_grid_user_create(void *state, const solver_call *call, arena *memory) {
    grid_user *user = state;
    int others = call->other.system == call->own.system ? 0 : call->other.capacity;
    user->grid = mote_grid_create(call->context, call->own.capacity, others, memory->error);
    if (!user->grid)
        return false;

    user->is_silent = call->is_quiet;
    user->grid->has_warned = call->is_quiet;
    user->grid->where = call->where;
    return true;
}

void mote_grid_user_destroy(void *state) {
    mote_grid_destroy(((grid_user *)state)->grid);
}

mote_cloud mote_grid_user_cloud(const grid_user *user, const solver_points *points) {
    mote_cloud cloud = {.count = points->count};
    for (int axis = 0; axis < user->dimensions; axis++) {
        cloud.position[axis] = points->columns[COLUMN_P + axis];
        cloud.velocity[axis] = points->columns[COLUMN_VEL + axis];
    }
    return cloud;
}

void mote_grid_user_finish(grid_user *user, const solver_call *call, const mote_error *refusal) {
    for (int axis = refusal ? 0 : user->dimensions; axis < 3; axis++)
        memset(user->push[axis], 0, call->own.count * sizeof(float));

    if (refusal)
        mote_grid_user_warn(user, refusal);
}

void mote_grid_user_warn(grid_user *user, const mote_error *refusal) {
    if (!user->is_silent)
        mote_warn(user->grid->context, user->grid->where, "this does nothing for now: %s",
                  refusal->message);
    user->is_silent = true;
}

bool mote_set_collider_default(const system_plan *plan, const operator_plan *op, const char *name,
                               float share, collider_default *result) {
    const compiler *c = plan->compiler;
    const parameter_value *value = mote_bound_value(c, op, name);
    if (value->kind != VALUE_EXPRESSION) {
        result->bits = bits_of_float(share * (float)mote_value_maximum(c, value));
        return true;
    }

    const char *text = node_text(mote_node_get(op->parameters, name));
    result->formula = mote_node_scalar(
        c->scratch, mote_format_text(c->scratch, "(%s) / %d.0", text, (int)(1 / share)),
        value->where);
    return result->formula != NULL;
}
