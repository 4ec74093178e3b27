// Runs the boids solver for the operators flock, flee and chase.
#include "solvers/neighbour_grid/operator.h"
#include "solvers/flock/boids.h"

typedef struct steering {
    grid_user base;
    mote_boids_desc rules;
    float strength;
} steering;

#define RULE(name) BIND_IN(steering, rules, name, SOLVER_VALUE)
#define SIGHT BIND_GRID_USER(steering), RULE(radius), RULE(field_of_view)

static const solver_binding flock_bindings[] = {SIGHT,
                                                RULE(separation),
                                                RULE(separation_radius),
                                                RULE(alignment),
                                                RULE(cohesion),
                                                RULE(max_acceleration),
                                                {0}};
static const solver_binding hunt_bindings[] = {SIGHT, BIND(steering, strength, SOLVER_VALUE), {0}};

static bool name_others(system_plan *plan, operator_plan *op) {
    const char *key = mote_find_parameter(op, "prey") ? "prey" : "from";
    op->solver->other_name = mote_node_get(op->parameters, key);
    if (op->solver->other_name || op->solver->kind->bindings == flock_bindings)
        return true;
    return FAIL_AT(plan->compiler->error, op->where, "%s needs `%s`: the name of a system",
                   op->defined.name, key);
}

static void flock(void *state, const solver_call *call) {
    steering *own = state;
    mote_cloud boids = mote_grid_user_cloud(&own->base, &call->own);
    mote_cloud others = mote_grid_user_cloud(&own->base, &call->other);
    bool is_alone = call->other.system == call->own.system;

    mote_error error;
    own->rules.size = sizeof own->rules;
    bool ran = mote_steer_boids(own->base.grid, &own->rules, &boids, is_alone ? NULL : &others,
                                own->base.push, &error);
    mote_grid_user_finish(&own->base, call, ran ? NULL : &error);
}

static void flee(void *state, const solver_call *call) {
    steering *own = state;
    own->rules = flee_rules(own->rules, own->strength);
    flock(state, call);
}

static void chase(void *state, const solver_call *call) {
    steering *own = state;
    own->rules = chase_rules(own->rules, own->strength);
    flock(state, call);
}

#define KIND(function, fields)                                                 \
    {                                                                          \
        .name = #function, .state_size = sizeof(steering), .bindings = fields, \
        .prepare = name_others, .create = mote_grid_user_create,               \
        .destroy = mote_grid_user_destroy, .run = function                     \
    }

const solver_kind mote_flock_kind = KIND(flock, flock_bindings);
const solver_kind mote_flee_kind = KIND(flee, hunt_bindings);
const solver_kind mote_chase_kind = KIND(chase, hunt_bindings);
