// Runs the granular solver for the operator `grains`.
#include "solvers/grains/operator.h"

#include "solvers/grains/grains.h"

// With a max_speed of this times sqrt(g d), a heap of depth d is about 1% lower than a rigid one.
#define SPEED_TO_BEAR 4.0f

static const solver_binding grains_bindings[] = {
    BIND_GRID_USER(grains_state),
    BIND_IN(grains_state, desc, radius, SOLVER_VALUE),
    BIND_IN(grains_state, desc, friction, SOLVER_VALUE),
    BIND_IN(grains_state, desc, max_speed, SOLVER_VALUE),
    {0},
};

static bool prepare_grains(system_plan *plan, operator_plan *op) {
    mote_error refusal;
    grains_state constants = {.desc = mote_grains_defaults()};
    const char *varying = mote_read_solver_constants(plan, op, &constants);
    if (!varying)
        mote_stiffen_for_depth(
            plan, op,
            (bulk_material){"max_speed", SPEED_TO_BEAR, 2 * constants.desc.radius, NULL, NULL},
            &constants.desc.max_speed);

    float step = mote_grains_max_step(&constants.desc, &refusal);
    return mote_choose_substeps(plan, op, varying, step, &refusal) &&
           mote_set_collider_default(plan, op, "radius", 1, &plan->point_radius) &&
           mote_set_collider_default(plan, op, "friction", 1, &plan->friction);
}

static bool create_grains(void *state, const solver_call *call, arena *memory) {
    grains_state *self = state;
    self->memories = NEW_ARRAY(memory, mote_grain_memory, (size_t)call->own.capacity + 1);
    return self->memories && mote_grid_user_create(state, call, memory);
}

// Clears the rows past `count`, or a sim that was rolled back would find contacts from the future.
static void set_memory_count(grains_state *self, int count) {
    if (count < self->memory_count)
        memset(self->memories + count, 0,
               (size_t)(self->memory_count - count) * sizeof *self->memories);
    self->memory_count = count;
}

static float longest_substep(const void *state) {
    mote_grains_desc desc = ((const grains_state *)state)->desc;
    desc.size = sizeof desc;
    return mote_grains_max_step(&desc, NULL);
}

static void run_grains(void *state, const solver_call *call) {
    grains_state *self = state;
    mote_cloud grains = mote_grid_user_cloud(&self->base, &call->own);

    mote_error error;
    grains_job job = {
        2.0f * self->desc.radius, self->desc.friction, call->dt,    call->own.columns[COLUMN_ID],
        self->memories,           self->base.push,     call->strain};
    set_memory_count(self, grains.count);
    bool ran = mote_run_grains(self->base.grid, &job, &grains, &error);
    mote_grid_user_finish(&self->base, call, ran ? NULL : &error);
}

// The solver checks a memory before it trusts it.
static void serialize_grains(serializer *stream, void *state, const solver_call *call) {
    grains_state *self = state;
    int count = mote_serialize_rows(stream, &(int){self->memory_count}, call->own.capacity,
                                    "the count of grains");
    if (serializer_restores(stream))
        set_memory_count(self, count);
    mote_serialize_words(stream, self->memories, (size_t)count * COUNT_OF(self->memories->words));
}

const solver_kind mote_grains_kind = {.name = "grains",
                                      .state_size = sizeof(grains_state),
                                      .bindings = grains_bindings,
                                      .prepare = prepare_grains,
                                      .create = create_grains,
                                      .destroy = mote_grid_user_destroy,
                                      .longest_substep = longest_substep,
                                      .run = run_grains,
                                      .serialize = serialize_grains};
