// Shifts the world's origin under a sim. effect/parse/origin.c says what follows it, and how.
#include "base/simd/float_mode.h"
#include "sim/colliders.h"

#include <math.h>

static void shift_floats(float *values, int count, float by) {
    for (int i = 0; i < count; i++)
        values[i] -= by;
}

static void shift_points(const mote_sim *sim, system_state *state, const float by[3]) {
    for (int k = 0; k < 3; k++) {
        shift_floats(state->columns[COLUMN_P + k], state->points.count, by[k]);
        if (sim->interpolates)
            shift_floats(previous_columns(state)[k], state->points.count, by[k]);
        for (int i = 0; i < state->system->emitters.count; i++)
            for (int n = 0; n < state->emitters[i].waiting; n++)
                state->emitters[i].requests[n].frame[FRAME_P + k] -= by[k];
    }
}

static void shift_system(const mote_sim *sim, system_state *state, mote_vec3 origin) {
    const float by[3] = {origin.x, origin.y, origin.z};
    if (is_shifted(state->system))
        shift_points(sim, state, by);

    for (int i = 0; i < state->points.event_count; i++)
        for (int k = 0; k < 3; k++)
            state->events[i].position[k] -= by[k];
    for (int i = 0; i < state->system->emitters.count; i++) {
        sim_pose *pose = &state->emitters[i].strand.pose;
        pose->position = mote_vec3_sub(pose->position, origin);
    }
}

static void shift_word(mote_sim *sim, int input, float by) {
    sim->inputs[input] = bits_of_float(float_of_bits(sim->inputs[input]) - by);
}

// A collider's position has an earlier value, which it sweeps from.
static void shift_earlier_value(mote_sim *sim, int input, const float *by, int count) {
    for (int k = 0; k < count; k++)
        if (earlier_input(sim->effect, input + k) != input + k)
            shift_word(sim, earlier_input(sim->effect, input + k), by[k]);
}

void mote_shift_inputs(mote_sim *sim, mote_vec3 origin) {
    const float by[3] = {origin.x, origin.y, origin.z};
    const shifted_input *shifted = sim->effect->shifted_inputs.items;
    for (int k = 0; k < 3; k++)
        shift_word(sim, INPUT_ORIGIN + k, by[k]);

    for (int i = 0; i < sim->effect->shifted_inputs.count; i++) {
        if (i > 0 && shifted[i].input == shifted[i - 1].input)
            continue;

        for (int k = 0; k < 3; k++)
            shift_word(sim, shifted[i].input + k, by[k]);
        shift_earlier_value(sim, shifted[i].input, by, 3);
    }
}

void mote_reset_origins(mote_sim *sim, const live_parameter *set) {
    bool is_first = true;
    for (int i = 0; i < sim->effect->shifted_inputs.count; i++) {
        shifted_input origin = sim->effect->shifted_inputs.items[i];
        if (origin.anchor != set->input)
            continue;

        float by[3];
        for (int k = 0; k < 3; k++) {
            by[k] = -float_of_bits(sim->inputs[origin.input + k]);
            sim->inputs[origin.input + k] = 0;
        }
        if (is_first && set->info.count == 3)
            shift_earlier_value(sim, set->input, by, 3);
        is_first = false;
    }
}

bool mote_sim_shift_origin(mote_sim *sim, mote_vec3 origin, mote_error *error) {
    if (!sim || !isfinite(origin.x) || !isfinite(origin.y) || !isfinite(origin.z))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL, or the origin is not finite");
    if (!mote_begin_edit(sim, error))
        return false;

    float_mode host_mode = float_mode_enter();
    mote_shift_path(&sim->motion, origin);
    mote_shift_inputs(sim, origin);
    mote_shift_colliders(sim, origin);
    for (int i = 0; i < sim->effect->info.system_count; i++)
        shift_system(sim, &sim->systems[i], origin);
    sim->executor->show(sim, sim->blend);
    float_mode_leave(host_mode);
    return true;
}
