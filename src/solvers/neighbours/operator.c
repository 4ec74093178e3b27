// Runs the search of the operator `neighbours`, whose attributes have TouchDesigner's names.
#include "solvers/neighbour_grid/operator.h"
#include "effect/planning.h"

typedef struct neighbours_state {
    grid_user base;
    float radius;
    int count;
    int32_t *NumNebrs; // binding this also keeps a pass from holding on to an older Nebr
    int first_column;  // of Nebr
} neighbours_state;

static const solver_binding bindings[] = {
    BIND_IN(neighbours_state, base, dimensions, SOLVER_VALUE),
    BIND_IN(neighbours_state, base, P, SOLVER_READS),
    BIND(neighbours_state, radius, SOLVER_VALUE),
    BIND(neighbours_state, count, SOLVER_VALUE),
    BIND(neighbours_state, NumNebrs, SOLVER_WRITES),
    {0},
};

static bool declare(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    int count = (int)mote_find_parameter(op, "count")->default_bits[0];
    if (!mote_node_int(mote_node_get(op->parameters, "count"), 1, MOTE_MAX_NEIGHBOURS, &count,
                       c->error))
        return false;

    op->solver->other_name = mote_node_get(op->parameters, "from");
    const glsl_type *row = vector_type(SCALAR_INT, 1);
    const glsl_type *rows = mote_glsl_array_type(c->scratch, row, count);
    return rows && mote_require_attribute(plan, "Nebr", rows, op->where) >= 0 &&
           mote_require_attribute(plan, "NumNebrs", row, op->where) >= 0;
}

static bool create(void *state, const solver_call *call, arena *memory) {
    ((neighbours_state *)state)->first_column = find_column(call->own.system, "Nebr_0");
    return mote_grid_user_create(state, call, memory);
}

static void run(void *state, const solver_call *call) {
    const neighbours_state *self = state;
    mote_cloud points = mote_grid_user_cloud(&self->base, &call->own);
    mote_cloud others = mote_grid_user_cloud(&self->base, &call->other);
    bool is_same_system = call->other.system == call->own.system;

    int32_t *rows[MOTE_MAX_NEIGHBOURS];
    for (int k = 0; k < self->count; k++)
        rows[k] = call->own.columns[self->first_column + k];

    // The operator's ranges lie within the solver's, so it cannot refuse.
    mote_find_neighbours(self->base.grid, &points, is_same_system ? NULL : &others, self->radius,
                         self->count, rows, self->NumNebrs, NULL);
}

const solver_kind mote_neighbours_kind = {.name = "neighbours",
                                          .state_size = sizeof(neighbours_state),
                                          .bindings = bindings,
                                          .declare = declare,
                                          .create = create,
                                          .destroy = mote_grid_user_destroy,
                                          .run = run};
