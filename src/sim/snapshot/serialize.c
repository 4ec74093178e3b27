// The one description of all that a sim keeps from step to step. It is version 1 of a snapshot's
// body, as docs/snapshots.md lays it out.
//
// The hash leaves out what depends on how the host divides time into calls, and on what it shows.
#include "sim/snapshot/serialize.h"
#include "effect/solver.h"

#include <float.h>

#define MOST_STEPS ((uint64_t)1 << 44) // so that their substeps can be counted
#define LONGEST_SHOWN_NAME 200

static void describe_digest(ledger *book, uint64_t digest, const char *what) {
    book->is_unhashed = true;
    mote_ledger_match(book, (uint32_t)digest, what);
    mote_ledger_match(book, (uint32_t)(digest >> 32), what);
    book->is_unhashed = false;
}

// First, so that another effect is refused as such, and not for some number that follows.
static void describe_identity(ledger *book, const mote_effect *effect) {
    mote_ledger_match(book, (uint32_t)effect->info.system_count, "the number of systems");
    for (int i = 0; i < effect->info.system_count; i++) {
        const particle_system *system = &effect->systems[i];
        mote_ledger_label(book, system->info.name, "a system");
        book->system = system->info.name;
        describe_digest(book, system->identity.digest, "an operator, a setting or a file");
        book->system = NULL;
    }
    describe_digest(book, effect->digest,
                    "the scene's step rate, a setting or a file that its systems share");
}

static void describe_pose(ledger *book, sim_pose *pose) {
    mote_ledger_floats(book, &pose->position.x, 3, -FLT_MAX, FLT_MAX, "the sim's position");
    mote_ledger_floats(book, &pose->rotation.x, 4, -2, 2, "the sim's rotation");
}

static void describe_time_and_place(ledger *book, mote_sim *sim) {
    sim_motion *motion = &sim->motion;
    mote_ledger_word(book, &sim->inputs[INPUT_SEED]);
    mote_ledger_require(book, mote_ledger_long(book, (uint64_t *)&sim->steps) <= MOST_STEPS,
                        "the time");
    mote_ledger_flag(book, &motion->is_stopped);
    describe_pose(book, &motion->to);
    describe_pose(book, &motion->goal);

    book->is_unhashed = true;
    describe_pose(book, &motion->from);
    mote_ledger_double(book, &motion->goal_step, -DBL_MAX, DBL_MAX, "the time of the sim's goal");
    mote_ledger_flag(book, &motion->is_fresh);
    mote_ledger_flag(book, &motion->is_posed);
    mote_ledger_double(book, &sim->clock.pending, 0, 1, "the clock");
    mote_ledger_floats(book, &sim->blend, 1, 0, 1, "the blend");
    book->is_unhashed = false;
}

// Parameters

// A collider moves by the difference. For any other parameter it is the value itself.
static int earlier_input(const mote_effect *effect, int input) {
    for (int i = 0; i < effect->remembered.count; i++)
        if (effect->remembered.items[i].input == input)
            return effect->remembered.items[i].earlier;
    return input;
}

static bool is_in_range(const live_parameter *parameter, uint32_t bits) {
    const mote_live_parameter *info = &parameter->info;
    if (parameter->info.scalar_type == SCALAR_BOOL)
        return bits == 0 || bits == UINT32_MAX;

    float real = float_of_bits(bits);
    if (parameter->info.scalar_type == SCALAR_FLOAT)
        return isfinite(real) && real >= (float)info->min && real <= (float)info->max;

    double whole = parameter->info.scalar_type == SCALAR_INT ? (double)(int32_t)bits : (double)bits;
    return whole >= info->min && whole <= info->max;
}

static void describe_values(ledger *book, mote_sim *sim, const live_parameter *parameter) {
    const mote_effect *effect = sim->effect;
    const char *name = parameter->info.name;
    mote_ledger_match(book, parameter->info.scalar_type, name);
    mote_ledger_match(book, (uint32_t)parameter->info.count, name);

    for (int input = parameter->input; input < parameter->input + parameter->info.count; input++) {
        int slots[] = {earlier_input(effect, input), input};
        for (int k = 0; k < COUNT_OF(slots); k++) {
            uint32_t bits = mote_ledger_word(book, &sim->inputs[slots[k]]);
            mote_ledger_require(
                book, bits == effect->inputs.items[input] || is_in_range(parameter, bits), name);
        }
    }
}

// It is most likely the one after the last.
static int find_parameter(const mote_effect *effect, ledger_name name, int likely) {
    for (int i = 0; i < effect->parameters.count; i++) {
        int index = (likely + i) % effect->parameters.count;
        if (is_named(name, effect->parameters.items[index].info.name))
            return index;
    }
    return -1;
}

// They go by name, and one that the snapshot lacks has the scene's value. So a later release may
// give an operator more.
static void describe_parameters(ledger *book, mote_sim *sim) {
    const mote_effect *effect = sim->effect;
    const live_parameter *parameters = effect->parameters.items;
    if (ledger_restores(book))
        memcpy(sim->inputs + RESERVED_INPUTS, effect->inputs.items + RESERVED_INPUTS,
               (effect->inputs.count - RESERVED_INPUTS) * sizeof *sim->inputs);

    int count = mote_ledger_int(book, &(int){effect->parameters.count}, 0, INT32_MAX,
                                "the number of parameters");
    for (int i = 0, index = -1; i < count && !book->has_failed; i++) {
        ledger_name name =
            mote_ledger_name(book, ledger_reads(book) ? "" : parameters[i].info.name);
        index = ledger_reads(book) ? find_parameter(effect, name, index + 1) : i;
        if (index >= 0)
            describe_values(book, sim, &parameters[index]);
        else
            mote_ledger_refuse(book,
                               "the snapshot is of another effect: this has no constant \"%.*s\"",
                               MIN(name.length, LONGEST_SHOWN_NAME), name.text);
    }
}

// Systems

static void describe_column(ledger *book, const population *group, named_column which, int count) {
    const particle_system *system = group->system;
    bool is_attribute = which.column < system->info.column_count;
    void *rows = group->columns[which.column];
    mote_ledger_label(book, which.name, "a column");
    mote_ledger_match(book, is_attribute ? system->info.column_types[which.column] : SCALAR_FLOAT,
                      "a column's type");

    if (which.column >= COLUMN_P && which.column < COLUMN_VEL + 3)
        mote_ledger_floats(book, rows, (size_t)count, -FLT_MAX, FLT_MAX, which.name);
    else if (!is_attribute && strncmp(which.name, "trail", 5) == 0)
        mote_ledger_floats(book, rows, (size_t)count, 0, 1, which.name);
    else
        mote_ledger_words(book, rows, (size_t)count);
}

// A capacity that was derived changes with the constants, so it is enough that the points fit.
static int describe_count(ledger *book, population *group) {
    int count = mote_ledger_count(book, &group->points.count, MAX_POINTS, "the count of points");
    if (book->task == LEDGER_CHECK && count > group->capacity)
        mote_ledger_refuse(book, "the snapshot has %d points of \"%s\", whose capacity is %d",
                           count, book->system, group->capacity);
    return MIN(count, group->capacity);
}

static void describe_litter(ledger *book, const mote_sim *sim, const population *group,
                            litter *waiting) {
    uint64_t next = (uint64_t)sim->steps * (uint64_t)group->system->info.substeps;

    // A litter is overdue if its sim has inherited a later time.
    int delay = (int)MIN(MAX((uint64_t)waiting->substep, next) - next, INT32_MAX);
    delay = mote_ledger_int(book, &delay, 0, INT32_MAX, "a child's time");
    if (ledger_restores(book))
        waiting->substep = (int64_t)next + delay;

    mote_ledger_floats(book, &waiting->dt, 1, 0, (float)(2 / sim->effect->info.step_rate),
                       "a child's time");
    mote_ledger_int(book, &waiting->count, 0, MAX_POINTS, "a count of children");
    mote_ledger_word(book, &waiting->parent);
    mote_ledger_words(book, waiting->frame, FRAME_SIZE);
}

static void describe_emitter(ledger *book, const mote_sim *sim, population *group, int index) {
    const birth_source *feed = group->system->emitters.items[index].source;
    emitter_state *state = &group->emitters[index];

    // A sum that rounds up to a whole birth leaves a little less than nothing.
    mote_ledger_double(book, &state->owed, -0.5, 1, "the part of a birth that is owed");
    mote_ledger_long(book, &state->born);
    if (!feed)
        return;

    int count = mote_ledger_count(book, &state->waiting, state->most_waiting,
                                  "the number of litters that wait");
    uint64_t start = book->at;
    for (int i = 0; i < ledger_run(book, count); i++) {
        // What lies in the queue's unused part was never written, and must not be read.
        litter copy = ledger_reads(book) || ledger_measures(book) ? (litter){0} : state->litters[i];
        describe_litter(book, sim, group, &copy);
        if (ledger_restores(book))
            state->litters[i] = copy;
    }
    ledger_end_run(book, start, count);
    mote_ledger_words(book, state->inherited, (size_t)count * (size_t)feed->inherited.count);
}

static void describe_events(ledger *book, population *group) {
    mote_ledger_long(book, &group->points.dropped_events);
    int count = mote_ledger_count(book, &group->points.event_count, group->system->max_events,
                                  "the number of events");
    uint64_t start = book->at;
    for (int i = 0; i < ledger_run(book, count); i++) {
        mote_event *event = &group->events[i];
        mote_ledger_require(book, mote_ledger_word(book, &event->number) <= MOTE_EVENT_COLLISION,
                            "an event's number");
        mote_ledger_word(book, &event->id);
        mote_ledger_words(book, &event->time, 2);
        mote_ledger_words(book, event->position, 3);
        mote_ledger_words(book, event->velocity, 3);
        mote_ledger_words(book, event->normal, 3);
    }
    ledger_end_run(book, start, count);
}

// Either sim may interpolate while the other does not.
static void describe_previous(ledger *book, const mote_sim *sim, population *group, int count) {
    bool has_previous = mote_ledger_flag(book, &(bool){sim->interpolates});
    for (int k = 0; has_previous && k < 3; k++)
        mote_ledger_floats(book, sim->interpolates ? previous_positions(group)[k] : NULL,
                           (size_t)count, -FLT_MAX, FLT_MAX, "an earlier position");
    if (ledger_restores(book) && !has_previous)
        mote_remember_positions(sim, group, 0);
}

static void describe_solvers(ledger *book, const mote_sim *sim, population *group) {
    for (int i = 0; i < group->system->solvers.count; i++) {
        const solver_instance *of = group->system->solvers.items[i];
        if (!of->kind->describe)
            continue;

        solver_call call = mote_solver_call(sim, group, of);
        mote_ledger_label(book, of->name, "a solver");
        of->kind->describe(book, group->solvers[i].own, &call);
    }
}

static void describe_population(ledger *book, const mote_sim *sim, population *group) {
    const particle_system *system = group->system;
    int count = describe_count(book, group);
    mote_ledger_word(book, &group->next_id);
    mote_ledger_long(book, &group->points.births);
    mote_ledger_long(book, &group->points.dropped);
    mote_ledger_long(book, &group->points.non_finite);
    mote_ledger_long(book, &group->points.relocated);

    mote_ledger_match(book, (uint32_t)system->kept_columns, "the number of columns");
    for (int i = 0; i < system->kept_columns; i++)
        describe_column(book, group, system->identity.columns[i], count);
    for (int i = 0; i < system->emitters.count; i++)
        describe_emitter(book, sim, group, i);
    describe_solvers(book, sim, group);

    book->is_unhashed = true;
    describe_events(book, group);
    describe_previous(book, sim, group, count);
    book->is_unhashed = false;
}

void mote_describe_sim(ledger *book, mote_sim *sim) {
    describe_identity(book, sim->effect);
    describe_time_and_place(book, sim);
    describe_parameters(book, sim);
    for (int i = 0; i < sim->effect->info.system_count && !book->has_failed; i++) {
        book->system = sim->effect->systems[i].info.name;
        describe_population(book, sim, &sim->populations[i]);
    }
    book->system = NULL;
}
