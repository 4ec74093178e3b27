// The operators flock, flee and chase on the device.
#include "solvers/flock/boids.h"
#include "device/shared_constants.h"
#include "solvers/neighbour_grid/gpu/grid.h"

typedef struct gpu_flock {
    gpu_grid grid;
    mote_boids_desc rules;
    struct {
        float strength;
        gpu_array push[3];
    } bound;
    gpu_program *program;
} gpu_flock;

typedef struct boids_arguments {
    gpu_grid_view view;
    gpu_array push[3];
    float radius, min_cosine;
    float separation, separation_radius, alignment, cohesion, max_acceleration;
} boids_arguments;

#define RULE(name) GPU_BIND(gpu_flock, rules, name)
#define SIGHT GPU_BIND(gpu_flock, bound, push), RULE(radius), RULE(field_of_view)

static const gpu_binding flock_bindings[] = {SIGHT,
                                             RULE(separation),
                                             RULE(separation_radius),
                                             RULE(alignment),
                                             RULE(cohesion),
                                             RULE(max_acceleration),
                                             {0}};
static const gpu_binding hunt_bindings[] = {SIGHT, GPU_BIND(gpu_flock, bound, strength), {0}};

static bool create(void *state, const gpu_solver_call *call) {
    gpu_flock *self = state;
    mote_gpu_make_grid(&self->grid, call, true);
    self->program = mote_gpu_grid_program(call->heap, "boids.comp", SHARE(MIN_DISTANCE_SQUARED),
                                          sizeof(boids_arguments));
    return true;
}

static void steer(const gpu_flock *self, const gpu_solver_call *call, mote_boids_desc rules) {
    boids_arguments in = {.view = self->grid.view,
                          .radius = rules.radius,
                          .min_cosine = min_cosine_in_view(rules.field_of_view),
                          .separation = rules.separation,
                          .separation_radius = rules.separation_radius,
                          .alignment = rules.alignment,
                          .cohesion = rules.cohesion,
                          .max_acceleration = rules.max_acceleration};
    memcpy(in.push, self->bound.push, sizeof in.push);
    mote_gpu_fill_grid(&self->grid, call, rules.radius, 0);
    mote_gpu_dispatch_over(self->program, &in, call->own.rows);
}

static void flock(void *state, const gpu_solver_call *call) {
    const gpu_flock *self = state;
    steer(self, call, self->rules);
}

static void flee(void *state, const gpu_solver_call *call) {
    const gpu_flock *self = state;
    steer(self, call, flee_rules(self->rules, self->bound.strength));
}

static void chase(void *state, const gpu_solver_call *call) {
    const gpu_flock *self = state;
    steer(self, call, chase_rules(self->rules, self->bound.strength));
}

#define KIND(function, fields)                                                                    \
    {                                                                                             \
        .name = #function, .state_size = sizeof(gpu_flock), .bindings = fields, .create = create, \
        .run = function, .report = mote_gpu_report_crowded                                        \
    }

const gpu_solver_kind mote_gpu_flock_kind = KIND(flock, flock_bindings);
const gpu_solver_kind mote_gpu_flee_kind = KIND(flee, hunt_bindings);
const gpu_solver_kind mote_gpu_chase_kind = KIND(chase, hunt_bindings);
