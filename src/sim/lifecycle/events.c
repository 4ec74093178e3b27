// Finds a system's events, and emits them to the host and to the sub-emitters that listen. Each
// kind is emitted in row order.
#include "math/hash.h"
#include "sim/sim.h"

#include <math.h>

// The rows from `newborn` on were born within the substep.
typedef struct scan {
    mote_sim *sim;
    system_state *group;
    int newborn;
} scan;

static float read_float(const scan *s, int column, int row) {
    return ((const float *)s->group->columns[column])[row];
}

static mote_vec3 read_vector(const scan *s, int column, int row) {
    return mote_vec3_make(read_float(s, column, row), read_float(s, column + 1, row),
                          read_float(s, column + 2, row));
}

static bool is_sound(const event_sample *at) {
    mote_vec3 zero = mote_vec3_add(mote_vec3_scale(at->position, 0),
                                   mote_vec3_scale(mote_vec3_add(at->velocity, at->normal), 0));
    return zero.x + zero.y + zero.z == 0;
}

static double time_before_end(const scan *s, double since) {
    return since < s->sim->now.length ? s->sim->now.end - MAX(since, 0) : s->sim->now.start;
}

static double row_dt(const scan *s, int row) {
    int column = s->group->system->dt_column;
    return row >= s->newborn && column != NO_COLUMN ? read_float(s, column, row)
                                                    : s->sim->now.length;
}

// Samples the point's columns, and dates the sample `since` seconds before the substep's end.
static event_sample as_it_is(const scan *s, int row, double since) {
    return (event_sample){.row = row,
                          .time = time_before_end(s, since),
                          .position = read_vector(s, COLUMN_P, row),
                          .velocity = read_vector(s, COLUMN_VEL, row)};
}

// Where the point's path through the substep ends: one that died of age stopped on the way.
static event_sample end_of_path(const scan *s, int row) {
    const system_events *events = &s->group->system->events;
    double overdue = 0;
    if (events->life_column != NO_COLUMN)
        overdue = (double)read_float(s, events->age_column, row) -
                  read_float(s, events->life_column, row);
    if (!(overdue > 0))
        return as_it_is(s, row, 0);

    double dt = row_dt(s, row);
    event_sample at = as_it_is(s, row, MIN(overdue, dt));
    at.position = mote_vec3_lerp(at.position, read_vector(s, events->start_column, row),
                                 overdue < dt ? (float)(overdue / dt) : 1.0f);
    return at;
}

static void report(const scan *s, int number, event_sample at) {
    system_state *group = s->group;
    mote_points *points = &group->points;
    if (points->event_count == group->system->max_events) {
        mote_drop_events(s->sim, group, 1);
        return;
    }

    mote_change_space(s->sim, group->system->is_local, false, &at);
    mote_event *event = &group->events[points->event_count++];
    *event = (mote_event){.number = (uint32_t)number,
                          .id = ((const uint32_t *)group->columns[COLUMN_ID])[at.row],
                          .time = at.time};
    memcpy(event->position, &at.position, sizeof event->position);
    memcpy(event->velocity, &at.velocity, sizeof event->velocity);
    memcpy(event->normal, &at.normal, sizeof event->normal);
}

static const emitter *emitter_of(const scan *s, listener at) {
    return &s->sim->effect->systems[at.system].emitters.items[at.emitter];
}

static void give_litter(const scan *s, listener to, event_sample at) {
    system_state *children = &s->sim->systems[to.system];
    const emitter *from = emitter_of(s, to);
    double *owed = &children->emitters[to.emitter].owed;
    *owed += from->schedule.burst * mote_child_share(s->sim, children, from);

    int64_t count = (int64_t)*owed;
    *owed -= (double)count;
    mote_change_space(s->sim, s->group->system->is_local, children->system->is_local, &at);
    mote_queue_children(s->sim, to, &at, count);
}

// A point that is no longer finite is counted as such, and emits no event.
static void announce(const scan *s, int number, event_sample at) {
    const system_events *events = &s->group->system->events;
    if (!is_sound(&at))
        return;

    if (events->reported & EVENT_BIT(number))
        report(s, number, at);
    for (int i = 0; i < events->listeners.count; i++)
        if (emitter_of(s, events->listeners.items[i])->source->event == number)
            give_litter(s, events->listeners.items[i], at);
}

static bool is_heard(const scan *s, int number) {
    return s->group->system->events.heard & EVENT_BIT(number);
}

static void announce_raised(const scan *s, const stage *ran, int first, bool at_birth) {
    const uint32_t *raised = ran->raises ? s->group->columns[ran->event_column] : NULL;
    for (int row = first; raised && row < s->group->points.count; row++)
        for (uint32_t bits = raised[row]; bits; bits &= bits - 1)
            announce(s, lowest_bit(bits), as_it_is(s, row, at_birth ? row_dt(s, row) : 0));
}

void mote_announce_births(mote_sim *sim, system_state *group, const stage *birth, int first) {
    scan s = {sim, group, first};
    for (int row = first; is_heard(&s, MOTE_EVENT_BIRTH) && row < group->points.count; row++)
        announce(&s, MOTE_EVENT_BIRTH, as_it_is(&s, row, row_dt(&s, row)));
    announce_raised(&s, birth, first, true);
}

static void announce_collisions(const scan *s) {
    int hit = s->group->system->events.hit_column;
    for (int row = 0; row < s->group->points.count; row++) {
        mote_vec3 normal = read_vector(s, hit + HIT_N, row);
        if (mote_vec3_length_squared(normal) == 0)
            continue;

        event_sample at = as_it_is(s, row, read_float(s, hit + HIT_SINCE, row));
        at.position = read_vector(s, hit + HIT_P, row);
        at.normal = normal;
        announce(s, MOTE_EVENT_COLLISION, at);
    }
}

static void announce_deaths(const scan *s) {
    for (int word = 0; s->group->dead_count > 0 && word * 32 < s->group->points.count; word++)
        for (uint32_t bits = dead_word(s->group, word); bits; bits &= bits - 1)
            announce(s, MOTE_EVENT_DEATH, end_of_path(s, word * 32 + lowest_bit(bits)));
}

// One point's trail in a substep: `flow` births, spread evenly along its path. `remainder` is the
// fraction of a birth left over from the last substep.
typedef struct trail {
    const event_sample *ends;
    double flow;
    float owed;
} trail;

static event_sample birth_along(const trail *path, int64_t number) {
    const event_sample *ends = path->ends;
    double part = path->flow > 0 ? MAX((double)number + 1 - path->owed, 0) / path->flow : 0;
    event_sample at = ends[1];
    at.time = ends[0].time + (ends[1].time - ends[0].time) * part;
    at.position = mote_vec3_lerp(ends[0].position, ends[1].position, (float)part);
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

static void shed(const scan *s, listener to, const event_sample *ends, double flow, float *owed) {
    const birth_schedule *times = &emitter_of(s, to)->schedule;
    trail path = {ends, flow, *owed};
    int64_t whole = (int64_t)(*owed + flow);
    *owed = (float)(*owed + flow - (double)whole);

    for (int64_t k = births_before(&path, whole, times->start - ON_TIME); k < whole; k++) {
        event_sample at = birth_along(&path, k);
        if (at.time >= times->stop)
            return;
        if (!mote_queue_children(s->sim, to, &at, 1)) {
            mote_drop_births(s->sim, &s->sim->systems[to.system], whole - k - 1);
            return;
        }
    }
}

// An unthinned trail starts with a point, so on average it has half a point more than its flow. A
// thinned trail starts with a random remainder, to get its share of that half.
static float thinned_start(const scan *s, int row, double share) {
    uint32_t bits = vi_hash(((const uint32_t *)s->group->columns[COLUMN_ID])[row]);
    return (float)(bits * 0x1p-32 + share / 2);
}

static void shed_trails(const scan *s, listener to) {
    mote_sim *sim = s->sim;
    const particle_system *system = s->group->system;
    system_state *children = &sim->systems[to.system];
    const emitter *from = emitter_of(s, to);
    if (sim->now.end <= from->schedule.start || sim->now.start >= from->schedule.stop)
        return;

    double share = mote_child_share(sim, children, from);
    double rate = mote_integrate_rate(sim, children, from, sim->now) / sim->now.length;
    int input = from->schedule.per_metre;
    double per_metre = input == NO_INPUT ? 0 : float_of_bits(sim->inputs[input]);
    float *owed = s->group->columns[from->source->owed_column];

    for (int row = 0; row < s->group->points.count; row++) {
        event_sample ends[2] = {as_it_is(s, row, row_dt(s, row)), end_of_path(s, row)};
        ends[0].position = read_vector(s, system->events.start_column, row);
        for (int k = 0; k < 2; k++)
            mote_change_space(sim, system->is_local, children->system->is_local, &ends[k]);

        if (share != 1 && owed[row] == 1)
            owed[row] = thinned_start(s, row, share);

        double flow = rate * (ends[1].time - ends[0].time);
        if (per_metre > 0)
            flow += per_metre * mote_vec3_distance(ends[0].position, ends[1].position);
        if (is_sound(&ends[0]) && is_sound(&ends[1]) && isfinite(flow))
            shed(s, to, ends, MIN(MAX(flow * share, 0), MOST_BIRTHS), &owed[row]);
    }
}

void mote_note_starts(system_state *group) {
    int start = group->system->events.start_column;
    for (int k = 0; start != NO_COLUMN && k < 3; k++)
        memcpy(group->columns[start + k], group->columns[COLUMN_P + k],
               group->points.count * sizeof(float));
}

void mote_announce_step(mote_sim *sim, system_state *group, int newborn) {
    scan s = {sim, group, newborn};
    const system_events *events = &group->system->events;
    announce_raised(&s, &group->system->step, 0, false);
    if (is_heard(&s, MOTE_EVENT_COLLISION))
        announce_collisions(&s);
    if (is_heard(&s, MOTE_EVENT_DEATH))
        announce_deaths(&s);

    for (int i = 0; i < events->listeners.count; i++)
        if (emitter_of(&s, events->listeners.items[i])->source->event == EVENT_TRAIL)
            shed_trails(&s, events->listeners.items[i]);
}

void mote_announce_stillborn(mote_sim *sim, system_state *group, int first) {
    scan s = {sim, group, first};
    for (int row = first; is_heard(&s, MOTE_EVENT_DEATH) && row < group->points.count; row++)
        if (dead_word(group, row / 32) >> row % 32 & 1)
            announce(&s, MOTE_EVENT_DEATH, as_it_is(&s, row, sim->now.length));
}
