// A sub-emitter's queue of spawn requests. Each waits from the parent's event until the children's
// system reaches that time.
//
// The queue is in the order of the events, and the children are born in the order of the queue.
// So a prefix sum gives the same rows and ids on a GPU.
#include "sim/storage.h"

#include <math.h>

// A time this near the end of a substep, in substeps, belongs to it.
#define SUBSTEP_EPSILON 1e-6

// Scales a count of children: in a thinned sim, a parent stands for several, and so may a child.
double mote_child_thinning_ratio(const mote_sim *sim, const system_state *children,
                                 const emitter *from) {
    return (double)sim->systems[from->source->system].thinning / children->thinning;
}

// The shortest rotation from the y axis to `axis`, as a quaternion of any length.
static mote_quat rotation_from_y(mote_vec3 axis) {
    axis = mote_vec3_normalize(axis);
    return axis.y < -0.999999f ? mote_quat_make(1, 0, 0, 0)
                               : mote_quat_make(axis.z, 0, -axis.x, 1 + axis.y);
}

static void fill_frame(const event_sample *at, bool aligns, float *frame) {
    memcpy(frame + FRAME_P, &at->position, sizeof at->position);
    memcpy(frame + FRAME_VEL, &at->velocity, sizeof at->velocity);

    mote_quat rotation = mote_quat_identity();
    if (aligns)
        rotation =
            rotation_from_y(mote_vec3_length_squared(at->normal) > 0 ? at->normal : at->velocity);
    memcpy(frame + FRAME_ROTATION, &rotation, sizeof rotation);
}

// A system that has already stepped past `time` spawns the children at the start of its next
// substep.
static void schedule_request(const mote_sim *sim, const system_state *state, double time,
                             spawn_request *request) {
    double rate = sim->effect->info.step_rate * substep_count(state);
    int64_t next = lap_substep(sim, state, state->next_substep);
    int64_t due = MAX((int64_t)ceil(time * rate - SUBSTEP_EPSILON) - 1, next);
    double left = (double)(due + 1) - time * rate;
    request->substep = state->next_substep + due - next;
    request->dt = (float)(MIN(MAX(left, 0), 1) / rate);
}

bool mote_queue_children(mote_sim *sim, listener to, const event_sample *at, int64_t count) {
    system_state *state = &sim->systems[to.system];
    const emitter *from = &state->system->emitters.items[to.emitter];
    const system_state *parents = &sim->systems[from->source->system];
    emitter_state *queue = &state->emitters[to.emitter];
    if (count == 0 || at->time < from->schedule.start - TIME_EPSILON ||
        at->time >= from->schedule.stop)
        return true;

    mote_reserve_requests(sim, state, to.emitter, queue->waiting + 1);
    if (queue->waiting == queue->max_waiting) {
        mote_drop_births(sim, state, count);
        return false;
    }

    spawn_request *request = &queue->requests[queue->waiting];
    *request = (spawn_request){.count = (int)MIN(count, MAX_POINTS),
                               .parent = ((const uint32_t *)parents->columns[COLUMN_ID])[at->row]};
    if (from->source->event == EVENT_TRAIL)
        request->jumps = jump_halves(parents, at->row) / 2;
    schedule_request(sim, state, at->time, request);
    fill_frame(at, from->source->aligns, request->frame);

    int words = from->source->inherited.count;
    for (int i = 0; i < words; i++)
        memcpy(&queue->inherited[(size_t)queue->waiting * words + i],
               (const uint32_t *)parents->columns[from->source->inherited.items[i].parent] +
                   at->row,
               sizeof(uint32_t));
    queue->waiting++;
    return true;
}

static void fill_rows(const system_state *state, int column, int first, int count,
                      const void *word) {
    uint32_t *rows = (uint32_t *)state->columns[column] + first;
    for (int i = 0; i < count; i++)
        memcpy(&rows[i], word, sizeof *rows);
}

// Writes what the birth stage reads of the parent into the children's own rows.
static void write_request_rows(const mote_sim *sim, const system_state *state,
                               const birth_source *origin, const spawn_request *from,
                               const uint32_t *inherited, int first, int count) {
    const particle_system *system = state->system;
    fill_rows(state, system->dt_column, first, count, &from->dt);
    fill_rows(state, origin->parent_column, first, count, &from->parent);
    if (system->strand_column != NO_COLUMN)
        fill_rows(state, system->strand_column, first, count,
                  &(uint32_t){sim->inputs[INPUT_STRAND] + from->jumps});
    for (int k = 0; k < (origin->aligns ? FRAME_SIZE : FRAME_ROTATION); k++)
        fill_rows(state, system->frame_column + k, first, count, &from->frame[k]);
    for (int i = 0; i < origin->inherited.count; i++)
        fill_rows(state, origin->inherited.items[i].child, first, count, &inherited[i]);
}

// One that seems more than a step ahead was queued while the system had more substeps.
static bool is_due(const system_state *state, const spawn_request *request) {
    return request->substep < state->next_substep ||
           (state->system->varying.inputs &&
            request->substep - state->next_substep >= substep_count(state));
}

static int64_t count_due(const system_state *state, const emitter_state *queue) {
    int64_t count = 0;
    for (int i = 0; i < queue->waiting; i++)
        if (is_due(state, &queue->requests[i]))
            count += queue->requests[i].count;
    return count;
}

void mote_spawn_children(mote_sim *sim, system_state *state, int index) {
    const birth_source *origin = state->system->emitters.items[index].source;
    emitter_state *queue = &state->emitters[index];
    size_t words = (size_t)origin->inherited.count;
    int room = mote_clamp_births(sim, state, count_due(state, queue));
    int count = 0;
    int kept = 0;

    for (int i = 0; i < queue->waiting; i++) {
        const spawn_request *next = &queue->requests[i];
        const uint32_t *inherited = queue->inherited + i * words;
        if (!is_due(state, next)) {
            memmove(queue->inherited + kept * words, inherited, words * sizeof *inherited);
            queue->requests[kept++] = *next;
            continue;
        }

        int fitting = MIN(next->count, room - count);
        if (fitting > 0)
            write_request_rows(sim, state, origin, next, inherited, state->points.count + count,
                               fitting);
        count += fitting;
    }

    queue->waiting = kept;
    if (count > 0)
        mote_append_births(sim, state, index, count);
}
