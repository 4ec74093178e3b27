// Decides how many points each emitter gives birth to, and when, and appends them.
#include "sim/sim.h"

#include <math.h>

#define MOST_BIRTHS 1e15 // in a substep, so that they can be counted

// Some births: the part of the substep that is left to the first, and the time between them.
typedef struct brood {
    int64_t count;
    double first_dt;
    double spacing;
} brood;

static void copy_from_file(population *group, const emitter *from, emitter_state *state, int first,
                           int count) {
    int rows = from->file.row_count;
    for (int i = 0; i < from->file.column_count; i++) {
        const uint32_t *values = from->file.columns[i].values;
        uint32_t *column = (uint32_t *)group->columns[from->file_columns[i]] + first;
        for (int k = 0; k < count; k++)
            column[k] = values[(state->file_row + (int64_t)k * group->thinning) % rows];
    }

    if (rows > 0)
        state->file_row = (int)((state->file_row + (int64_t)count * group->thinning) % rows);
}

static int make_room(const mote_sim *sim, population *group, int64_t wanted) {
    int count = (int)MIN(wanted, group->capacity - group->points.count);
    if (count < wanted && group->points.dropped == 0 && !sim->is_quiet)
        mote_warn(
            sim->effect->context, group->system->where,
            "\"%s\" is full at %d points, so births are dropped and counted; raise its `capacity`",
            group->system->info.name, group->capacity);

    group->points.dropped += wanted - count;
    group->points.births += count;
    return count;
}

static void give_birth(mote_sim *sim, population *group, int index, brood births) {
    const emitter *from = &group->system->emitters.items[index];
    int first = group->points.count;
    int count = make_room(sim, group, births.count);
    if (count == 0)
        return;

    sim->inputs[INPUT_FIRST_ROW] = (uint32_t)first;
    sim->inputs[INPUT_FIRST_ID] = group->next_id;
    sim->inputs[INPUT_ID_STRIDE] = (uint32_t)group->thinning;
    sim->inputs[INPUT_FIRST_DT] = bits_of_float((float)births.first_dt);
    sim->inputs[INPUT_DT_SPACING] = bits_of_float((float)births.spacing);
    group->next_id += (uint32_t)count * (uint32_t)group->thinning;
    group->points.count += count;

    copy_from_file(group, from, &group->emitters[index], first, count);
    mote_place_births(sim, group, from, first);
}

void mote_emit_counts(mote_sim *sim, population *group) {
    for (int i = 0; i < group->system->emitters.count; i++) {
        int64_t count = DIVIDE_UP((int64_t)group->system->emitters.items[i].count, group->thinning);
        give_birth(sim, group, i, (brood){count, substep_length(sim, group), 0});

        // A birth comes each time that the rate's integral passes a half. So the births round the
        // integral, and its own rounding errors cannot lose one at a whole number.
        group->emitters[i].owed = 0.5;
    }
}

// Of keys that are linear between their times, and constant before and after them.
static double integrate_keys(const uint32_t *keys, int count, double start, double end) {
    double sum = 0;
    for (int i = 0; i <= count; i++) {
        const uint32_t *before = keys + 2 * MAX(i - 1, 0);
        const uint32_t *after = keys + 2 * MIN(i, count - 1);
        double from = i == 0 ? start : fmax(start, float_of_bits(before[0]));
        double to = i == count ? end : fmin(end, float_of_bits(after[0]));
        if (to <= from)
            continue;

        double rate = float_of_bits(before[1]);
        if (before != after) {
            double span = (double)float_of_bits(after[0]) - float_of_bits(before[0]);
            rate += (float_of_bits(after[1]) - rate) *
                    ((from + to) / 2 - float_of_bits(before[0])) / span;
        }
        sum += rate * (to - from);
    }
    return sum;
}

static double births_due(mote_sim *sim, population *group, const emitter *from, double start) {
    double length = substep_length(sim, group);
    if (!from->rate)
        return from->rate_keys ? integrate_keys(sim->inputs + from->first_rate_key, from->rate_keys,
                                                start, start + length)
                               : 0;

    double rate = mote_run_scalar(sim, from->rate);
    if (isfinite(rate))
        return rate * length;

    if (!group->warned_of_rate && !sim->is_quiet)
        mote_warn(sim->effect->context, group->system->where,
                  "a rate of \"%s\" is infinite or NaN at %g s, and counts as 0",
                  group->system->info.name, start);
    group->warned_of_rate = true;
    return 0;
}

void mote_emit_rates(mote_sim *sim, population *group, double start) {
    for (int i = 0; i < group->system->emitters.count; i++) {
        double due = births_due(sim, group, &group->system->emitters.items[i], start);
        double flow = fmin(due / group->thinning, MOST_BIRTHS);
        if (flow <= 0)
            continue;

        emitter_state *state = &group->emitters[i];
        double length = substep_length(sim, group);
        double whole = floor(state->owed + flow);
        if (whole > 0)
            give_birth(
                sim, group, i,
                (brood){(int64_t)whole, length - (1 - state->owed) * length / flow, length / flow});
        state->owed += flow - whole;
    }
}
