// Appends new points to a system, and runs their emitter's birth stage on them.
#include "sim/storage.h"

int mote_clamp_births(mote_sim *sim, system_state *state, int64_t wanted) {
    mote_reserve_rows(sim, state, state->points.count + wanted);
    int count = (int)MIN(wanted, state->capacity - state->points.count);
    mote_drop_births(sim, state, wanted - count);
    return count;
}

static void copy_from_file(system_state *state, const emitter *from, uint64_t born, int first,
                           int count) {
    for (int i = 0; i < from->file.column_count; i++) {
        const uint32_t *values = from->file.columns[i].values;
        uint32_t *column = (uint32_t *)state->columns[from->file_columns[i]] + first;
        for (int k = 0; k < count; k++)
            column[k] = values[(born + (uint64_t)k * state->thinning) % from->file.row_count];
    }
}

void mote_append_births(mote_sim *sim, system_state *state, int index, int count) {
    const emitter *from = &state->system->emitters.items[index];
    emitter_state *progress = &state->emitters[index];
    int first = state->points.count;

    sim->inputs[INPUT_FIRST_ROW] = (uint32_t)first;
    sim->inputs[INPUT_FIRST_ID] = state->next_id;
    sim->inputs[INPUT_FIRST_BIRTH] = (uint32_t)progress->born;
    sim->inputs[INPUT_ID_STRIDE] = (uint32_t)state->thinning;
    copy_from_file(state, from, progress->born, first, count);

    progress->born += (uint64_t)count * state->thinning;
    state->next_id += (uint32_t)count * (uint32_t)state->thinning;
    state->points.count += count;
    state->points.births += count;

    mote_place_births(sim, state, from, first);
    if (state->system->events.subscribed && !sim->endless_loop)
        mote_emit_birth_events(sim, state, &from->birth, first);
}

void mote_spawn_batch(mote_sim *sim, system_state *state, int index, spawn_batch births) {
    int64_t wanted = MAX(births.count - (births.tops_up ? state->points.count : 0), 0);
    int count = mote_clamp_births(sim, state, wanted);
    if (count == 0)
        return;

    mote_set_pose_inputs(sim, &sim->motion.birth);
    sim->inputs[INPUT_FIRST_DT] = bits_of_float((float)births.first_dt);
    sim->inputs[INPUT_DT_SPACING] = bits_of_float((float)births.spacing);
    mote_append_births(sim, state, index, count);
}
