// Runs the granular solver for the operator `grains`.
#include "solvers/grains/operator.h"

static const solver_binding grains_bindings[] = {
    BIND_GRID_USER(sand),
    BIND_IN(sand, desc, radius, SOLVER_VALUE),
    BIND_IN(sand, desc, friction, SOLVER_VALUE),
    BIND_IN(sand, desc, max_speed, SOLVER_VALUE),
    {0},
};

static bool prepare_grains(system_plan *plan, operator_plan *op) {
    mote_error refusal;
    sand constants = {.desc = mote_grains_defaults()};
    const char *varying = mote_read_solver_constants(plan, op, &constants);
    float step = mote_grains_max_step(&constants.desc, &refusal);
    return mote_choose_substeps(plan, op, varying, step, &refusal);
}

static bool create_grains(void *state, const solver_call *call, arena *memory) {
    sand *own = state;
    own->memories = NEW_ARRAY(memory, mote_grain_memory, (size_t)call->own.capacity + 1);
    return own->memories && mote_grid_user_create(state, call, memory);
}

// Else a sim that went back in time would find memories of the future.
static void remember_rows(sand *own, int count) {
    if (count < own->remembered)
        memset(own->memories + count, 0, (size_t)(own->remembered - count) * sizeof *own->memories);
    own->remembered = count;
}

static void run_grains(void *state, const solver_call *call) {
    sand *own = state;
    mote_cloud grains = mote_grid_user_cloud(&own->base, &call->own);

    mote_error error;
    own->desc.size = sizeof own->desc;
    remember_rows(own, grains.count);
    bool ran = mote_push_grains(own->base.grid, &own->desc, &grains, call->own.columns[COLUMN_ID],
                                own->memories, call->dt, own->base.push, &error);
    mote_grid_user_finish(&own->base, call, ran ? NULL : &error);
}

// The solver checks a memory before it trusts it.
static void describe_grains(serializer *stream, void *state, const solver_call *call) {
    sand *own = state;
    int count = mote_serialize_count(stream, &(int){own->remembered}, call->own.capacity,
                                     "the count of grains");
    if (serializer_restores(stream))
        remember_rows(own, count);
    mote_serialize_words(stream, own->memories, (size_t)count * COUNT_OF(own->memories->words));
}

const solver_kind mote_grains_kind = {.name = "grains",
                                      .state_size = sizeof(sand),
                                      .bindings = grains_bindings,
                                      .prepare = prepare_grains,
                                      .create = create_grains,
                                      .destroy = mote_grid_user_destroy,
                                      .run = run_grains,
                                      .describe = describe_grains};
