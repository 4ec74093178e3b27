// Gives an operator its grid, and a system's columns as a cloud.
#include "solvers/neighbour_grid/operator.h"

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
