// Serializes all that a sim keeps from step to step, for snapshots and the state hash. This is
// a snapshot's body, as docs/snapshots.md lays it out.
//
// The hash leaves out what depends on how the host divides time into calls, and on what it shows.
#include "sim/snapshot/serialize.h"
#include "sim/colliders.h"
#include "sim/storage.h"

#include <float.h>

#define MAX_STEPS ((uint64_t)1 << 44) // so that their substeps can be counted
#define MAX_SHOWN_NAME 200

// The limit of a snapshot's size allows a system that grows at least this many points.
#define LEAST_LIMIT_ROWS 1000000

// Version 1 read meshes, splats and distant points otherwise, so their digests cannot be compared.
static bool may_differ(const serializer *stream, const mote_effect *effect) {
    return stream->version == 1 && effect->rereads_files;
}

// Returns whether the snapshot has the same.
static bool serialize_digest(serializer *stream, const mote_effect *effect, uint64_t digest,
                             const char *what) {
    if (may_differ(stream, effect))
        return mote_serialize_long(stream, &(uint64_t){digest}) == digest;

    stream->is_unhashed = true;
    mote_serialize_match(stream, (uint32_t)digest, what);
    mote_serialize_match(stream, (uint32_t)(digest >> 32), what);
    stream->is_unhashed = false;
    return true;
}

// This comes first, so that a snapshot of another effect is refused for that reason, and not for
// some later value.
static void serialize_identity(serializer *stream, const mote_effect *effect) {
    mote_serialize_match(stream, (uint32_t)effect->info.system_count, "the number of systems");
    bool is_same = true;
    for (int i = 0; i < effect->info.system_count; i++) {
        const particle_system *system = &effect->systems[i];
        mote_serialize_label(stream, system->info.name, "a system");
        stream->system = system->info.name;
        is_same &= serialize_digest(stream, effect, system->identity.digest,
                                    "an operator, a setting or a file");
        stream->system = NULL;
    }
    is_same &=
        serialize_digest(stream, effect, effect->digest,
                         "the scene's step rate, a setting or a file that its systems share");

    if (!is_same && serializer_restores(stream))
        mote_warn(effect->context, NOWHERE,
                  "the snapshot is from mote 0.1, which read this scene's files in another way, so "
                  "only its systems, columns and parameters show that it is of this scene");
}

static void serialize_time(serializer *stream, mote_sim *sim) {
    mote_serialize_word(stream, &sim->inputs[INPUT_SEED]);
    mote_serialize_require(
        stream, mote_serialize_long(stream, (uint64_t *)&sim->steps) <= MAX_STEPS, "the time");
    mote_serialize_motion(stream, sim);

    stream->is_unhashed = true;
    mote_serialize_double(stream, &sim->clock.pending, 0, 1, "the clock");
    mote_serialize_floats(stream, &sim->blend, 1, 0, 1, "the blend");
    bool may_restart = stream->version != 1 && mote_serialize_flag(stream, &sim->start.is_open);
    if (serializer_restores(stream))
        sim->start.is_open = may_restart && sim->steps == 0 && sim->start.has_points;
    stream->is_unhashed = false;
}

// Parameters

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

static void serialize_values(serializer *stream, mote_sim *sim, const live_parameter *parameter) {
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

// Those that only drawing reads come after all others.
static int simulated_parameter_count(const mote_effect *effect) {
    int count = effect->parameters.count;
    while (count > 0 && effect->parameters.items[count - 1].info.is_style)
        count--;
    return count;
}

// Parameters are stored by name, and one that the snapshot lacks has the scene's value. So a later
// release may add parameters to an operator.
static void serialize_parameters(serializer *stream, mote_sim *sim) {
    const mote_effect *effect = sim->effect;
    const live_parameter *parameters = effect->parameters.items;
    if (serializer_restores(stream))
        memcpy(sim->inputs + RESERVED_INPUTS, effect->inputs.items + RESERVED_INPUTS,
               (effect->inputs.count - RESERVED_INPUTS) * sizeof *sim->inputs);

    int count = mote_serialize_int(stream, &(int){simulated_parameter_count(effect)}, 0, INT32_MAX,
                                   "the number of parameters");
    for (int i = 0, index = -1; i < count && !stream->has_failed; i++) {
        serializer_name name =
            mote_serialize_name(stream, serializer_reads(stream) ? "" : parameters[i].info.name);
        index = serializer_reads(stream) ? find_parameter(effect, name, index + 1) : i;
        if (index >= 0)
            serialize_values(stream, sim, &parameters[index]);
        else
            mote_serialize_refuse(
                stream, "the snapshot is of another effect: this has no constant \"%.*s\"",
                MIN(name.length, MAX_SHOWN_NAME), name.text);
    }
}

// Systems

static void serialize_column(serializer *stream, const system_state *state, named_column which,
                             int count) {
    const particle_system *system = state->system;
    bool is_attribute = which.column < system->info.column_count;
    void *rows = state->columns[which.column];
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

// Version 1 gave a Gaussian splat no colour or size, and kept those at birth only if an emitter set
// them. So it may lack those columns, which become 1. A fluid's own become 0, as if it were just
// born, so that it swells gently to its volume beside colliders. So do a crowd's for knockback, and
// a cloth's.
static bool fill_if_lacking(serializer *stream, const system_state *state, named_column which,
                            int count) {
    serializer ahead = *stream;
    ahead.error = NULL;
    bool is_solvers = strncmp(which.name, "walk ", 5) == 0 ||
                      same_text(which.name, "birth_density") ||
                      strncmp(which.name, "collider_", 9) == 0;
    bool may_lack = is_solvers || strncmp(which.name, "Cd.", 3) == 0 ||
                    strncmp(which.name, "birth_", 6) == 0 || same_text(which.name, "pscale");
    if (!may_lack || is_named(mote_serialize_name(&ahead, ""), which.name))
        return false;

    float *rows = state->columns[which.column];
    for (int row = 0; serializer_restores(stream) && row < count; row++)
        rows[row] = is_solvers ? 0 : 1;
    return true;
}

static void serialize_columns(serializer *stream, const system_state *state, int count) {
    const particle_system *system = state->system;
    int lacking = 0;
    if (stream->version == 1)
        lacking =
            system->state_columns - mote_serialize_int(stream, &(int){0}, 0, system->state_columns,
                                                       "the number of columns");
    else
        mote_serialize_match(stream, (uint32_t)system->state_columns, "the number of columns");

    for (int i = 0; i < system->state_columns; i++) {
        if (lacking > 0 && fill_if_lacking(stream, state, system->identity.columns[i], count))
            lacking--;
        else
            serialize_column(stream, state, system->identity.columns[i], count);
    }
}

// Checking a snapshot also makes room for it, so that restoring cannot fail half way. Each part
// does so once its bytes have been seen to be there.
static bool makes_room(const serializer *stream) {
    return stream->task == SERIALIZE_CHECK && !stream->has_failed;
}

// The points that the host's spawns or raised rates gave live on.
static void serialize_growth(serializer *stream, system_state *state) {
    const particle_system *system = state->system;
    stream->is_unhashed = true;
    bool grew = stream->version != 1 && mote_serialize_flag(stream, &(bool){state->grows});
    stream->is_unhashed = false;
    if (makes_room(stream) && system->may_grow)
        state->grows |= grew;
}

static int max_rows(const serializer *stream, const system_state *state) {
    if (!state->grows)
        return 0;
    if (stream->task != SERIALIZE_LIMIT)
        return MAX_POINTS;
    return MAX(state->capacity, state->system->info.grows ? LEAST_LIMIT_ROWS : 0);
}

// A capacity that was derived changes with the constants, so it is enough that the points fit.
static int serialize_count(serializer *stream, system_state *state) {
    int most = MAX(state->capacity, stream->max_rows);
    int count =
        mote_serialize_count(stream, &state->points.count, MAX_POINTS, "the count of points");
    mote_serialize_require(
        stream, !state->system->info.grid || serializer_measures(stream) || count == most,
        "the count of cells");
    if (stream->task == SERIALIZE_CHECK && count > most)
        mote_serialize_refuse(stream, "the snapshot has %d points of \"%s\", whose capacity is %d",
                              count, stream->system, most);
    return MIN(count, most);
}

static void serialize_spawn_request(serializer *stream, const mote_sim *sim,
                                    const system_state *state, spawn_request *waiting) {
    uint64_t next = (uint64_t)sim->steps * (uint64_t)substep_count(state);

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

static void serialize_emitter(serializer *stream, mote_sim *sim, system_state *state, int index) {
    const birth_source *origin = state->system->emitters.items[index].source;
    emitter_state *progress = &state->emitters[index];

    // A sum that rounds up to a whole birth leaves a slightly negative remainder.
    mote_serialize_double(stream, &progress->spawn_remainder, -0.5, 1,
                          "an emitter's fraction of a birth");
    mote_serialize_long(stream, &progress->born);
    if (!origin)
        return;

    int most =
        MAX(progress->max_waiting, mote_requests_to_fill(sim, state, index, stream->max_rows));
    int count = mote_serialize_count(stream, &progress->waiting, most,
                                     "the number of queued spawn requests");
    uint64_t start = stream->at;
    for (int i = 0; i < serializer_run(stream, count) && !stream->has_failed; i++) {
        // What lies in the queue's unused part was never written, and must not be read.
        spawn_request copy = serializer_reads(stream) || serializer_measures(stream)
                                 ? (spawn_request){0}
                                 : progress->requests[i];
        serialize_spawn_request(stream, sim, state, &copy);
        if (stream->version != 1 &&
            sim->effect->systems[origin->system].events.jumps_column != NO_COLUMN)
            mote_serialize_word(stream, &copy.jumps);
        if (serializer_restores(stream))
            progress->requests[i] = copy;
    }
    serializer_end_run(stream, start, count);
    mote_serialize_words(stream, progress->inherited,
                         (size_t)count * (size_t)origin->inherited.count);
    if (makes_room(stream))
        mote_reserve_requests(sim, state, index, count);
}

static void serialize_events(serializer *stream, mote_sim *sim, system_state *state) {
    mote_serialize_long(stream, &state->points.dropped_events);
    bool has_no_limit = events_grow(state) && state->max_events > 0 && serializer_reads(stream);
    int count =
        mote_serialize_count(stream, &state->points.event_count,
                             has_no_limit ? MAX_POINTS : state->max_events, "the number of events");
    uint64_t start = stream->at;
    for (int i = 0; i < serializer_run(stream, count) && !stream->has_failed; i++) {
        bool is_dry_run = stream->task == SERIALIZE_CHECK || serializer_measures(stream);
        mote_event *event = is_dry_run ? &(mote_event){0} : &state->events[i];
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
    if (makes_room(stream))
        mote_reserve_events(sim, state, count);
}

// The saved sim may interpolate while the restored one does not, or the reverse.
static void serialize_previous(serializer *stream, const mote_sim *sim, system_state *state,
                               int count) {
    bool has_previous = mote_serialize_flag(stream, &(bool){sim->interpolates});
    for (int k = 0; has_previous && k < 3; k++)
        mote_serialize_floats(stream, sim->interpolates ? previous_columns(state)[k] : NULL,
                              (size_t)count, -FLT_MAX, FLT_MAX, "an earlier position");
    if (serializer_restores(stream) && !has_previous)
        mote_save_previous(sim, state, 0, 0);
}

static void serialize_substeps(serializer *stream, mote_sim *sim, system_state *state) {
    float extra = stream->version == 1 ? 0 : state->extra_substeps;
    if (serializer_restores(stream)) {
        memset(&state->spawned, 0, sizeof state->spawned);
        state->spawned_depth = state->cloth_spacing = state->live_substeps = 0;
        state->borne_gravity = FLT_MAX;
    }
    if (stream->version != 1 && state->system->varying.inputs) {
        mote_serialize_floats(stream, &extra, 1, 0, MAX_SUBSTEPS, "the substeps");
        mote_serialize_floats(stream, (float *)&state->spawned,
                              sizeof state->spawned / sizeof(float), -FLT_MAX, FLT_MAX,
                              "the bounds of a spawn");
        mote_serialize_floats(stream, &state->spawned_depth, 1, 0, FLT_MAX, "the depth of a spawn");
        mote_serialize_floats(stream, &state->cloth_spacing, 1, 0, FLT_MAX, "a cloth's spacing");
        mote_serialize_floats(stream, &state->borne_gravity, 1, 0, FLT_MAX, "the gravity");
        mote_serialize_floats(stream, &state->live_substeps, 1, 0, MAX_SUBSTEPS, "the substeps");
    }
    if (serializer_restores(stream))
        mote_set_extra_substeps(sim, state, extra);
}

static void serialize_system_state(serializer *stream, mote_sim *sim, system_state *state) {
    const particle_system *system = state->system;
    stream->max_rows = max_rows(stream, state);
    int count = stream->rows_needed = serialize_count(stream, state);
    state->serialized_rows = count;
    mote_serialize_word(stream, &state->next_id);
    mote_serialize_long(stream, &state->points.births);
    mote_serialize_long(stream, &state->points.dropped);
    mote_serialize_long(stream, &state->points.non_finite);
    mote_serialize_long(stream, &state->points.relocated);
    if (system->step.scatters.count > 0 || system->measure.scatters.count > 0)
        mote_serialize_long(stream, &state->points.saturated);

    serialize_columns(stream, state, count);
    for (int i = 0; i < system->emitters.count; i++)
        serialize_emitter(stream, sim, state, i);
    mote_serialize_solvers(stream, sim, state);

    stream->is_unhashed = true;
    serialize_events(stream, sim, state);
    serialize_previous(stream, sim, state, count);
    stream->is_unhashed = false;
    if (makes_room(stream))
        mote_reserve_rows(sim, state, stream->rows_needed);
}

void mote_serialize_sim(serializer *stream, mote_sim *sim) {
    serialize_identity(stream, sim->effect);
    serialize_time(stream, sim);
    serialize_parameters(stream, sim);
    mote_serialize_colliders(stream, sim);
    mote_serialize_origins(stream, sim);
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        serialize_growth(stream, &sim->systems[i]);
        serialize_substeps(stream, sim, &sim->systems[i]);
    }
    if (serializer_restores(stream))
        mote_review_capacities(sim);

    for (int i = 0; i < sim->effect->info.system_count && !stream->has_failed; i++) {
        stream->system = sim->effect->systems[i].info.name;
        serialize_system_state(stream, sim, &sim->systems[i]);
    }
    stream->system = NULL;

    for (int i = 0; i < sim->effect->info.system_count && stream->task != SERIALIZE_HASH; i++)
        mote_serialize_display(stream, sim, &sim->systems[i]);
}
