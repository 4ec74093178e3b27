// Finds a system's events, and emits them to the host and to the sub-emitters that listen. Each
// kind is emitted in row order.
#include "math/hash.h"
#include "sim/storage.h"

#include <math.h>

// So that rounding does not decide whether a birth that is due at a substep's end falls in it.
#define BIRTH_TOLERANCE 0x1p-30

// The rows from `newborn` on were born within the substep.
typedef struct scan {
    mote_sim *sim;
    system_state *state;
    int newborn;
} scan;

static float read_float(const scan *s, int column, int row) {
    return ((const float *)s->state->columns[column])[row];
}

static mote_vec3 read_vector(const scan *s, int column, int row) {
    return mote_vec3_make(read_float(s, column, row), read_float(s, column + 1, row),
                          read_float(s, column + 2, row));
}

static bool is_finite_sample(const event_sample *at) {
    mote_vec3 zero = mote_vec3_add(mote_vec3_scale(at->position, 0),
                                   mote_vec3_scale(mote_vec3_add(at->velocity, at->normal), 0));
    return zero.x + zero.y + zero.z == 0;
}

static double time_before_end(const scan *s, double since) {
    return since < s->sim->now.length ? s->sim->now.end - MAX(since, 0) : s->sim->now.start;
}

static double row_dt(const scan *s, int row) {
    int column = s->state->system->dt_column;
    return row >= s->newborn && column != NO_COLUMN ? read_float(s, column, row)
                                                    : s->sim->now.length;
}

// Samples the point's columns, and dates the sample `since` seconds before the substep's end.
static event_sample sample_point(const scan *s, int row, double since) {
    return (event_sample){.row = row,
                          .time = time_before_end(s, since),
                          .position = read_vector(s, COLUMN_P, row),
                          .velocity = read_vector(s, COLUMN_VEL, row)};
}

// Where the point's path through the substep ends: one that died of age stopped on the way.
static event_sample end_of_path(const scan *s, int row) {
    const system_events *events = &s->state->system->events;
    double overdue = 0;
    if (events->life_column != NO_COLUMN)
        overdue = (double)read_float(s, events->age_column, row) -
                  read_float(s, events->life_column, row);
    if (!(overdue > 0))
        return sample_point(s, row, 0);

    double dt = row_dt(s, row);
    event_sample at = sample_point(s, row, MIN(overdue, dt));
    at.position = mote_vec3_lerp(at.position, read_vector(s, events->start_column, row),
                                 overdue < dt ? (float)(overdue / dt) : 1.0f);
    return at;
}

static void report(const scan *s, int number, event_sample at) {
    system_state *state = s->state;
    mote_points *points = &state->points;
    state->grows |= points->event_count == state->max_events && state->system->may_grow;
    mote_reserve_events(s->sim, state, points->event_count + 1);
    if (points->event_count == state->max_events) {
        mote_drop_events(s->sim, state, 1);
        return;
    }

    mote_change_space(s->sim, state->system, NULL, &at);
    mote_event *event = &state->events[points->event_count++];
    *event = (mote_event){.number = (uint32_t)number,
                          .id = ((const uint32_t *)state->columns[COLUMN_ID])[at.row],
                          .time = lap_start_time(s->sim) + at.time};
    memcpy(event->position, &at.position, sizeof event->position);
    memcpy(event->velocity, &at.velocity, sizeof event->velocity);
    memcpy(event->normal, &at.normal, sizeof event->normal);
}

static const emitter *emitter_of(const scan *s, listener at) {
    return &s->sim->effect->systems[at.system].emitters.items[at.emitter];
}

static void request_children(const scan *s, listener to, event_sample at) {
    system_state *children = &s->sim->systems[to.system];
    const emitter *from = emitter_of(s, to);
    double *leftover = &children->emitters[to.emitter].spawn_remainder;
    *leftover += from->schedule.burst * mote_child_thinning_ratio(s->sim, children, from);

    int64_t count = (int64_t)*leftover;
    *leftover -= (double)count;
    mote_change_space(s->sim, s->state->system, children->system, &at);
    mote_queue_children(s->sim, to, &at, count);
}

// A point that is no longer finite is counted as such, and emits no event.
static void emit_event(const scan *s, int number, event_sample at) {
    const system_events *events = &s->state->system->events;
    if (!is_finite_sample(&at))
        return;

    if (events->reported & EVENT_BIT(number))
        report(s, number, at);
    for (int i = 0; i < events->listeners.count; i++)
        if (emitter_of(s, events->listeners.items[i])->source->event == number)
            request_children(s, events->listeners.items[i], at);
}

static bool is_subscribed(const scan *s, int number) {
    return s->state->system->events.subscribed & EVENT_BIT(number);
}

static void emit_raised_events(const scan *s, const stage *ran, int first, bool at_birth) {
    const uint32_t *raised = ran->raises ? s->state->columns[ran->event_column] : NULL;
    for (int row = first; raised && row < s->state->points.count; row++)
        for (uint32_t bits = raised[row]; bits; bits &= bits - 1)
            emit_event(s, lowest_bit(bits), sample_point(s, row, at_birth ? row_dt(s, row) : 0));
}

void mote_emit_birth_events(mote_sim *sim, system_state *state, const stage *birth, int first) {
    scan s = {sim, state, first};
    for (int row = first; is_subscribed(&s, MOTE_EVENT_BIRTH) && row < state->points.count; row++)
        emit_event(&s, MOTE_EVENT_BIRTH, sample_point(&s, row, row_dt(&s, row)));
    emit_raised_events(&s, birth, first, true);
}

static void emit_collision_events(const scan *s) {
    int hit = s->state->system->events.hit_column;
    for (int row = 0; row < s->state->points.count; row++) {
        mote_vec3 normal = read_vector(s, hit + HIT_N, row);
        if (mote_vec3_length_squared(normal) == 0)
            continue;

        event_sample at = sample_point(s, row, read_float(s, hit + HIT_SINCE, row));
        at.position = read_vector(s, hit + HIT_P, row);
        at.normal = normal;
        emit_event(s, MOTE_EVENT_COLLISION, at);
    }
}

static void emit_death_events(const scan *s) {
    for (int word = 0; s->state->dead_count > 0 && word * 32 < s->state->points.count; word++)
        for (uint32_t bits = dead_word(s->state, word); bits; bits &= bits - 1)
            emit_event(s, MOTE_EVENT_DEATH, end_of_path(s, word * 32 + lowest_bit(bits)));
}

// One point's trail in a substep: `flow` births, spread evenly along its path. `leftover` is the
// fraction of a birth carried from the last substep.
typedef struct trail {
    const event_sample *ends;
    double flow;
    float leftover;
} trail;

static event_sample birth_along(const trail *path, int64_t number) {
    const event_sample *ends = path->ends;
    double fraction = path->flow > 0 ? MAX((double)number + 1 - path->leftover, 0) / path->flow : 0;
    event_sample at = ends[1];
    if (fraction > 1 - BIRTH_TOLERANCE)
        return at;

    at.time = ends[0].time + (ends[1].time - ends[0].time) * fraction;
    at.position = mote_vec3_lerp(ends[0].position, ends[1].position, (float)fraction);
    return at;
}

// How many of the first `count` births come before `time`. They may be too many to visit, so this
// is a binary search.
static int64_t births_before(const trail *path, int64_t count, double time) {
    int64_t low = 0;
    for (int64_t high = path->ends[0].time < time ? count : 0; low < high;) {
        int64_t middle = low + (high - low) / 2;
        if (birth_along(path, middle).time < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void emit_trail(const scan *s, listener to, const event_sample *ends, double flow,
                       float *leftover) {
    const birth_schedule *times = &emitter_of(s, to)->schedule;
    trail path = {ends, flow, *leftover};
    int64_t whole = (int64_t)(*leftover + flow + BIRTH_TOLERANCE);
    *leftover = (float)MAX(*leftover + flow - (double)whole, 0);

    system_state *children = &s->sim->systems[to.system];
    int64_t first = births_before(&path, whole, times->start - TIME_EPSILON);
    int64_t end = ends[1].time < times->stop ? whole : births_before(&path, whole, times->stop);

    // Asking for all at once refuses a trail that is past the limit before it has filled the
    // memory.
    int64_t waiting = children->emitters[to.emitter].waiting;
    if (end - first > 1 &&
        !mote_reserve_requests(s->sim, children, to.emitter, waiting + end - first)) {
        mote_drop_births(s->sim, children, end - first);
        return;
    }

    for (int64_t k = first; k < end; k++) {
        event_sample at = birth_along(&path, k);
        if (!mote_queue_children(s->sim, to, &at, 1)) {
            mote_drop_births(s->sim, children, end - k - 1);
            return;
        }
    }
}

static bool has_just_jumped(const scan *s, int row) {
    return jump_halves(s->state, row) % 2;
}

// A ribbon gets a last point where its parent dies or jumps, or the trail stops, and so stays as it
// was drawn.
static void end_ribbon(const scan *s, listener to, const event_sample *ends) {
    double stop = emitter_of(s, to)->schedule.stop;
    event_sample at = ends[1];
    if (at.time >= stop && ends[0].time < stop) {
        float fraction = (float)((stop - ends[0].time) / (at.time - ends[0].time));
        at.position = mote_vec3_lerp(ends[0].position, at.position, fraction);
        at.time = stop - TIME_EPSILON;
    } else if (!(dead_word(s->state, at.row / 32) >> at.row % 32 & 1) &&
               !has_just_jumped(s, at.row)) {
        return;
    }
    mote_queue_children(s->sim, to, &at, 1);
}

// An unthinned trail starts with a point, so on average it has half a point more than its flow. A
// thinned trail starts with a random remainder, to get its share of that half.
static float thinned_start(const scan *s, int row, double share) {
    uint32_t bits = vi_hash(((const uint32_t *)s->state->columns[COLUMN_ID])[row]);
    return (float)(bits * 0x1p-32 + share / 2);
}

// The trail starts afresh where its parent has landed, and the parent is not shown on the way
// there.
static void land(const scan *s, int row, float *leftover) {
    *leftover = 1;
    for (int k = 0; s->sim->interpolates && k < 3; k++)
        previous_columns(s->state)[k][row] = read_float(s, COLUMN_P + k, row);
}

static void emit_trails(const scan *s, listener to) {
    mote_sim *sim = s->sim;
    const particle_system *system = s->state->system;
    system_state *children = &sim->systems[to.system];
    const emitter *from = emitter_of(s, to);
    if (sim->now.end <= from->schedule.start || sim->now.start >= from->schedule.stop)
        return;

    double share = mote_child_thinning_ratio(sim, children, from);
    double rate = mote_integrate_rate(sim, children, from, sim->now) / sim->now.length;
    int input = from->schedule.per_metre;
    double per_metre = input == NO_INPUT ? 0 : float_of_bits(sim->inputs[input]);
    float *leftover = s->state->columns[from->source->remainder_column];

    for (int row = 0; row < s->state->points.count; row++) {
        event_sample ends[2] = {sample_point(s, row, row_dt(s, row)), end_of_path(s, row)};
        ends[0].position = read_vector(s, system->events.start_column, row);
        if (has_just_jumped(s, row))
            ends[1].position = ends[0].position;
        for (int k = 0; k < 2; k++)
            mote_change_space(sim, system, children->system, &ends[k]);

        if (share != 1 && leftover[row] == 1)
            leftover[row] = thinned_start(s, row, share);

        double flow = rate * (ends[1].time - ends[0].time);
        if (per_metre > 0)
            flow += per_metre * mote_vec3_distance(ends[0].position, ends[1].position);
        if (!is_finite_sample(&ends[0]) || !is_finite_sample(&ends[1]) || !isfinite(flow))
            continue;

        emit_trail(s, to, ends, MIN(MAX(flow * share, 0), MAX_BIRTHS), &leftover[row]);
        if (from->leads && share == 1 && (rate > 0 || per_metre > 0))
            end_ribbon(s, to, ends);

        if (has_just_jumped(s, row))
            land(s, row, &leftover[row]);
    }
}

void mote_save_start_positions(system_state *state) {
    int start = state->system->events.start_column;
    for (int k = 0; start != NO_COLUMN && k < 3; k++)
        memcpy(state->columns[start + k], state->columns[COLUMN_P + k],
               state->points.count * sizeof(float));
}

void mote_emit_step_events(mote_sim *sim, system_state *state, int newborn) {
    scan s = {sim, state, newborn};
    const system_events *events = &state->system->events;
    emit_raised_events(&s, &state->system->step, 0, false);
    if (is_subscribed(&s, MOTE_EVENT_COLLISION))
        emit_collision_events(&s);
    if (is_subscribed(&s, MOTE_EVENT_DEATH))
        emit_death_events(&s);

    for (int i = 0; i < events->listeners.count; i++)
        if (emitter_of(&s, events->listeners.items[i])->source->event == EVENT_TRAIL)
            emit_trails(&s, events->listeners.items[i]);
}

void mote_emit_dead_at_birth_events(mote_sim *sim, system_state *state, int first) {
    scan s = {sim, state, first};
    for (int row = first; is_subscribed(&s, MOTE_EVENT_DEATH) && row < state->points.count; row++)
        if (dead_word(state, row / 32) >> row % 32 & 1)
            emit_event(&s, MOTE_EVENT_DEATH, sample_point(&s, row, sim->now.length));
}
