// Gives the particles of the operator `morph` their partners, and keeps track of the partners'
// rows.
#include "effect/assets/tables.h"
#include "effect/solver.h"
#include "solvers/morph/matching.h"

#include <math.h>

#define GOLDEN 2654435769u // 2^32 over the golden ratio

// If this is the same as at the last run, there is nothing new to match.
typedef struct census {
    float start;
    int other_count;
    uint64_t births, other_births;
} census;

typedef struct morph {
    float start, seconds, hold;
    const float *P[3];
    int32_t *morph_owner; // the number of the morph that has the particle; 0 for none
    float *morph_start;
    float *morph_age;
    int32_t *morph_row;
    uint32_t *morph_id;

    census last;
    site *from, *to;
    int32_t *rows_by_id; // an open hash table, twice as long as the other system
} morph;

static const solver_binding bindings[] = {
    BIND(morph, start, SOLVER_VALUE),        BIND(morph, seconds, SOLVER_VALUE),
    BIND(morph, hold, SOLVER_VALUE),         BIND(morph, P, SOLVER_READS),
    BIND(morph, morph_owner, SOLVER_WRITES), BIND(morph, morph_start, SOLVER_WRITES),
    BIND(morph, morph_age, SOLVER_WRITES),   BIND(morph, morph_row, SOLVER_WRITES),
    BIND(morph, morph_id, SOLVER_WRITES),    {0},
};

static int32_t owner_number(const solver_instance *instance) {
    return instance->index + 1;
}

// The operator's file declares the attributes.
static bool declare(system_plan *plan, operator_plan *op) {
    op->solver->other_name = mote_node_get(op->parameters, "to");
    return mote_check_no_mover(plan, op);
}

static bool prepare(system_plan *plan, operator_plan *op) {
    if (op->inputs.items[0]->system->is_local != plan->system->is_local)
        return FAIL_AT(plan->compiler->error, op->solver->other_name->where,
                       "this system and \"%s\" differ in their `space`; give both the same",
                       plan->system->info.name);
    return mote_set_uniform_constant(plan->compiler, op, "owner",
                                     &(int32_t){owner_number(op->solver)});
}

static bool create(void *state, const solver_call *call, arena *memory) {
    morph *self = state;
    self->from = NEW_ARRAY(memory, site, call->own.capacity);
    self->to = NEW_ARRAY(memory, site, call->own.capacity);
    self->rows_by_id = NEW_ARRAY(memory, int32_t, 2 * (size_t)call->other.capacity);
    return self->from && self->to && self->rows_by_id;
}

// The slot that holds the id's row, or else the empty one where it would go.
static int32_t *slot_of(const morph *self, const solver_points *other, uint32_t id) {
    const uint32_t *ids = other->columns[COLUMN_ID];
    size_t size = 2 * (size_t)other->count;
    size_t at = (size_t)((uint64_t)(id * GOLDEN) * size >> 32);
    while (self->rows_by_id[at] >= 0 && ids[self->rows_by_id[at]] != id)
        at = at + 1 < size ? at + 1 : 0;
    return &self->rows_by_id[at];
}

// Deaths move rows. A particle whose partner has died is let go, as the shader finds another id.
static void follow_rows(morph *self, const solver_call *call) {
    const solver_points *other = &call->other;
    const uint32_t *ids = other->columns[COLUMN_ID];
    bool has_table = false;
    for (int i = 0; i < call->own.count; i++) {
        int row = self->morph_row[i];
        if (self->morph_owner[i] != owner_number(call->instance) ||
            (row < other->count && ids[row] == self->morph_id[i]))
            continue;

        if (!has_table) {
            memset(self->rows_by_id, 0xff, 2 * (size_t)other->count * sizeof *self->rows_by_id);
            for (int k = 0; k < other->count; k++)
                *slot_of(self, other, ids[k]) = k;
            has_table = true;
        }
        row = *slot_of(self, other, self->morph_id[i]);
        self->morph_row[i] = MAX(row, 0);
    }
}

static bool takes_over(const morph *self, int row, int32_t owner) {
    if (self->morph_owner[row] == owner)
        return self->morph_start[row] != self->start;
    return self->morph_owner[row] == 0 || self->morph_start[row] < self->start;
}

static site site_of(const float *const *position, int row) {
    site found = {.row = row};
    for (int k = 0; k < 3; k++)
        found.at[k] = isfinite(position[k][row]) ? position[k][row] : 0;
    return found;
}

// The partners are rows at even intervals. These start at another row for each batch of particles,
// so that a trickle of them covers the whole target too.
static void match(morph *self, const solver_call *call) {
    int32_t owner = owner_number(call->instance);
    int count = 0;
    for (int i = 0; i < call->own.count; i++)
        if (takes_over(self, i, owner))
            self->from[count++] = site_of(self->P, i);
    if (count == 0)
        return;

    const uint32_t *own_ids = call->own.columns[COLUMN_ID];
    uint64_t rows = (uint64_t)call->other.count;
    uint64_t first = (uint64_t)(own_ids[self->from[0].row] * GOLDEN) * rows >> 32;
    for (int i = 0; i < count; i++)
        self->to[i] = site_of((const float *const *)call->other.columns + COLUMN_P,
                              (int)((first + i * rows / count) % rows));
    mote_match_sites(call->context, self->from, self->to, count);

    const uint32_t *ids = call->other.columns[COLUMN_ID];
    for (int i = 0; i < count; i++) {
        int row = self->from[i].row;
        self->morph_owner[row] = owner;
        self->morph_start[row] = self->start;
        self->morph_age[row] = 0;
        self->morph_row[row] = self->to[i].row;
        self->morph_id[row] = ids[self->to[i].row];
    }
}

static bool is_taking(const morph *self, const solver_call *call) {
    return call->time > self->start &&
           call->time - call->dt <= (double)self->start + self->seconds + self->hold;
}

static census take_census(const morph *self, const solver_call *call) {
    return (census){self->start, call->other.count, call->own.births, call->other.births};
}

static bool has_later_births(const particle_system *system) {
    return system->dt_column != NO_COLUMN || system->emitters.items[0].schedule.respawns;
}

static bool moves_rows(const particle_system *system) {
    for (int i = 0; i < system->solvers.count; i++)
        if (system->solvers.items[i]->kind->order)
            return true;
    return system->may_kill;
}

// A GPU sim's counts are up to date only where the host makes all the births and deaths.
static bool is_idle(const void *state, const solver_call *call) {
    const morph *self = state;
    if (moves_rows(call->other.system))
        return false;

    census now = take_census(self, call);
    bool is_matched = now.start == self->last.start && now.births == self->last.births &&
                      now.other_count == self->last.other_count &&
                      now.other_births == self->last.other_births &&
                      !has_later_births(call->own.system) && !has_later_births(call->other.system);
    return is_matched || !is_taking(self, call);
}

static void run(void *state, const solver_call *call) {
    morph *self = state;
    if (call->other.count == 0 || is_idle(self, call))
        return;

    follow_rows(self, call);
    if (is_taking(self, call)) {
        match(self, call);
        self->last = take_census(self, call);
    }
}

// All of its state is in attributes, which may now be others.
static void forget_census(serializer *stream, void *state, const solver_call *call) {
    (void)call;
    if (serializer_restores(stream))
        ((morph *)state)->last = (census){0};
}

const solver_kind mote_morph_kind = {.name = "morph",
                                     .state_size = sizeof(morph),
                                     .bindings = bindings,
                                     .declare = declare,
                                     .prepare = prepare,
                                     .create = create,
                                     .run = run,
                                     .is_idle = is_idle,
                                     .serialize = forget_census};
