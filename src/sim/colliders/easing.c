// Spreads a change that the host makes to a collider's constants over the host's frame.
//
// A step sweeps a collider from its earlier values to its present ones. If it took all that the
// host has set since the last step, a collider would strike twice as hard at 30 frames a second,
// and unevenly at 144. So while a step runs, each input stands where it is at the step's end.
//
// A jump must stay whole, or its last part would be a sweep. So only a change that is small, or
// that continues a motion, is spread.
#include "sim/colliders/state.h"

#include <float.h>
#include <math.h>

#define SMALL_CHANGE 0.25f // metres, mostly
#define MOST_GROWTH 4.0f   // of a motion, from one frame's change to the next

static int count_inputs(const mote_sim *sim) {
    return sim->colliders ? sim->effect->interpolated_inputs.count : 0;
}

static float way_left(const mote_sim *sim, int index) {
    interpolated_input kept = sim->effect->interpolated_inputs.items[index];
    float way = float_of_bits(sim->inputs[kept.input]) - float_of_bits(sim->inputs[kept.earlier]);
    return mote_clamp(way, -FLT_MAX / 2, FLT_MAX / 2);
}

static bool is_motion(float change, float before) {
    return fabsf(change) <= SMALL_CHANGE ||
           (change * before > 0 && fabsf(change) <= MOST_GROWTH * fabsf(before));
}

// Before the first step, what the host sets just places a collider.
void mote_plan_easing(mote_sim *sim, double steps) {
    for (int i = 0; i < count_inputs(sim) && sim->steps > 0; i++) {
        eased_input *own = &sim->colliders->eased[i];
        float change = way_left(sim, i) - own->way;
        bool has_jumped = own->way != 0 && own->steps_left == 0;
        if (change != 0)
            own->steps_left = is_motion(change, own->change) && !has_jumped ? (float)steps : 0;
        own->way = way_left(sim, i);
        own->change = change;
    }
}

void mote_begin_eased_step(mote_sim *sim) {
    for (int i = 0; i < count_inputs(sim); i++) {
        interpolated_input kept = sim->effect->interpolated_inputs.items[i];
        eased_input *own = &sim->colliders->eased[i];
        own->goal = float_of_bits(sim->inputs[kept.input]);
        if (own->steps_left > 1)
            sim->inputs[kept.input] = bits_of_float(float_of_bits(sim->inputs[kept.earlier]) +
                                                    own->way / own->steps_left);
    }
}

void mote_end_eased_step(mote_sim *sim) {
    for (int i = 0; i < count_inputs(sim); i++) {
        eased_input *own = &sim->colliders->eased[i];
        sim->inputs[sim->effect->interpolated_inputs.items[i].input] = bits_of_float(own->goal);
        *own = (eased_input){way_left(sim, i), own->change, MAX(own->steps_left - 1, 0.0f), 0};
    }
}

void mote_reset_easing(mote_sim *sim) {
    for (int i = 0; i < count_inputs(sim); i++)
        sim->colliders->eased[i] = (eased_input){0};
}

// If nothing moves, only a count of 0 is stored.
void mote_serialize_easing(serializer *stream, mote_sim *sim) {
    eased_input *all = sim->colliders->eased;
    int count = 0;
    for (int i = 0; i < count_inputs(sim); i++)
        if (all[i].way != 0 || all[i].change != 0)
            count = count_inputs(sim);

    stream->is_unhashed = true;
    count =
        mote_serialize_count(stream, &count, count_inputs(sim), "the number of colliders' values");
    mote_serialize_floats(stream, (float *)all, count * (sizeof *all / sizeof(float)), -FLT_MAX,
                          FLT_MAX, "a collider's motion");
    stream->is_unhashed = false;
}
