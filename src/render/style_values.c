// Brings a copy of a style up to date with a sim: its time, and what the host has set.
#include "render/style_values.h"

#include "sim/sim.h"

#define SLOPE_SECONDS (1.0 / 64) // after a cut, over which the new move's speed is measured

// A jump is narrowed down to this time, or to what a float can tell apart late in a run.
#define JUMP_SECONDS 1e-5
#define JUMP_SHARE_OF_TIME 3e-7

// The sim's own inputs and tables serve, and are left as they were.
static void evaluate(const style_value *value, const mote_sim *sim, double time, float *result) {
    if (!value->program) {
        memcpy(result, sim->inputs + value->input, (size_t)value->size * sizeof *result);
        return;
    }

    uint32_t kept[2];
    memcpy(kept, &sim->inputs[INPUT_TIME_HIGH], sizeof kept);
    split_time(scene_time(sim->effect, time), &sim->inputs[INPUT_TIME_HIGH]);
    mote_run_scalars((mote_sim *)sim, value->program, 1, result, value->size);
    memcpy(&sim->inputs[INPUT_TIME_HIGH], kept, sizeof kept);
}

// The end of the keys' last cut that starts by `time`, or minus infinity.
static double last_keyed_cut(const style_value *value, double time) {
    double last = -INFINITY;
    for (int i = 0; i < value->cuts.count; i++) {
        value_cut cut = value->cuts.items[i];
        double shift = cut.period > 0 ? floor((time - cut.start) / cut.period) * cut.period : 0;
        if ((float)(cut.start + shift) <= (float)time)
            last = MAX(last, cut.end + shift);
    }
    return last;
}

static float change_between(const float *a, const float *b, int size) {
    float sum = 0;
    for (int k = 0; k < size; k++)
        sum += fabsf(b[k] - a[k]);
    return sum;
}

// An expression's jump is found by bisection: its change stays, however short the interval is made.
// Returns a time just after it, or minus infinity.
static double find_jump(const style_value *value, const mote_sim *sim, double from, double to) {
    double shortest = MAX(JUMP_SECONDS, JUMP_SHARE_OF_TIME * fabs(to));
    float ends[2][4], middle[4] = {0};
    evaluate(value, sim, from, ends[0]);
    evaluate(value, sim, to, ends[1]);

    float least = change_between(ends[0], ends[1], value->size) / 8;
    while (change_between(ends[0], ends[1], value->size) > least) {
        if (to - from <= shortest)
            return to;

        double time = (from + to) / 2;
        evaluate(value, sim, time, middle);
        bool is_earlier = change_between(ends[0], middle, value->size) >
                          change_between(middle, ends[1], value->size);
        memcpy(ends[is_earlier], middle, sizeof middle);
        *(is_earlier ? &to : &from) = time;
    }
    return -INFINITY;
}

static void look_back(const style_value *value, const mote_sim *sim, double time, float before,
                      float *result) {
    time = scene_time(sim->effect, time);
    double cut = last_keyed_cut(value, time);
    if (cut <= time - before)
        cut = find_jump(value, sim, time - before, time);
    if (cut <= time - before || (float)cut > (float)time) {
        evaluate(value, sim, cut <= time - before ? time - before : time, result);
        return;
    }

    float later[4];
    evaluate(value, sim, cut, result);
    evaluate(value, sim, cut + SLOPE_SECONDS, later);
    for (int k = 0; k < value->size; k++)
        result[k] += (later[k] - result[k]) * (float)((time - before - cut) / SLOPE_SECONDS);
}

// Across a cut, the move so far goes on.
static void look_ahead(const style_value *value, const mote_sim *sim, double time, float after,
                       float *result) {
    time = scene_time(sim->effect, time);
    if (last_keyed_cut(value, time + after) == last_keyed_cut(value, time) &&
        isinf(find_jump(value, sim, time, time + after))) {
        evaluate(value, sim, time + after, result);
        return;
    }

    float earlier[4];
    look_back(value, sim, time, after, earlier);
    for (int k = 0; k < value->size; k++)
        result[k] = 2 * result[k] - earlier[k];
}

// What an expression makes infinite or NaN leaves its field as it was.
void mote_apply_style_values(const style_values *values, const mote_sim *sim, double time,
                             float before, void *style) {
    for (int i = 0; i < values->count; i++) {
        const style_value *value = &values->items[i];
        float *field = (float *)((char *)style + value->offset);
        float now[4], earlier[4];
        evaluate(value, sim, time, now);
        memcpy(earlier, now, (size_t)value->size * sizeof *now);
        if (before > 0)
            look_back(value, sim, time, before, earlier);
        else if (before < 0)
            look_ahead(value, sim, time, -before, earlier);

        // An extended move may leave the values that a field can have, and then counts as none.
        for (int k = 0; k < value->size; k++) {
            float chosen = earlier[k] > value->min && earlier[k] < value->max ? earlier[k] : now[k];
            field[k] = isfinite(chosen) ? mote_clamp(chosen, value->min, value->max) : field[k];
        }
    }
}
