// Works out how many points a system can hold at once: the most that are born within one life.
// Where the scene sets no bound, the system grows instead.
#include "effect/planning.h"

#include <math.h>

#define LEAST_FIRST_CAPACITY 256    // of a system that grows
#define MOST_FIRST_EVENTS (1 << 20) // so that they fit in any GPU's buffer

// Ages are summed in floats, so a point can outlast its life a little.
#define SLACK 1.01

// Systems can feed each other in a cycle, so a search through the sources gives up after this many
// visits.
#define MAX_VISITS 256

#define MOST_BREAKS 60 // of a ribbon in a second

typedef struct search {
    const compiler *compiler;
    double horizon; // s: the search looks no further ahead
    int visits;
    bool has_ribbons; // each of which ends with a point of its own
} search;

static bool inherits(const operator_plan *op, int number) {
    for (int i = 0; i < op->inherited.count; i++)
        if (op->inherited.items[i].child == number)
            return true;
    return false;
}

double mote_longest_life(const system_plan *plan, const operator_plan *op) {
    const attribute *attributes = plan->attributes.items;
    if (attributes[ATTRIBUTE_LIFE].is_updated || attributes[ATTRIBUTE_AGE].is_updated ||
        inherits(op, ATTRIBUTE_AGE))
        return INFINITY;

    double life = INFINITY;
    for (int i = 0; i < op->assignments.count; i++) {
        const assignment *at_birth = &op->assignments.items[i];
        if (at_birth->attribute == ATTRIBUTE_AGE)
            return INFINITY;
        if (at_birth->attribute == ATTRIBUTE_LIFE)
            life = mote_value_maximum(plan->compiler, at_birth->value);
    }
    return life * SLACK + 1 / plan->compiler->effect->info.step_rate;
}

// a * b, with 0 * infinity = 0.
static double times(double a, double b) {
    return a == 0 || b == 0 ? 0 : a * b;
}

// A rate of 0 is there to be raised by the host, and nothing bounds a distance.
static double highest_rate(const compiler *c, const operator_plan *op) {
    if (op->schedule.per_metre != NO_INPUT)
        return INFINITY;
    if (!op->rate)
        return 0;

    double rate = mote_value_maximum(c, op->rate);
    return rate > 0 ? rate : INFINITY;
}

// An emitter with no births of its own is there for the host to spawn through.
static bool is_fed_by_host(const compiler *c, const operator_plan *op) {
    return !op->source && op->schedule.burst == 0 && highest_rate(c, op) == 0;
}

static double max_births(search *s, const operator_plan *op, double span);

// The most children that sub-emitter `op` spawns from one emitter of its source system.
static double max_children(search *s, const operator_plan *op, const operator_plan *parents,
                           double span) {
    if (is_fed_by_host(s->compiler, parents))
        return INFINITY;

    double life = mote_longest_life(&s->compiler->plans[op->source->system], parents);
    double step = 1 / s->compiler->effect->info.step_rate;
    if (op->source->event == MOTE_EVENT_BIRTH)
        return times(op->schedule.burst, max_births(s, parents, span + step));

    double parents_in_span = max_births(s, parents, span + life);
    if (op->source->event == MOTE_EVENT_DEATH)
        return times(op->schedule.burst, parents_in_span);
    if (op->source->event != EVENT_TRAIL)
        return INFINITY;

    double living =
        parents->schedule.respawns ? parents->schedule.burst : max_births(s, parents, life);
    double seconds = fmin(times(living, span), times(parents_in_span, life));
    return ceil(times(highest_rate(s->compiler, op), seconds)) +
           (1 + s->has_ribbons) * parents_in_span;
}

// The most births in any `span` seconds; infinity if that is not known.
static double max_births(search *s, const operator_plan *op, double span) {
    const birth_schedule *schedule = &op->schedule;
    double period = loop_seconds(s->compiler->effect);
    span = period > 0 ? span : fmin(fmin(span, s->horizon), schedule->stop - schedule->start);
    if (++s->visits > MAX_VISITS || schedule->respawns)
        return INFINITY;

    if (!op->source) {
        double rate = highest_rate(s->compiler, op);
        double pace =
            schedule->burst == 1 && schedule->every > 0 ? rate + 1 / schedule->every : rate;
        double ends = s->has_ribbons ? ceil(times(fmin(pace, MOST_BREAKS), span)) : 0;
        double laps = period > 0 ? floor(span / period) + 1 : 0;
        double bursts = schedule->loops
                            ? bursts_by(schedule, schedule->start + fmin(span, period)) *
                                  (span < period ? 2 : laps)
                            : bursts_by(schedule, schedule->start + span);
        return times(schedule->burst, bursts) + ceil(times(rate, span)) +
               times(rate > 0, 1 + laps) + ends;
    }

    const system_plan *parents = &s->compiler->plans[op->source->system];
    double sum = 0;
    for (int i = 0; i < parents->operators.count; i++)
        if (parents->operators.items[i].list == LIST_EMIT)
            sum += max_children(s, op, &parents->operators.items[i], span);
    return sum;
}

// The most points alive at once in the first `horizon` seconds; infinity if there is no bound.
static double max_points(const system_plan *plan, const operator_plan *op, double horizon) {
    if (op->schedule.respawns)
        return op->schedule.burst;
    if (is_fed_by_host(plan->compiler, op))
        return INFINITY;

    search s = {plan->compiler, horizon, 0, has_style(plan->system, STYLE_RIBBONS)};
    return max_births(&s, op, mote_longest_life(plan, op));
}

double mote_estimate_points(const system_plan *plan, const operator_plan *op, double seconds) {
    double most = max_points(plan, op, INFINITY);
    if (isinf(most))
        most = max_points(plan, op, seconds);
    return isinf(most) ? op->count : most;
}

static bool list_inputs(const compiler *c, particle_system *system, const parameter_value *value) {
    int count = value->kind == VALUE_BETWEEN ? 2 : value->kind == VALUE_CONSTANT;
    for (int i = 0; i < count; i++)
        if (!PUSH(c->memory, system->capacity_inputs, value->input + i))
            return false;
    return true;
}

static bool list_capacity_inputs(const system_plan *plan) {
    const compiler *c = plan->compiler;
    bool ok = true;
    for (int i = 0; ok && i < plan->operators.count && plan->operators.items[i].list == LIST_EMIT;
         i++) {
        const operator_plan *op = &plan->operators.items[i];
        ok = !op->rate || list_inputs(c, plan->system, op->rate);
        for (int k = 0; ok && k < op->assignments.count; k++)
            if (op->assignments.items[k].attribute == ATTRIBUTE_LIFE)
                ok = list_inputs(c, plan->system, op->assignments.items[k].value);
    }
    return ok;
}

// By default there is room for all points to report each kind of event in one call.
static void make_room_for_events(particle_system *system) {
    double wanted = 0;
    for (int event = 0; event <= MOTE_EVENT_COLLISION; event++)
        wanted += system->events.reported & EVENT_BIT(event) ? system->info.capacity : 0;
    if (!system->limits_events && !system->info.grows)
        system->max_events = (int)fmax(system->max_events, fmin(wanted, MOST_FIRST_EVENTS));
}

bool mote_resolve_capacity(system_plan *plan, const node *given) {
    particle_system *system = plan->system;
    const mote_effect *effect = plan->compiler->effect;
    mote_error *error = plan->compiler->error;
    double bounded = 0; // of the points that are sure to need room
    double first = 0;
    double likely = 0;

    for (int i = 0; i < plan->operators.count && plan->operators.items[i].list == LIST_EMIT; i++) {
        const operator_plan *op = &plan->operators.items[i];
        double most = max_points(plan, op, INFINITY);
        double in_the_run = max_points(plan, op, effect->info.seconds - effect_start(effect));
        system->info.grows |= !given && isinf(most);
        bounded += isinf(most) ? op->count : most;
        first += op->count;
        likely += fmax(isinf(in_the_run) ? 0 : in_the_run, op->count);
    }

    if (!given && bounded > MAX_POINTS)
        return FAIL_LIMIT(error, system->where,
                          "this system would hold %.0f points, and the limit is %d", bounded,
                          MAX_POINTS);

    system->info.capacity = given || system->info.grows ? MAX_POINTS : (int)bounded;
    if (!mote_node_int(given, 1, MAX_POINTS, &system->info.capacity, error))
        return false;

    system->first_capacity =
        system->info.grows ? (int)fmax(first, LEAST_FIRST_CAPACITY) : system->info.capacity;
    system->expected_points = (int)fmin(likely, system->info.capacity);
    system->may_grow = !given;
    make_room_for_events(system);
    return list_capacity_inputs(plan);
}
