// Runs the constraint solver for the operator constraints.
#include "effect/bake/archive.h"
#include "effect/plan.h"
#include "effect/solver.h"
#include "solvers/constraints/constraints.h"

typedef struct fabric {
    mote_constraints *solver; // first, where solvers/constraints/gpu/constraints.c finds it

    float stretch;
    float shear;
    float bending;
    float drag;
    float rate;
    const uint32_t *pin;
    const float *anchor[3];
    const float *wind[3];
    const float *mass;
    const float *previousP[3];
    const float *previousVel[3];
    float *P[3];
    float *vel[3];
    float *inverse_mass;
} fabric;

static const solver_binding bindings[] = {
    BIND(fabric, stretch, SOLVER_VALUE),
    BIND(fabric, shear, SOLVER_VALUE),
    BIND(fabric, bending, SOLVER_VALUE),
    BIND(fabric, drag, SOLVER_VALUE),
    BIND(fabric, rate, SOLVER_VALUE),
    BIND(fabric, pin, SOLVER_PER_POINT),
    BIND(fabric, anchor, SOLVER_PER_POINT),
    BIND(fabric, wind, SOLVER_PER_POINT),
    BIND(fabric, mass, SOLVER_READS_IF_STORED),
    BIND(fabric, previousP, SOLVER_READS),
    BIND(fabric, previousVel, SOLVER_READS),
    BIND(fabric, P, SOLVER_WRITES),
    BIND(fabric, vel, SOLVER_WRITES),
    BIND(fabric, inverse_mass, SOLVER_RESULT),
    {0},
};

// The solver starts again from previousP, so it would undo their work.
static bool check_order(const system_plan *plan, const operator_plan *op) {
    for (const operator_plan *earlier = plan->operators.items; earlier < op; earlier++) {
        const glsl_variable *used = mote_attribute_use(earlier->shader, ATTRIBUTE_P);
        bool moves = earlier->solver ? !is_built_in_as(earlier, "neighbours")
                                     : used && used->written_at.source;
        if (earlier->list == LIST_UPDATE && moves)
            return FAIL_AT(plan->compiler->error, earlier->where,
                           "%s moves points, and %s would undo that; put it after", earlier->name,
                           op->name);
    }
    return true;
}

// Any `setup` says that there is an anchor.
static bool prepare(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    const node *wind = mote_node_get(op->parameters, "wind");
    if (plan->system->links.parts.point_count == 0)
        return FAIL_AT(c->error, op->where,
                       "nothing here is linked; emit a `rope`, a `cloth` or a `cloth_mesh`");
    if (!mote_check_no_mover(plan, op))
        return false;
    if (wind && !mote_node_get(op->parameters, "drag"))
        return FAIL_AT(c->error, wind->where, "wind acts through `drag`, so give that too");

    op->solver->setup = mote_node_get(op->parameters, "anchor");
    return check_order(plan, op);
}

static void archive_setup(archive *a, void *pointer) {
    mote_archive_span(a, pointer, 0);
}

static bool create(void *state, const solver_call *call, arena *memory) {
    fabric *own = state;
    const mesh *parts = &call->own.system->links.parts;
    mote_constraints_desc desc = {sizeof desc,  parts->point_count,    parts->line_count,
                                  parts->lines, parts->triangle_count, parts->triangles};
    own->solver = mote_constraints_create(call->context, &desc, memory->error);
    return own->solver != NULL;
}

static void destroy(void *state) {
    mote_constraints_destroy(((fabric *)state)->solver);
}

static void place_pins(const fabric *own, const solver_call *call) {
    const float *const *anchor = call->setup ? own->anchor : own->previousP;
    for (int row = 0; row < call->own.count; row++) {
        own->inverse_mass[row] = own->pin[row] ? 0 : own->mass ? 1 / own->mass[row] : 1;
        for (int k = 0; k < 3 && own->pin[row]; k++) {
            own->P[k][row] = anchor[k][row];
            own->vel[k][row] = 0;
        }
    }
}

static void run(void *state, const solver_call *call) {
    const fabric *own = state;
    place_pins(own, call);

    mote_constraints_move move = mote_constraints_move_defaults();
    move.seconds = call->dt;
    move.rate = own->rate;
    move.stretch = own->stretch;
    move.shear = own->shear;
    move.bending = own->bending;
    move.drag = own->drag;
    move.count = call->own.count;
    move.id = call->own.columns[COLUMN_ID];
    move.first_id = call->own.system->links.first_id;
    move.inverse_mass = own->inverse_mass;

    for (int k = 0; k < 3; k++) {
        move.wind[k] = own->wind[k];
        move.start_position[k] = own->previousP[k];
        move.start_velocity[k] = own->previousVel[k];
        move.position[k] = own->P[k];
        move.velocity[k] = own->vel[k];
    }
    mote_constraints_solve(own->solver, &move, NULL);
}

static void describe(serializer *stream, void *state, const solver_call *call) {
    (void)call;
    mote_describe_constraints(stream, ((fabric *)state)->solver);
}

const solver_kind mote_constraints_kind = {.name = "constraints",
                                           .state_size = sizeof(fabric),
                                           .bindings = bindings,
                                           .prepare = prepare,
                                           .archive_setup = archive_setup,
                                           .create = create,
                                           .destroy = destroy,
                                           .run = run,
                                           .describe = describe};
