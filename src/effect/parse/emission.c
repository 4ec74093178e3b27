// Reads the keys that say when an emitter spawns.
#include "effect/planning.h"

#define LATEST 1e9           // s
#define SHORTEST_PERIOD 1e-4 // s

enum {
    KEY_START_TIME,
    KEY_STOP_TIME,
    KEY_EVERY,
    KEY_PER_METRE,
    KEY_RESPAWN,
    KEY_INHERIT_VELOCITY,
};

// effect/parse/sub_emitters.c reads the last four.
static const mote_parameter_info keys[] = {
    {"start_time", "float", "", "s", "",
     "When the `count` burst fires and `rate` begins; the sim's start, if left out.", 0, LATEST},
    {"stop_time", "float", "", "s", "", "When spawning stops; never, if left out.", 0, LATEST},
    {"every", "float", "", "s", "", "Repeats the `count` burst at this interval.", SHORTEST_PERIOD,
     LATEST},
    {"per_metre", "float", "", "1/m", "",
     "Particles spawned for each metre that the emitter travels.", 0, INFINITY},
    {"respawn", "bool", "false", "", "",
     "Keeps `count` particles alive, by replacing each one that dies.", -INFINITY, INFINITY},
    {"inherit_velocity", "float", "0", "", "",
     "The fraction of the emitter's velocity, or the parent's, that is added to a new particle's.",
     -INFINITY, INFINITY},
    {"source", "name", "", "", "",
     "Makes this a sub-emitter, which spawns from the particles of the named system.", -INFINITY,
     INFINITY},
    {"event", "name", "", "", "",
     "birth, death, collision or a raised number. Each such event in `source` spawns `count` "
     "particles. If left out, each parent leaves a trail, by `rate` or `per_metre`.",
     -INFINITY, INFINITY},
    {"inherit", "list", "", "", "", "Attributes that a new particle copies from its parent.",
     -INFINITY, INFINITY},
    {"align", "bool", "false", "", "",
     "Rotates the emitter's y axis to a collision's normal, or else to the parent's velocity.",
     -INFINITY, INFINITY},
};

const mote_parameter_info *mote_emission_key(int index) {
    return index < COUNT_OF(keys) ? &keys[index] : NULL;
}

const node *mote_emission_node(const operator_plan *op, const char *key) {
    return mote_find_parameter(op, key) ? NULL : mote_node_get(op->parameters, key);
}

static const node *given(const operator_plan *op, int key) {
    return mote_emission_node(op, keys[key].name);
}

static bool read_time(const operator_plan *op, int key, double *seconds, mote_error *error) {
    return mote_node_number(given(op, key), keys[key].min, keys[key].max, seconds, error);
}

static bool read_times(const system_plan *plan, operator_plan *op) {
    mote_error *error = plan->compiler->error;
    birth_schedule *times = &op->schedule;
    *times = (birth_schedule){
        .start = effect_start(plan->compiler->effect), .stop = INFINITY, .per_metre = NO_INPUT};
    if (!read_time(op, KEY_START_TIME, &times->start, error) ||
        !read_time(op, KEY_STOP_TIME, &times->stop, error) ||
        !read_time(op, KEY_EVERY, &times->every, error) ||
        !mote_node_bool(given(op, KEY_RESPAWN), "respawn", &times->respawns, error))
        return false;

    return times->stop > times->start ||
           FAIL_AT(error, given(op, KEY_STOP_TIME)->where,
                   "this emitter starts at %g s, so it must stop later", times->start);
}

static bool read_value(system_plan *plan, const operator_plan *op, int key,
                       const parameter_value **value) {
    value_site site = {plan->compiler, plan, op->list, op->path};
    parameter wanted = {.info = keys[key], .type = vector_type(SCALAR_FLOAT, 1)};
    return !given(op, key) || (*value = mote_read_value(&site, &wanted, given(op, key), op->where));
}

static bool read_per_metre(system_plan *plan, operator_plan *op) {
    const parameter_value *value = NULL;
    if (!read_value(plan, op, KEY_PER_METRE, &value))
        return false;
    if (value && value->kind != VALUE_CONSTANT)
        return FAIL_AT(plan->compiler->error, value->where, "per_metre must be a plain number");

    op->schedule.per_metre = value ? value->input : NO_INPUT;
    return true;
}

static bool flows(const operator_plan *op) {
    return op->rate || op->schedule.per_metre != NO_INPUT;
}

// A lattice and a file know their own count.
static bool resolve_count(system_plan *plan, operator_plan *op) {
    mote_error *error = plan->compiler->error;
    if (flows(op) || (mote_find_parameter(op, "count") && mote_node_get(op->parameters, "count")))
        return !op->points.columns || op->points.row_count > 0 ||
               FAIL_AT(error, op->where, "this file has no points to emit");
    if (plan->system->info.grid)
        return true;
    if (is_built_in_as(op, "lattice"))
        return mote_count_lattice(plan, op);

    op->count = op->points.row_count;
    return op->points.columns ||
           FAIL_AT(error, op->where, "%s needs a `rate` or a `count`", op->defined.name);
}

static const char *misuse_with_source(const operator_plan *op) {
    if (op->schedule.every > 0 || op->schedule.respawns)
        return "its `source` says when this emitter spawns, so it cannot have `every` or "
               "`respawn`";
    if (op->source->event == EVENT_TRAIL && op->count > 0)
        return "a `count` from a `source` needs an `event`: birth, death, collision or a number";
    if (op->source->event != EVENT_TRAIL && flows(op))
        return "an `event` gives a `count`; for a trail by `rate` or `per_metre`, leave it out";
    return NULL;
}

// What is wrong with the keys together, or NULL.
static const char *misuse(const system_plan *plan, const operator_plan *op) {
    const birth_schedule *times = &op->schedule;
    if (op->linked.point_count > 0 && (op->source || flows(op) || times->every > 0 ||
                                       times->respawns || given(op, KEY_START_TIME)))
        return "linked points are born once, as the sim starts";
    if (op->source)
        return misuse_with_source(op);
    if (times->every > 0 && op->count == 0)
        return "`every` repeats a `count`, and this emitter has none";

    bool is_alone = plan->operators.count == 1 || plan->operators.items[1].list != LIST_EMIT;
    if (times->respawns && (!is_alone || flows(op) || times->every > 0))
        return "`respawn` keeps a fixed pool, so its `count` must be the system's only births";
    return NULL;
}

bool mote_read_emission(system_plan *plan, operator_plan *op) {
    if (!read_times(plan, op) || !read_per_metre(plan, op) ||
        !read_value(plan, op, KEY_INHERIT_VELOCITY, &op->inherit_velocity) ||
        !resolve_count(plan, op))
        return false;
    if (misuse(plan, op))
        return FAIL_AT(plan->compiler->error, op->where, "%s", misuse(plan, op));

    op->schedule.burst = op->count;
    if (op->source || bursts_by(&op->schedule, effect_start(plan->compiler->effect)) == 0)
        op->count = 0;
    return plan->compiler->effect->loop_steps == 0 || mote_loop_schedule(plan, op);
}
