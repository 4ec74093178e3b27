// Runs the solvers of the operators fluid and grains, and gives their systems enough substeps.
#include "solvers/neighbour_grid/operator.h"

#include <math.h>

// Copies the parameters that are constants into a state.
// Returns one that is no constant and sets the length of a step, or NULL.
static const char *read_constants(const system_plan *plan, const operator_plan *op, void *state) {
    const solver_binding *bindings = op->solver->kind->bindings;
    const char *varying = NULL;
    for (int i = 0; bindings[i].name; i++) {
        const parameter_value *value = op->solver_values[i];
        if (bindings[i].role != SOLVER_VALUE || value->kind == VALUE_FIXED)
            continue;

        if (value->kind == VALUE_CONSTANT)
            memcpy((char *)state + bindings[i].offset,
                   plan->compiler->effect->inputs.items + value->input, bindings[i].size);
        else if (value->type->size == 1 && !same_text(bindings[i].name, "friction"))
            varying = bindings[i].name;
    }
    return varying;
}

// `step` is the longest that is stable, or 0 if the parameters were refused.
static bool choose_substeps(system_plan *plan, const operator_plan *op, const char *varying,
                            float step, const mote_error *refusal) {
    mote_error *error = plan->compiler->error;
    int *substeps = &plan->system->info.substeps;
    if (step == 0)
        return FAIL_AT(error, op->where, "%s", refusal->message);
    if (plan->integrator == INTEGRATOR_CROWD)
        return FAIL_AT(error, op->where, "a crowd moves its own points, so it takes no %s",
                       op->defined.name);
    if (plan->integrator != INTEGRATOR_SEMI_IMPLICIT)
        return FAIL_AT(error, op->where, "%s needs `integrator: semi_implicit`, the default",
                       op->defined.name);
    if (varying)
        return *substeps > 1 ||
               FAIL_AT(error, mote_bound_value(plan->compiler, op, varying)->where,
                       "%s cannot choose its substeps by a %s that varies; give the system "
                       "`substeps`",
                       op->defined.name, varying);

    double needed = ceil(1 / (plan->compiler->effect->info.step_rate * step));
    if (needed > MAX_SUBSTEPS)
        return FAIL_AT(error, op->where,
                       "%s would need %.0f substeps, and the most is %d; make it coarser or softer",
                       op->defined.name, needed, MAX_SUBSTEPS);

    *substeps = MAX(*substeps, (int)needed);
    return true;
}

// Fluid

typedef struct liquid {
    grid_user base;
    mote_fluid_desc desc;
    float *density;
} liquid;

static const solver_binding fluid_bindings[] = {
    BIND_GRID_USER(liquid),
    BIND_IN(liquid, desc, spacing, SOLVER_VALUE),
    BIND_IN(liquid, desc, sound_speed, SOLVER_VALUE),
    BIND_IN(liquid, desc, viscosity, SOLVER_VALUE),
    BIND_IN(liquid, desc, cohesion, SOLVER_VALUE),
    BIND_IN(liquid, desc, tank_min, SOLVER_VALUE),
    BIND_IN(liquid, desc, tank_max, SOLVER_VALUE),
    BIND(liquid, density, SOLVER_WRITES),
    {0},
};

static bool prepare_fluid(system_plan *plan, operator_plan *op) {
    mote_error refusal;
    liquid constants = {.desc = mote_fluid_defaults()};
    const char *varying = read_constants(plan, op, &constants);
    float step = mote_fluid_max_step(&constants.desc, &refusal);
    return choose_substeps(plan, op, varying, step, &refusal);
}

static void run_fluid(void *state, const solver_call *call) {
    liquid *own = state;
    mote_cloud points = mote_grid_user_cloud(&own->base, &call->own);

    mote_error error;
    own->desc.size = sizeof own->desc;
    bool ran = mote_push_fluid(own->base.grid, &own->desc, &points, call->dt, own->base.push,
                               own->density, &error);
    mote_grid_user_finish(&own->base, call, ran ? NULL : &error);
}

const solver_kind mote_fluid_kind = {.name = "fluid",
                                     .state_size = sizeof(liquid),
                                     .bindings = fluid_bindings,
                                     .prepare = prepare_fluid,
                                     .create = mote_grid_user_create,
                                     .destroy = mote_grid_user_destroy,
                                     .run = run_fluid};

// Grains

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
    const char *varying = read_constants(plan, op, &constants);
    float step = mote_grains_max_step(&constants.desc, &refusal);
    return choose_substeps(plan, op, varying, step, &refusal);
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
static void describe_grains(ledger *book, void *state, const solver_call *call) {
    sand *own = state;
    int count =
        mote_ledger_count(book, &(int){own->remembered}, call->own.capacity, "the count of grains");
    if (ledger_restores(book))
        remember_rows(own, count);
    mote_ledger_words(book, own->memories, (size_t)count * COUNT_OF(own->memories->words));
}

const solver_kind mote_grains_kind = {.name = "grains",
                                      .state_size = sizeof(sand),
                                      .bindings = grains_bindings,
                                      .prepare = prepare_grains,
                                      .create = create_grains,
                                      .destroy = mote_grid_user_destroy,
                                      .run = run_grains,
                                      .describe = describe_grains};
