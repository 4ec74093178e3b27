// Serializes all that a sim keeps from step to step, for snapshots and the state hash. This is
// version 1 of a snapshot's body, as docs/snapshots.md lays it out.
//
// The hash leaves out what depends on how the host divides time into calls, and on what it shows.
#include "sim/snapshot/serialize.h"
#include "effect/solver.h"

#include <float.h>

#define MOST_STEPS ((uint64_t)1 << 44) // so that their substeps can be counted
#define LONGEST_SHOWN_NAME 200

static void describe_digest(serializer *stream, uint64_t digest, const char *what) {
    stream->is_unhashed = true;
    mote_serialize_match(stream, (uint32_t)digest, what);
    mote_serialize_match(stream, (uint32_t)(digest >> 32), what);
    stream->is_unhashed = false;
}

// This comes first, so that a snapshot of another effect is refused for that reason, and not for
// some later value.
static void describe_identity(serializer *stream, const mote_effect *effect) {
    mote_serialize_match(stream, (uint32_t)effect->info.system_count, "the number of systems");
    for (int i = 0; i < effect->info.system_count; i++) {
        const particle_system *system = &effect->systems[i];
        mote_serialize_label(stream, system->info.name, "a system");
        stream->system = system->info.name;
        describe_digest(stream, system->identity.digest, "an operator, a setting or a file");
        stream->system = NULL;
    }
    describe_digest(stream, effect->digest,
                    "the scene's step rate, a setting or a file that its systems share");
}

static void describe_pose(serializer *stream, sim_pose *pose) {
    mote_serialize_floats(stream, &pose->position.x, 3, -FLT_MAX, FLT_MAX, "the sim's position");
    mote_serialize_floats(stream, &pose->rotation.x, 4, -2, 2, "the sim's rotation");
}

static void describe_time_and_place(serializer *stream, mote_sim *sim) {
    sim_motion *motion = &sim->motion;
    mote_serialize_word(stream, &sim->inputs[INPUT_SEED]);
    mote_serialize_require(
        stream, mote_serialize_long(stream, (uint64_t *)&sim->steps) <= MOST_STEPS, "the time");
    mote_serialize_flag(stream, &motion->is_stopped);
    describe_pose(stream, &motion->to);
    describe_pose(stream, &motion->goal);

    stream->is_unhashed = true;
    describe_pose(stream, &motion->from);
    mote_serialize_double(stream, &motion->goal_step, -DBL_MAX, DBL_MAX,
                          "the time of the sim's goal");
    mote_serialize_flag(stream, &motion->is_fresh);
    mote_serialize_flag(stream, &motion->is_posed);
    mote_serialize_double(stream, &sim->clock.pending, 0, 1, "the clock");
    mote_serialize_floats(stream, &sim->blend, 1, 0, 1, "the blend");
    stream->is_unhashed = false;
}

// Parameters

// The input that holds a collider parameter's previous value. For other parameters, `input` itself.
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

static void describe_values(serializer *stream, mote_sim *sim, const live_parameter *parameter) {
    const mote_effect *effect = sim->effect;
    const char *name = parameter->info.name;
    mote_serialize_match(stream, parameter->info.scalar_type, name);
    mote_serialize_match(stream, (uint32_t)parameter->info.count, name);

    for (int input = parameter->input; input < parameter->input + parameter->info.count; input++) {
        int slots[] = {earlier_input(effect, input), input};
        for (int k = 0; k < COUNT_OF(slots); k++) {
            uint32_t bits = mote_serialize_word(stream, &sim->inputs[slots[k]]);
            mote_serialize_require(
                stream, bits == effect->inputs.items[input] || is_in_range(parameter, bits), name);
        }
    }
}

// The search starts at `likely`, as parameters usually come in order.
static int find_parameter(const mote_effect *effect, serializer_name name, int likely) {
    for (int i = 0; i < effect->parameters.count; i++) {
        int index = (likely + i) % effect->parameters.count;
        if (is_named(name, effect->parameters.items[index].info.name))
            return index;
    }
    return -1;
}

// Parameters are stored by name, and one that the snapshot lacks has the scene's value. So a later
// release may add parameters to an operator.
static void describe_parameters(serializer *stream, mote_sim *sim) {
    const mote_effect *effect = sim->effect;
    const live_parameter *parameters = effect->parameters.items;
    if (serializer_restores(stream))
        memcpy(sim->inputs + RESERVED_INPUTS, effect->inputs.items + RESERVED_INPUTS,
               (effect->inputs.count - RESERVED_INPUTS) * sizeof *sim->inputs);

    int count = mote_serialize_int(stream, &(int){effect->parameters.count}, 0, INT32_MAX,
                                   "the number of parameters");
    for (int i = 0, index = -1; i < count && !stream->has_failed; i++) {
        serializer_name name =
            mote_serialize_name(stream, serializer_reads(stream) ? "" : parameters[i].info.name);
        index = serializer_reads(stream) ? find_parameter(effect, name, index + 1) : i;
        if (index >= 0)
            describe_values(stream, sim, &parameters[index]);
        else
            mote_serialize_refuse(
                stream, "the snapshot is of another effect: this has no constant \"%.*s\"",
                MIN(name.length, LONGEST_SHOWN_NAME), name.text);
    }
}

// Systems

static void describe_column(serializer *stream, const system_state *group, named_column which,
                            int count) {
    const particle_system *system = group->system;
    bool is_attribute = which.column < system->info.column_count;
    void *rows = group->columns[which.column];
    mote_serialize_label(stream, which.name, "a column");
    mote_serialize_match(stream,
                         is_attribute ? system->info.column_types[which.column] : SCALAR_FLOAT,
                         "a column's type");

    if (which.column >= COLUMN_P && which.column < COLUMN_VEL + 3)
        mote_serialize_floats(stream, rows, (size_t)count, -FLT_MAX, FLT_MAX, which.name);
    else if (!is_attribute && strncmp(which.name, "trail", 5) == 0)
        mote_serialize_floats(stream, rows, (size_t)count, 0, 1, which.name);
    else
        mote_serialize_words(stream, rows, (size_t)count);
}

// A capacity that was derived changes with the constants, so it is enough that the points fit.
static int describe_count(serializer *stream, system_state *group) {
    int count =
        mote_serialize_count(stream, &group->points.count, MAX_POINTS, "the count of points");
    if (stream->task == SERIALIZE_CHECK && count > group->capacity)
        mote_serialize_refuse(stream, "the snapshot has %d points of \"%s\", whose capacity is %d",
                              count, stream->system, group->capacity);
    return MIN(count, group->capacity);
}

static void describe_litter(serializer *stream, const mote_sim *sim, const system_state *group,
                            spawn_request *waiting) {
    uint64_t next = (uint64_t)sim->steps * (uint64_t)group->system->info.substeps;

    // A request is overdue if its sim has inherited a later time.
    int delay = (int)MIN(MAX((uint64_t)waiting->substep, next) - next, INT32_MAX);
    delay = mote_serialize_int(stream, &delay, 0, INT32_MAX, "a child's time");
    if (serializer_restores(stream))
        waiting->substep = (int64_t)next + delay;

    mote_serialize_floats(stream, &waiting->dt, 1, 0, (float)(2 / sim->effect->info.step_rate),
                          "a child's time");
    mote_serialize_int(stream, &waiting->count, 0, MAX_POINTS, "a count of children");
    mote_serialize_word(stream, &waiting->parent);
    mote_serialize_words(stream, waiting->frame, FRAME_SIZE);
}

static void describe_emitter(serializer *stream, const mote_sim *sim, system_state *group,
                             int index) {
    const birth_source *feed = group->system->emitters.items[index].source;
    emitter_state *state = &group->emitters[index];

    // A sum that rounds up to a whole birth leaves a slightly negative remainder.
    mote_serialize_double(stream, &state->owed, -0.5, 1, "the part of a birth that is owed");
    mote_serialize_long(stream, &state->born);
    if (!feed)
        return;

    int count = mote_serialize_count(stream, &state->waiting, state->most_waiting,
                                     "the number of litters that wait");
    uint64_t start = stream->at;
    for (int i = 0; i < serializer_run(stream, count); i++) {
        // What lies in the queue's unused part was never written, and must not be read.
        spawn_request copy = serializer_reads(stream) || serializer_measures(stream)
                                 ? (spawn_request){0}
                                 : state->litters[i];
        describe_litter(stream, sim, group, &copy);
        if (serializer_restores(stream))
            state->litters[i] = copy;
    }
    serializer_end_run(stream, start, count);
    mote_serialize_words(stream, state->inherited, (size_t)count * (size_t)feed->inherited.count);
}

static void describe_events(serializer *stream, system_state *group) {
    mote_serialize_long(stream, &group->points.dropped_events);
    int count = mote_serialize_count(stream, &group->points.event_count, group->system->max_events,
                                     "the number of events");
    uint64_t start = stream->at;
    for (int i = 0; i < serializer_run(stream, count); i++) {
        mote_event *event = &group->events[i];
        mote_serialize_require(stream,
                               mote_serialize_word(stream, &event->number) <= MOTE_EVENT_COLLISION,
                               "an event's number");
        mote_serialize_word(stream, &event->id);
        mote_serialize_words(stream, &event->time, 2);
        mote_serialize_words(stream, event->position, 3);
        mote_serialize_words(stream, event->velocity, 3);
        mote_serialize_words(stream, event->normal, 3);
    }
    serializer_end_run(stream, start, count);
}

// The saved sim may interpolate while the restored one does not, or the reverse.
static void describe_previous(serializer *stream, const mote_sim *sim, system_state *group,
                              int count) {
    bool has_previous = mote_serialize_flag(stream, &(bool){sim->interpolates});
    for (int k = 0; has_previous && k < 3; k++)
        mote_serialize_floats(stream, sim->interpolates ? previous_positions(group)[k] : NULL,
                              (size_t)count, -FLT_MAX, FLT_MAX, "an earlier position");
    if (serializer_restores(stream) && !has_previous)
        mote_remember_positions(sim, group, 0);
}

static void describe_solvers(serializer *stream, const mote_sim *sim, system_state *group) {
    for (int i = 0; i < group->system->solvers.count; i++) {
        const solver_instance *of = group->system->solvers.items[i];
        if (!of->kind->describe)
            continue;

        solver_call call = mote_solver_call(sim, group, of);
        mote_serialize_label(stream, of->name, "a solver");
        of->kind->describe(stream, group->solvers[i].own, &call);
    }
}

static void describe_system_state(serializer *stream, const mote_sim *sim, system_state *group) {
    const particle_system *system = group->system;
    int count = describe_count(stream, group);
    mote_serialize_word(stream, &group->next_id);
    mote_serialize_long(stream, &group->points.births);
    mote_serialize_long(stream, &group->points.dropped);
    mote_serialize_long(stream, &group->points.non_finite);
    mote_serialize_long(stream, &group->points.relocated);

    mote_serialize_match(stream, (uint32_t)system->kept_columns, "the number of columns");
    for (int i = 0; i < system->kept_columns; i++)
        describe_column(stream, group, system->identity.columns[i], count);
    for (int i = 0; i < system->emitters.count; i++)
        describe_emitter(stream, sim, group, i);
    describe_solvers(stream, sim, group);

    stream->is_unhashed = true;
    describe_events(stream, group);
    describe_previous(stream, sim, group, count);
    stream->is_unhashed = false;
}

void mote_describe_sim(serializer *stream, mote_sim *sim) {
    describe_identity(stream, sim->effect);
    describe_time_and_place(stream, sim);
    describe_parameters(stream, sim);
    for (int i = 0; i < sim->effect->info.system_count && !stream->has_failed; i++) {
        stream->system = sim->effect->systems[i].info.name;
        describe_system_state(stream, sim, &sim->systems[i]);
    }
    stream->system = NULL;
}
