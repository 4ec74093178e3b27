// Reads a scene's `loop`, works out the pre-warm that closes it, and warns of what cannot repeat.
//
// In a loop, the time and each emitter's count of births start again with every lap. A point's
// random numbers follow its `loop_id`, which is made of those, and not its id. So once every point
// has been born in a whole lap, all laps are alike.
#include "effect/planning.h"

#include <math.h>

#define LONGEST 3600 // s
#define MAX_GENERATIONS 8

bool mote_read_loop(compiler *c, const node *scene) {
    mote_effect *effect = c->effect;
    const node *given = mote_node_get(scene, "loop");
    double seconds = effect->info.seconds;
    bool loops = given != NULL;
    if (given &&
        !(mote_node_is_number(given) ? mote_node_number(given, 0, LONGEST, &seconds, c->error)
                                     : mote_node_bool(given, "loop", &loops, c->error)))
        return false;
    if (!loops)
        return true;

    effect->loop_steps = llround(seconds * effect->info.step_rate);
    if (effect->loop_steps < 1 || seconds > LONGEST)
        return FAIL_AT(c->error, given->where, "a loop lasts from one step to %d s, not %g s",
                       LONGEST, seconds);
    if (!mote_node_get(scene, "seconds"))
        effect->info.seconds = loop_seconds(effect);
    return true;
}

static bool is_emitter(const system_plan *plan, int index) {
    return index < plan->operators.count && plan->operators.items[index].list == LIST_EMIT;
}

static bool gives_life(const operator_plan *op) {
    for (int i = 0; i < op->assignments.count; i++)
        if (op->assignments.items[i].attribute == ATTRIBUTE_LIFE)
            return true;
    return false;
}

bool mote_loop_schedule(const system_plan *plan, operator_plan *op) {
    double period = loop_seconds(plan->compiler->effect);
    birth_schedule *times = &op->schedule;
    if (times->start >= period)
        return FAIL_AT(plan->compiler->error, op->where,
                       "this emitter would start after the loop's %g s", period);

    times->stop = times->stop < period ? times->stop : INFINITY;
    if (times->every > 0 && isinf(times->stop))
        times->every = period / fmax(round(period / times->every), 1);

    // Points that live for ever are scenery, and are born once.
    times->loops = times->burst > 0 && !op->source && !times->respawns &&
                   op->linked.point_count == 0 &&
                   (gives_life(op) || times->every > 0 || times->start > 0);
    op->count = times->loops ? 0 : op->count;
    return true;
}

static bool spawns_again(const operator_plan *op) {
    return op->schedule.loops || op->rate || op->source || op->schedule.per_metre != NO_INPUT;
}

bool mote_add_loop_id(system_plan *plan) {
    bool needs_it = false;
    for (int i = 0; plan->compiler->effect->loop_steps > 0 && is_emitter(plan, i); i++)
        needs_it |= spawns_again(&plan->operators.items[i]);
    if (!needs_it)
        return true;
    if (mote_find_attribute(plan, LOOP_ID) >= 0)
        return FAIL_AT(plan->compiler->error, plan->system->where,
                       "a loop needs the name \"%s\" for itself", LOOP_ID);

    plan->loop_id = mote_add_attribute(plan, LOOP_ID, vector_type(SCALAR_UINT, 1));
    return plan->loop_id >= 0;
}

bool mote_inherit_loop_id(system_plan *plan) {
    compiler *c = plan->compiler;
    for (int i = 0; plan->loop_id != ATTRIBUTE_ID && is_emitter(plan, i); i++) {
        operator_plan *op = &plan->operators.items[i];
        if (op->source && !PUSH(c->scratch, op->inherited,
                                (inheritance){c->plans[op->source->system].loop_id, plan->loop_id}))
            return false;
    }
    return true;
}

static void warn(const system_plan *plan, source_location where, const char *cause) {
    mote_warn(plan->compiler->effect->context, where, "the loop will have a seam in \"%s\": %s",
              plan->system->info.name, cause);
}

// Whether anything but the integrator's adding of a zero velocity changes P.
static bool may_move(const system_plan *plan) {
    for (int i = 0; i < plan->operators.count; i++) {
        const operator_plan *op = &plan->operators.items[i];
        if (op->list == LIST_EMIT
                ? mote_node_get(op->parameters, "speed") ||
                      mote_node_get(op->parameters, "velocity") ||
                      mote_node_get(op->parameters, "vel")
                : op->list == LIST_FORCES || writes_attribute(op, ATTRIBUTE_VEL) ||
                      (op->list == LIST_UPDATE && writes_attribute(op, ATTRIBUTE_P)))
            return true;
    }
    return false;
}

// Finds a column whose values a step works out from those that the step before left in it.
static bool find_accumulated(const system_plan *plan, const char **name) {
    enum {
        UNTOUCHED,
        READ,
        REPLACED
    };
    const particle_system *system = plan->system;
    arena *scratch = plan->compiler->scratch;
    char *states = NEW_ARRAY(scratch, char, system->info.column_count);
    if (!states)
        return false;

    int age = plan->attributes.items[ATTRIBUTE_AGE].column;
    int first = may_move(plan) ? COLUMN_P : COLUMN_VEL + 3;
    for (int i = 0; i < system->step.passes.count; i++) {
        ir_function code;
        if (!mote_ir_unpack(&system->step.passes.items[i].program->ir, scratch, &code))
            return false;

        for (const ir_instruction *at = code.code; at < code.code + code.length; at++) {
            int column = (int)at->immediate;
            if (column < first || column >= system->info.column_count || column == age)
                continue;
            if (at->op == IR_STORE && states[column] == READ && !*name)
                *name = system->info.columns[column];
            if (states[column] == UNTOUCHED &&
                (at->op == IR_STORE || at->op == IR_LOAD || at->op == IR_GATHER))
                states[column] = at->op == IR_STORE ? REPLACED : READ;
        }
    }
    return true;
}

// The seconds until the points of an emitter owe nothing to how the sim started; perhaps infinity.
static double settling_time(const system_plan *plan, const operator_plan *op, int generation) {
    if (!spawns_again(op))
        return 0;
    if (generation == MAX_GENERATIONS)
        return INFINITY;

    double before = 0;
    const system_plan *parents = op->source ? &plan->compiler->plans[op->source->system] : NULL;
    for (int i = 0; parents && is_emitter(parents, i) && isfinite(before); i++)
        before = fmax(before, settling_time(parents, &parents->operators.items[i], generation + 1));
    return before + mote_longest_life(plan, op);
}

// Gives a system one warning at most. `is_warmed` says that the scene has a `prewarm` of its own.
static bool check_system(const system_plan *plan, bool is_warmed) {
    bool has_scenery = false;
    for (int i = 0; i < plan->operators.count; i++) {
        const operator_plan *op = &plan->operators.items[i];
        const char *cause = NULL;
        has_scenery |= op->list == LIST_EMIT && !spawns_again(op);
        if (op->solver || op->linked.point_count > 0)
            cause = "what a solver moves never comes back to where it was";
        else if (op->list == LIST_EMIT && op->schedule.respawns)
            cause = "a pool never repeats; spawn by `rate` instead";
        else if (op->list == LIST_EMIT && !gives_life(op) && !plan->system->may_kill &&
                 spawns_again(op))
            cause = "these points live for ever, and so pile up; give them a `life`";
        else if (op->list == LIST_EMIT && !is_warmed && isinf(settling_time(plan, op, 0)))
            cause = "it is not known how long these points and their parents last; give the scene "
                    "a `prewarm` of at least that";

        if (cause) {
            warn(plan, op->where, cause);
            return true;
        }
    }

    int parent = mote_find_attribute(plan, "parent");
    const char *accumulated = NULL;
    if (has_scenery && !find_accumulated(plan, &accumulated))
        return false;
    if (accumulated)
        mote_warn(plan->compiler->effect->context, plan->system->where,
                  "the loop will have a seam in \"%s\": its points last for ever, and each step "
                  "builds on their %s; "
                  "spawn them with a `life`, or compute it from `phase`",
                  plan->system->info.name, accumulated);
    else if (parent >= 0 && plan->attributes.items[parent].is_named)
        warn(plan, plan->system->where,
             "`parent` differs in each lap; `inherit` what you need instead");
    return true;
}

bool mote_close_loop(compiler *c, const node *prewarm, double seconds) {
    mote_effect *effect = c->effect;
    bool is_skipped = prewarm && seconds == 0;
    for (int i = 0; i < listed_system_count(effect); i++) {
        const system_plan *plan = &c->plans[i];
        if (!check_system(plan, prewarm != NULL))
            return false;

        for (int k = 0; !is_skipped && is_emitter(plan, k); k++) {
            double needed = settling_time(plan, &plan->operators.items[k], 0);
            seconds = isfinite(needed) ? fmax(seconds, needed) : seconds;
        }
    }

    double laps = ceil(fmin(seconds * effect->info.step_rate, 0x1p52) / (double)effect->loop_steps);
    effect->warm_steps = (int64_t)laps * effect->loop_steps;
    return true;
}
