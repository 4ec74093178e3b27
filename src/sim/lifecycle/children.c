// A sub-emitter's queue of spawn requests. Each waits from the parent's event until the children's
// system reaches that time.
//
// The queue is in the order of the events, and the children are born in the order of the queue.
// So a prefix sum gives the same rows and ids on a GPU.
#include "sim/sim.h"

#include <math.h>

// A time this near the end of a substep, in substeps, belongs to it.
#define ON_THE_END 1e-6

// Scales a count of children: in a thinned sim, a parent stands for several, and so may a child.
double mote_child_share(const mote_sim *sim, const system_state *children, const emitter *from) {
    return (double)sim->systems[from->source->system].thinning / children->thinning;
}

// More requests than this would overfill the system. The queue's memory is not initialised.
static bool create_queue(mote_sim *sim, system_state *group, const emitter *from,
                         emitter_state *state) {
    const mote_context *context = sim->effect->context;
    double least = floor(from->schedule.burst * mote_child_share(sim, group, from));
    state->most_waiting = (int)(group->capacity / fmax(least, 1)) + 1;
    state->litters = mote_allocate(context, state->most_waiting, sizeof *state->litters);
    state->inherited = mote_allocate(context, state->most_waiting,
                                     from->source->inherited.count * sizeof *state->inherited);
    return (state->litters && state->inherited) || FAIL_MEMORY(sim->memory.error);
}

bool mote_create_emitters(mote_sim *sim, system_state *group) {
    for (int i = 0; i < group->system->emitters.count; i++) {
        // A point spawns each time that the rate's integral passes a half. So the count is the
        // integral rounded to nearest, and rounding errors cannot lose a birth at a whole number.
        group->emitters[i].owed = 0.5;

        const emitter *from = &group->system->emitters.items[i];
        if (from->source && !create_queue(sim, group, from, &group->emitters[i]))
            return false;
    }
    return true;
}

void mote_destroy_emitters(const mote_sim *sim, system_state *group) {
    for (int i = 0; group->emitters && i < group->system->emitters.count; i++) {
        mote_release(sim->effect->context, group->emitters[i].litters);
        mote_release(sim->effect->context, group->emitters[i].inherited);
    }
}

// The shortest rotation from the y axis to `axis`, as a quaternion of any length.
static mote_quat turn_from_y(mote_vec3 axis) {
    axis = mote_vec3_normalize(axis);
    return axis.y < -0.999999f ? mote_quat_make(1, 0, 0, 0)
                               : mote_quat_make(axis.z, 0, -axis.x, 1 + axis.y);
}

static void fill_frame(const event_sample *at, bool aligns, float *frame) {
    memcpy(frame + FRAME_P, &at->position, sizeof at->position);
    memcpy(frame + FRAME_VEL, &at->velocity, sizeof at->velocity);

    mote_quat turn = mote_quat_identity();
    if (aligns)
        turn = turn_from_y(mote_vec3_length_squared(at->normal) > 0 ? at->normal : at->velocity);
    memcpy(frame + FRAME_TURN, &turn, sizeof turn);
}

// A system that has already stepped past `time` spawns the children at the start of its next
// substep.
static void time_litter(const mote_sim *sim, const system_state *group, double time,
                        spawn_request *made) {
    double rate = sim->effect->info.step_rate * group->system->info.substeps;
    made->substep = MAX((int64_t)ceil(time * rate - ON_THE_END) - 1, group->next_substep);
    double left = (double)(made->substep + 1) - time * rate;
    made->dt = (float)(MIN(MAX(left, 0), 1) / rate);
}

bool mote_queue_children(mote_sim *sim, listener to, const event_sample *at, int64_t count) {
    system_state *group = &sim->systems[to.system];
    const emitter *from = &group->system->emitters.items[to.emitter];
    const system_state *parents = &sim->systems[from->source->system];
    emitter_state *state = &group->emitters[to.emitter];
    if (count == 0 || at->time < from->schedule.start - ON_TIME || at->time >= from->schedule.stop)
        return true;
    if (state->waiting == state->most_waiting) {
        mote_drop_births(sim, group, count);
        return false;
    }

    spawn_request *made = &state->litters[state->waiting];
    *made = (spawn_request){.count = (int)MIN(count, MAX_POINTS),
                            .parent = ((const uint32_t *)parents->columns[COLUMN_ID])[at->row]};
    time_litter(sim, group, at->time, made);
    fill_frame(at, from->source->aligns, made->frame);

    int words = from->source->inherited.count;
    for (int i = 0; i < words; i++)
        memcpy(&state->inherited[(size_t)state->waiting * words + i],
               (const uint32_t *)parents->columns[from->source->inherited.items[i].parents] +
                   at->row,
               sizeof(uint32_t));
    state->waiting++;
    return true;
}

static void fill_rows(const system_state *group, int column, int first, int count,
                      const void *word) {
    uint32_t *rows = (uint32_t *)group->columns[column] + first;
    for (int i = 0; i < count; i++)
        memcpy(&rows[i], word, sizeof *rows);
}

// Writes what the birth stage reads of the parent into the children's own rows.
static void lay_litter(const system_state *group, const birth_source *feed,
                       const spawn_request *from, const uint32_t *inherited, int first, int count) {
    const particle_system *system = group->system;
    fill_rows(group, system->dt_column, first, count, &from->dt);
    fill_rows(group, feed->parent_column, first, count, &from->parent);
    for (int k = 0; k < (feed->aligns ? FRAME_SIZE : FRAME_TURN); k++)
        fill_rows(group, system->frame_column + k, first, count, &from->frame[k]);
    for (int i = 0; i < feed->inherited.count; i++)
        fill_rows(group, feed->inherited.items[i].own, first, count, &inherited[i]);
}

void mote_bear_children(mote_sim *sim, system_state *group, int index) {
    const birth_source *feed = group->system->emitters.items[index].source;
    emitter_state *state = &group->emitters[index];
    size_t words = (size_t)feed->inherited.count;
    int room = group->capacity - group->points.count;
    int64_t wanted = 0;
    int kept = 0;

    for (int i = 0; i < state->waiting; i++) {
        const spawn_request *next = &state->litters[i];
        const uint32_t *inherited = state->inherited + i * words;
        if (next->substep >= group->next_substep) {
            memmove(state->inherited + kept * words, inherited, words * sizeof *inherited);
            state->litters[kept++] = *next;
            continue;
        }

        if (wanted < room)
            lay_litter(group, feed, next, inherited, group->points.count + (int)wanted,
                       (int)MIN(next->count, room - wanted));
        wanted += next->count;
    }

    state->waiting = kept;
    int count = mote_make_room(sim, group, wanted);
    if (count > 0)
        mote_append_births(sim, group, index, count);
}
