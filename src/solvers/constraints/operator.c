// Runs the constraint solver for the operator constraints.
#include "effect/bake/archive.h"
#include "effect/planning.h"
#include "effect/solver.h"
#include "solvers/constraints/constraints.h"
#include "solvers/constraints/loads.h"
#include "solvers/constraints/rate.h"
#include "solvers/constraints/spokes.h"

typedef struct constraints_state {
    mote_constraints *solver; // first, where solvers/constraints/gpu/constraints.c finds it

    float stretch;
    float shear;
    float bending;
    float drag;
    float rate;
    uint32_t self_collision;
    float thickness;
    const uint32_t *pin;
    const float *anchor[3];
    const float *wind[3];
    const float *mass;
    const float *previousP[3];
    const float *previousVel[3];
    float *P[3];
    float *vel[3];
    float *inverse_mass;
    spoke_columns fans;
    const float *collider_backstop[4];

    const uint32_t *spoke_ends; // NULL if no collider needs the spokes
} constraints_state;

#define BIND_FAN(field, role) \
    { #field, role, offsetof(constraints_state, fans.field), sizeof((spoke_columns *)0)->field }

static const solver_binding bindings[] = {
    BIND(constraints_state, stretch, SOLVER_VALUE),
    BIND(constraints_state, shear, SOLVER_VALUE),
    BIND(constraints_state, bending, SOLVER_VALUE),
    BIND(constraints_state, drag, SOLVER_VALUE),
    BIND(constraints_state, rate, SOLVER_VALUE),
    BIND(constraints_state, self_collision, SOLVER_VALUE),
    BIND(constraints_state, thickness, SOLVER_VALUE),
    BIND(constraints_state, pin, SOLVER_PER_POINT),
    BIND(constraints_state, anchor, SOLVER_PER_POINT),
    BIND(constraints_state, wind, SOLVER_PER_POINT),
    BIND(constraints_state, mass, SOLVER_READS_IF_STORED),
    BIND(constraints_state, previousP, SOLVER_READS),
    BIND(constraints_state, previousVel, SOLVER_READS),
    BIND(constraints_state, P, SOLVER_WRITES),
    BIND(constraints_state, vel, SOLVER_WRITES),
    BIND(constraints_state, inverse_mass, SOLVER_RESULT),
    BIND_FAN(fan_size, SOLVER_RESULT),
    BIND_FAN(spokes_a, SOLVER_RESULT),
    BIND_FAN(spokes_b, SOLVER_RESULT),
    BIND_FAN(spokes_c, SOLVER_RESULT),
    BIND_FAN(edge_push, SOLVER_RESULT),
    BIND_FAN(edge_normal, SOLVER_RESULT),
    BIND_FAN(doubtful_spokes, SOLVER_RESULT),
    BIND_FAN(travels_a, SOLVER_RESULT),
    BIND_FAN(travels_b, SOLVER_RESULT),
    BIND_FAN(travels_c, SOLVER_RESULT),

    // Last, in the order of `boundary_attributes`.
    BIND(constraints_state, collider_backstop, SOLVER_READS_IF_STORED),
    BIND_FAN(collider_offset, SOLVER_READS_IF_STORED),
    BIND_FAN(collider_shift, SOLVER_READS_IF_STORED),
    {0},
};

// What parts/cloth_boundary.glsl writes. Only it reads the last.
static const struct {
    const char *name;
    int size;
} boundary_attributes[] = {
    {"collider_backstop", 4}, {"collider_offset", 3}, {"collider_shift", 3}, {"collider_side", 2}};

// The solver starts again from previousP, so it would undo any earlier operator that moves points.
static bool check_order(const system_plan *plan, const operator_plan *op) {
    for (const operator_plan *earlier = plan->operators.items; earlier < op; earlier++) {
        const glsl_variable *used = mote_attribute_use(earlier->shader, ATTRIBUTE_P);
        bool moves = earlier->solver ? !is_built_in_as(earlier, "neighbours")
                                     : used && used->written_at.source;
        if (earlier->list == LIST_UPDATE && (moves || earlier->collider))
            return FAIL_AT(plan->compiler->error, earlier->where,
                           "%s moves points, and %s would undo that; put it after", earlier->name,
                           op->name);
    }
    return true;
}

static bool allow_for_colliders(system_plan *plan, const operator_plan *op,
                                constraints_setup *setup) {
    int *substeps = &plan->system->info.substeps;
    double needed = ceil(SOLVE_RATE_WITH_COLLIDERS / plan->compiler->effect->info.step_rate);
    for (const operator_plan *later = op; later < plan->operators.items + plan->operators.count;
         later++) {
        if (!is_collider(&later->defined))
            continue;

        *substeps = MAX(*substeps, (int)MIN(needed, MAX_SUBSTEPS));
        setup->has_spokes = plan->system->links.parts.triangle_count > 0;
    }
    if (!setup->has_spokes)
        return true;

    int count = COUNT_OF(boundary_attributes);
    plan->boundary = (boundary_code){"parts/cloth_boundary.glsl", op, .result_count = count};
    for (int i = 0; i < count; i++) {
        int number = mote_require_attribute(plan, boundary_attributes[i].name,
                                            vector_type(SCALAR_FLOAT, boundary_attributes[i].size),
                                            op->where);
        if (number < 0)
            return false;

        plan->boundary.results[i] = number;
        if (i < count - 1)
            op->solver->fields[COUNT_OF(bindings) - count + i].first = number;
    }
    return true;
}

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

    constraints_setup *setup = NEW(c->memory, constraints_setup);
    if (!setup)
        return false;

    op->solver->setup = setup;
    setup->has_anchor = mote_node_get(op->parameters, "anchor") != NULL;
    if (!allow_for_colliders(plan, op, setup))
        return false;
    if (!mote_node_get(op->parameters, "rate")) {
        mote_choose_constraint_rate(plan, op);
        setup->unforeseen_links = mote_count_unforeseen_links(plan, op);
        bool has_cloth = plan->system->links.parts.triangle_count > 0;
        varying_substeps *varying = &plan->system->varying;
        if ((has_cloth || setup->unforeseen_links > 0) && !varying->speed_input) {
            varying->speed_input = mote_bound_value(c, op, "rate")->input;
            varying->solver = op->solver->index;
            if (has_cloth)
                mote_foresee_cloth(plan, op, varying);
        }
    }
    return check_order(plan, op);
}

static void archive_setup(archive *a, void *pointer) {
    mote_archive_span(a, pointer, sizeof(constraints_setup));
}

static bool create(void *state, const solver_call *call, arena *memory) {
    constraints_state *self = state;
    const mesh *parts = &call->own.system->links.parts;
    mote_constraints_desc desc = {sizeof desc,  parts->point_count,    parts->line_count,
                                  parts->lines, parts->triangle_count, parts->triangles};
    self->solver = mote_constraints_create(call->context, &desc, memory->error);
    if (!self->solver || !((const constraints_setup *)call->setup)->has_spokes)
        return self->solver != NULL;

    self->spoke_ends = mote_list_spokes(memory, parts);
    return self->spoke_ends != NULL;
}

// Only the first points are linked, so more room changes nothing.
static bool grow(void *state, const solver_call *call) {
    (void)state;
    (void)call;
    return true;
}

static void destroy(void *state) {
    mote_constraints_destroy(((constraints_state *)state)->solver);
}

static void apply_pins(const constraints_state *self, const solver_call *call) {
    const constraints_setup *setup = call->setup;
    const float *const *anchor = setup->has_anchor ? self->anchor : self->previousP;
    for (int row = 0; row < call->own.count; row++) {
        self->inverse_mass[row] = self->pin[row] ? 0 : self->mass ? 1 / self->mass[row] : 1;
        for (int k = 0; k < 3 && self->pin[row]; k++) {
            self->P[k][row] = anchor[k][row];
            self->vel[k][row] = 0;
        }
    }
}

static void run(void *state, const solver_call *call) {
    const constraints_state *self = state;
    apply_pins(self, call);

    mote_constraints_move move = mote_constraints_move_defaults();
    move.seconds = call->dt;
    move.rate = self->rate * call->stiffening;
    move.stretch = self->stretch;
    move.shear = self->shear;
    move.bending = self->bending;
    move.drag = self->drag;
    move.self_collision = self->self_collision != 0;
    move.thickness = self->thickness;
    move.count = call->own.count;
    move.id = call->own.columns[COLUMN_ID];
    move.first_id = call->own.system->links.first_id;
    move.inverse_mass = self->inverse_mass;

    for (int k = 0; k < 3; k++) {
        move.wind[k] = self->wind[k];
        move.start_position[k] = self->previousP[k];
        move.start_velocity[k] = self->previousVel[k];
        move.position[k] = self->P[k];
        move.velocity[k] = self->vel[k];
    }
    memcpy(self->solver->backstop_columns, self->collider_backstop, sizeof self->collider_backstop);
    mote_constraints_solve(self->solver, &move, NULL);
    if (self->spoke_ends)
        mote_write_spokes(self->solver, self->spoke_ends, call->own.count, &self->fans);
    if (!call->strain)
        return;

    // With no collider to strike, only speeds within the system matter.
    mote_vec3 frame = {self->previousVel[0][0], self->previousVel[1][0], self->previousVel[2][0]};
    mote_measure_strain(self->solver, mote_strain_gains(call->setup, self->rate), self->mass,
                        self->spoke_ends ? (mote_vec3){0} : frame, call->strain);
}

static void serialize(serializer *stream, void *state, const solver_call *call) {
    (void)call;
    mote_serialize_constraints(stream, ((constraints_state *)state)->solver);
}

const solver_kind mote_constraints_kind = {.name = "constraints",
                                           .state_size = sizeof(constraints_state),
                                           .bindings = bindings,
                                           .foresees_strain = true,
                                           .prepare = prepare,
                                           .archive_setup = archive_setup,
                                           .create = create,
                                           .destroy = destroy,
                                           .grow = grow,
                                           .run = run,
                                           .serialize = serialize};
