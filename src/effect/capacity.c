// Works out how many points a system can hold at once.
#include "effect/plan.h"

#include <math.h>

// Where the scene sets no bound.
#define GUESSED_LIFE 60.0 // seconds
#define GUESSED_POINTS 1e6
#define MOST_GUESSED_POINTS 8e6

// Ages are summed in floats, so a point can outlast its life a little.
#define SLACK 1.01

static double longest_life(const system_plan *plan, const operator_plan *op) {
    const attribute *attributes = plan->attributes.items;
    if (attributes[ATTRIBUTE_LIFE].is_updated || attributes[ATTRIBUTE_AGE].is_updated)
        return INFINITY;

    double life = INFINITY;
    for (int i = 0; i < op->assignments.count; i++) {
        const assignment *at_birth = &op->assignments.items[i];
        if (at_birth->attribute == ATTRIBUTE_AGE)
            return INFINITY;
        if (at_birth->attribute == ATTRIBUTE_LIFE)
            life = mote_value_maximum(plan->compiler, at_birth->value);
    }
    return life;
}

typedef struct estimate {
    double most;
    double likely;
} estimate;

static estimate estimate_flow(const system_plan *plan, const operator_plan *op) {
    const mote_effect_info *scene = &plan->compiler->effect->info;
    double rate = mote_value_maximum(plan->compiler, op->rate);
    double life = longest_life(plan, op);

    // A rate of 0 is there to be raised by the host.
    if (isinf(rate) || rate == 0)
        return (estimate){GUESSED_POINTS, 0};

    double likely = rate * fmin(life, scene->seconds);
    if (isinf(life))
        return (estimate){fmax(fmin(rate * GUESSED_LIFE, MOST_GUESSED_POINTS),
                               fmax(GUESSED_POINTS, likely * SLACK)),
                          likely};
    return (estimate){ceil(rate * (life * SLACK + 1 / scene->step_rate)) + 1, likely};
}

bool mote_settle_capacity(system_plan *plan, const node *given) {
    particle_system *system = plan->system;
    mote_error *error = plan->compiler->error;
    double at_start = 0;
    estimate flow = {0};

    for (int i = 0; i < plan->operators.count; i++) {
        const operator_plan *op = &plan->operators.items[i];
        estimate own = op->rate ? estimate_flow(plan, op) : (estimate){0};
        at_start += op->count;
        flow.most += own.most;
        flow.likely += own.likely;
    }

    if (!given && at_start + flow.most > MAX_POINTS) {
        mote_report(error, MOTE_ERROR_LIMIT, system->where,
                    "this system would hold %.0f points, and the limit is %d", at_start + flow.most,
                    MAX_POINTS);
        return false;
    }

    system->info.capacity = given ? 0 : (int)(at_start + flow.most);
    if (!mote_node_int(given, 1, MAX_POINTS, &system->info.capacity, error))
        return false;

    system->expected_points = (int)fmin(at_start + flow.likely, system->info.capacity);
    return true;
}
