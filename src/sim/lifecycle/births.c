// Appends new points to a system, and runs their emitter's birth stage on them.
#include "sim/sim.h"

int mote_make_room(const mote_sim *sim, system_state *group, int64_t wanted) {
    int count = (int)MIN(wanted, group->capacity - group->points.count);
    mote_drop_births(sim, group, wanted - count);
    return count;
}

static void copy_from_file(system_state *group, const emitter *from, uint64_t born, int first,
                           int count) {
    for (int i = 0; i < from->file.column_count; i++) {
        const uint32_t *values = from->file.columns[i].values;
        uint32_t *column = (uint32_t *)group->columns[from->file_columns[i]] + first;
        for (int k = 0; k < count; k++)
            column[k] = values[(born + (uint64_t)k * group->thinning) % from->file.row_count];
    }
}

void mote_append_births(mote_sim *sim, system_state *group, int index, int count) {
    const emitter *from = &group->system->emitters.items[index];
    emitter_state *state = &group->emitters[index];
    int first = group->points.count;

    sim->inputs[INPUT_FIRST_ROW] = (uint32_t)first;
    sim->inputs[INPUT_FIRST_ID] = group->next_id;
    sim->inputs[INPUT_FIRST_BIRTH] = (uint32_t)state->born;
    sim->inputs[INPUT_ID_STRIDE] = (uint32_t)group->thinning;
    copy_from_file(group, from, state->born, first, count);

    state->born += (uint64_t)count * group->thinning;
    group->next_id += (uint32_t)count * (uint32_t)group->thinning;
    group->points.count += count;
    group->points.births += count;

    mote_place_births(sim, group, from, first);
    if (group->system->events.heard && !sim->endless_loop)
        mote_announce_births(sim, group, &from->birth, first);
}

void mote_give_birth(mote_sim *sim, system_state *group, int index, spawn_batch births) {
    int64_t wanted = MAX(births.count - (births.tops_up ? group->points.count : 0), 0);
    int count = mote_make_room(sim, group, wanted);
    if (count == 0)
        return;

    mote_set_pose_inputs(sim);
    sim->inputs[INPUT_FIRST_DT] = bits_of_float((float)births.first_dt);
    sim->inputs[INPUT_DT_SPACING] = bits_of_float((float)births.spacing);
    mote_append_births(sim, group, index, count);
}
