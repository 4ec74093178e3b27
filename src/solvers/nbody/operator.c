// Runs the N-body solver for the operators nbody and coulomb.
#include "effect/plan.h"
#include "effect/solver.h"
#include "mote/nbody.h"

typedef struct pairs {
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
} pairs;

#define SHARED_BINDINGS                                                        \
    BIND(pairs, constant, SOLVER_VALUE), BIND(pairs, softening, SOLVER_VALUE), \
        BIND(pairs, method, SOLVER_VALUE), BIND(pairs, theta, SOLVER_VALUE),   \
        BIND(pairs, P, SOLVER_READS), BIND(pairs, field, SOLVER_RESULT)

static const solver_binding mass_bindings[] = {
    SHARED_BINDINGS, BIND(pairs, mass, SOLVER_READS_IF_STORED), {0}};
static const solver_binding charge_bindings[] = {
    SHARED_BINDINGS, BIND(pairs, charge, SOLVER_PER_POINT), {0}};

static bool prepare(system_plan *plan, operator_plan *op) {
    (void)plan;
    op->solver->other_name = mote_node_get(op->parameters, "from");
    return true;
}

static bool create(void *state, const solver_call *call, arena *memory) {
    pairs *own = state;
    const particle_system *system = call->own.system;

    // Verlet asks for the first forces of the newborn alone, however they were born.
    bool has_probes = call->other.system != system || system->prime.passes.count > 0;

    own->mass_column = find_column(call->other.system, "mass");
    if (call->other.thinning > 1) {
        own->weighted = NEW_ARRAY(memory, float, call->other.capacity);
        if (!own->weighted)
            return false;
    }

    own->solver = mote_nbody_create(call->context, call->other.capacity,
                                    has_probes ? call->own.capacity : 0, memory->error);
    return own->solver != NULL;
}

static void destroy(void *state) {
    mote_nbody_destroy(((pairs *)state)->solver);
}

// Thinning leaves every emitter at least one point, so a lone heavy body stands only for itself.
static float stands_for(const solver_points *points, uint32_t id) {
    for (int i = 0; i < points->system->emitters.count; i++) {
        int count = points->system->emitters.items[i].count;
        int kept = DIVIDE_UP(count, points->thinning);
        if (id / points->thinning < (uint32_t)kept)
            return (float)count / (float)kept;
        id -= (uint32_t)kept * points->thinning;
    }
    return (float)points->thinning;
}

static const float *strengths(const pairs *own, const solver_points *bodies) {
    const float *given = own->charge;
    if (!given && own->mass_column != NO_COLUMN)
        given = bodies->columns[own->mass_column];
    if (!own->weighted)
        return given;

    const uint32_t *ids = bodies->columns[COLUMN_ID];
    for (int row = 0; row < bodies->count; row++)
        own->weighted[row] = (given ? given[row] : 1.0f) * stands_for(bodies, ids[row]);
    return own->weighted;
}

static void run(void *state, const solver_call *call) {
    const pairs *own = state;
    mote_nbody_desc desc = mote_nbody_defaults();
    desc.method = (mote_nbody_method)own->method;
    desc.constant = own->constant;
    desc.softening = own->softening;
    desc.theta = own->theta;
    desc.count = call->other.count;
    desc.strength = strengths(own, &call->other);

    if (call->other.system != call->own.system || call->first > 0)
        desc.probe_count = call->own.count - call->first;
    for (int k = 0; k < 3; k++) {
        desc.position[k] = call->other.columns[COLUMN_P + k];
        desc.probe[k] = desc.probe_count > 0 ? own->P[k] + call->first : NULL;
        desc.field[k] = own->field[k] + call->first;
    }
    mote_nbody_solve(own->solver, &desc, NULL);
}

const solver_kind mote_nbody_kind = {.name = "nbody",
                                     .state_size = sizeof(pairs),
                                     .bindings = mass_bindings,
                                     .can_be_thinned = true,
                                     .prepare = prepare,
                                     .create = create,
                                     .destroy = destroy,
                                     .run = run};

const solver_kind mote_coulomb_kind = {.name = "coulomb",
                                       .state_size = sizeof(pairs),
                                       .bindings = charge_bindings,
                                       .can_be_thinned = true,
                                       .create = create,
                                       .destroy = destroy,
                                       .run = run};
