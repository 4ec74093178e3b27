// Runs the boids solver for the operators flock, flee and chase.
#include "solvers/neighbour_grid/operator.h"
#include "effect/planning.h"
#include "solvers/flock/boids.h"

typedef struct flock_state {
    grid_user base;
    mote_boids_desc rules;
    float strength;
} flock_state;

#define RULE(name) BIND_IN(flock_state, rules, name, SOLVER_VALUE)
#define SIGHT BIND_GRID_USER(flock_state), RULE(radius), RULE(field_of_view)

static const solver_binding flock_bindings[] = {SIGHT,
                                                RULE(separation),
                                                RULE(separation_radius),
                                                RULE(alignment),
                                                RULE(cohesion),
                                                RULE(max_acceleration),
                                                {0}};
static const solver_binding hunt_bindings[] = {
    SIGHT, BIND(flock_state, strength, SOLVER_VALUE), {0}};

static bool prepare(system_plan *plan, operator_plan *op) {
    const char *key = mote_find_parameter(op, "prey") ? "prey" : "from";
    op->solver->other_name = mote_node_get(op->parameters, key);
    if (op->solver->other_name || op->solver->kind->bindings == flock_bindings)
        return true;
    return FAIL_AT(plan->compiler->error, op->where, "%s needs `%s`: the name of a system",
                   op->defined.name, key);
}

static void flock(void *state, const solver_call *call) {
    flock_state *self = state;
    mote_cloud boids = mote_grid_user_cloud(&self->base, &call->own);
    mote_cloud others = mote_grid_user_cloud(&self->base, &call->other);
    bool is_same_system = call->other.system == call->own.system;

    mote_error error;
    self->rules.size = sizeof self->rules;
    bool ran = mote_steer_boids(self->base.grid, &self->rules, &boids,
                                is_same_system ? NULL : &others, self->base.push, &error);
    mote_grid_user_finish(&self->base, call, ran ? NULL : &error);
}

static void flee(void *state, const solver_call *call) {
    flock_state *self = state;
    self->rules = flee_rules(self->rules, self->strength);
    flock(state, call);
}

static void chase(void *state, const solver_call *call) {
    flock_state *self = state;
    self->rules = chase_rules(self->rules, self->strength);
    flock(state, call);
}

#define KIND(function, fields)                                                                  \
    {                                                                                           \
        .name = #function, .state_size = sizeof(flock_state), .bindings = fields,               \
        .prepare = prepare, .create = mote_grid_user_create, .destroy = mote_grid_user_destroy, \
        .run = function                                                                         \
    }

const solver_kind mote_flock_kind = KIND(flock, flock_bindings);
const solver_kind mote_flee_kind = KIND(flee, hunt_bindings);
const solver_kind mote_chase_kind = KIND(chase, hunt_bindings);
