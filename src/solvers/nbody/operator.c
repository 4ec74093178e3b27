// Runs the N-body solver for the operators nbody and coulomb.
#include "effect/plan.h"
#include "effect/solver.h"
#include "mote/nbody.h"

typedef struct nbody_state {
    float constant;
    float softening;
    int method;
    float theta;
    const float *P[3];
    const float *mass;
    const float *charge;
    float *field[3];

    mote_nbody *solver;
    int mass_column; // of the system that pulls
    float *weighted; // in a thinned sim, each strength times the points that it stands for
} nbody_state;

#define SHARED_BINDINGS                                                                    \
    BIND(nbody_state, constant, SOLVER_VALUE), BIND(nbody_state, softening, SOLVER_VALUE), \
        BIND(nbody_state, method, SOLVER_VALUE), BIND(nbody_state, theta, SOLVER_VALUE),   \
        BIND(nbody_state, P, SOLVER_READS), BIND(nbody_state, field, SOLVER_RESULT)

static const solver_binding mass_bindings[] = {
    SHARED_BINDINGS, BIND(nbody_state, mass, SOLVER_READS_IF_STORED), {0}};
static const solver_binding charge_bindings[] = {
    SHARED_BINDINGS, BIND(nbody_state, charge, SOLVER_PER_POINT), {0}};

static bool prepare(system_plan *plan, operator_plan *op) {
    (void)plan;
    op->solver->other_name = mote_node_get(op->parameters, "from");
    return true;
}

static bool create(void *state, const solver_call *call, arena *memory) {
    nbody_state *self = state;
    const particle_system *system = call->own.system;

    // Verlet asks for the first forces of the new points alone, however they were spawned.
    bool has_probes = call->other.system != system || system->prime.passes.count > 0;

    self->mass_column = find_column(call->other.system, "mass");
    if (call->other.thinning > 1) {
        self->weighted = NEW_ARRAY(memory, float, call->other.capacity);
        if (!self->weighted)
            return false;
    }

    self->solver = mote_nbody_create(call->context, call->other.capacity,
                                     has_probes ? call->own.capacity : 0, memory->error);
    return self->solver != NULL;
}

static void destroy(void *state) {
    mote_nbody_destroy(((nbody_state *)state)->solver);
}

// Thinning leaves every emitter at least one point, so a lone heavy body stands only for itself.
static float thinning_weight(const solver_points *points, uint32_t id) {
    for (int i = 0; i < points->system->emitters.count; i++) {
        int count = points->system->emitters.items[i].count;
        int kept = DIVIDE_UP(count, points->thinning);
        if (id / points->thinning < (uint32_t)kept)
            return (float)count / (float)kept;
        id -= (uint32_t)kept * points->thinning;
    }
    return (float)points->thinning;
}

static const float *strengths(const nbody_state *self, const solver_points *bodies) {
    const float *strength = self->charge;
    if (!strength && self->mass_column != NO_COLUMN)
        strength = bodies->columns[self->mass_column];
    if (!self->weighted)
        return strength;

    const uint32_t *ids = bodies->columns[COLUMN_ID];
    for (int row = 0; row < bodies->count; row++)
        self->weighted[row] = (strength ? strength[row] : 1.0f) * thinning_weight(bodies, ids[row]);
    return self->weighted;
}

static void run(void *state, const solver_call *call) {
    const nbody_state *self = state;
    mote_nbody_desc desc = mote_nbody_defaults();
    desc.method = (mote_nbody_method)self->method;
    desc.constant = self->constant;
    desc.softening = self->softening;
    desc.theta = self->theta;
    desc.count = call->other.count;
    desc.strength = strengths(self, &call->other);

    if (call->other.system != call->own.system || call->first > 0)
        desc.probe_count = call->own.count - call->first;
    for (int k = 0; k < 3; k++) {
        desc.position[k] = call->other.columns[COLUMN_P + k];
        desc.probe[k] = desc.probe_count > 0 ? self->P[k] + call->first : NULL;
        desc.field[k] = self->field[k] + call->first;
    }
    mote_nbody_solve(self->solver, &desc, NULL);
}

const solver_kind mote_nbody_kind = {.name = "nbody",
                                     .state_size = sizeof(nbody_state),
                                     .bindings = mass_bindings,
                                     .can_be_thinned = true,
                                     .prepare = prepare,
                                     .create = create,
                                     .destroy = destroy,
                                     .run = run};

const solver_kind mote_coulomb_kind = {.name = "coulomb",
                                       .state_size = sizeof(nbody_state),
                                       .bindings = charge_bindings,
                                       .can_be_thinned = true,
                                       .create = create,
                                       .destroy = destroy,
                                       .run = run};
