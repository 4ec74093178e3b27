// Gives the CPU's part of a step a delayed view of arrays on the device.
//
// A sample is requested in one step and used from a fixed number of steps later, when it has almost
// surely arrived. So the step seldom waits, and its results never depend on timing.
#include "backend/gpu/executor.h"

#define LEAST_DELAY 2 // steps

gpu_sample *mote_gpu_add_sample(gpu_sim *device, gpu_array array, size_t words, float max) {
    arena *memory = device->heap.memory;
    double delay = ceil(GPU_SAMPLE_DELAY * device->sim->effect->info.step_rate - TIME_EPSILON);
    gpu_sample *result = NEW(memory, gpu_sample);
    uint32_t *room = NEW_ARRAY(memory, uint32_t, 2 * words);
    if (!result || !room || !PUSH(memory, device->samples, result)) {
        device->heap.failed = true;
        return NULL;
    }

    result->array = array;
    result->state = (sample_state){.seen.words = room,
                                   .next.words = room + words,
                                   .length = (int)words,
                                   .delay = (int)fmin(fmax(delay, LEAST_DELAY), INT32_MAX),
                                   .max = max};
    return result;
}

static size_t size_of(const gpu_sample *of) {
    return of->state.length * sizeof(uint32_t);
}

void mote_gpu_carry_sample(gpu_sample *to, const gpu_sample *from) {
    memcpy(to->state.seen.words, from->state.seen.words, size_of(to));
    memcpy(to->state.next.words, from->state.next.words, size_of(to));
    to->state.seen.is_filled = from->state.seen.is_filled;
    to->state.next.is_filled = from->state.next.is_filled;
    to->state.due = from->state.due;
    to->pending = from->pending;
}

void mote_gpu_seed_sample(gpu_sample *of, const void *words) {
    if (!of->state.seen.is_filled)
        memcpy(of->state.seen.words, words, size_of(of));
    of->state.seen.is_filled = true;
}

static void finish(const gpu_sim *device, gpu_sample *of) {
    of->state.next.is_filled |= of->pending.size > 0;
    mote_gpu_collect(device->heap.gl, of->pending, of->state.next.words, true);
    of->pending = (gpu_readback){0};
}

const void *mote_gpu_follow_sample(gpu_sim *device, gpu_sample *of, bool renews) {
    sample_state *state = &of->state;
    bool is_due = device->sim->steps >= state->due;
    if (is_due)
        finish(device, of);
    if (is_due && state->next.is_filled) {
        sample_copy spare = {.words = state->seen.words};
        state->seen = state->next;
        state->next = spare;
    }

    if (renews && of->pending.size == 0 && !state->next.is_filled) {
        of->pending = mote_gpu_request(&device->heap, of->array, state->length);
        mote_gpu_require_readback(device->heap.gl, of->pending);
        state->due = device->sim->steps + state->delay;
    }
    return state->seen.words;
}

const void *mote_gpu_refresh_sample(gpu_sim *device, gpu_sample *of) {
    mote_gpu_download(&device->heap, of->state.seen.words, of->array, of->state.length);
    of->state.seen.is_filled = true;
    return of->state.seen.words;
}

// Expressions divide by the count, so they must not see 0 once there are points.
int mote_gpu_count_points(mote_sim *sim, system_state *state) {
    gpu_sim *device = sim->device;
    gpu_system *system = &device->systems[state - sim->systems];
    if (!system->count)
        return 0;

    mote_gpu_work_on_device(device);
    uint32_t count = *(const uint32_t *)mote_gpu_follow_sample(device, system->count, true);
    if (count == 0 && system->bounds.rows > 0)
        count = *(const uint32_t *)mote_gpu_refresh_sample(device, system->count);
    return (int)MIN(count, MAX_POINTS);
}

void mote_gpu_finish_samples(const gpu_sim *device) {
    for (int i = 0; i < device->samples.count; i++)
        finish(device, device->samples.items[i]);
}

void mote_gpu_forget_samples(const gpu_sim *device) {
    for (int i = 0; i < device->samples.count; i++) {
        gpu_sample *of = device->samples.items[i];
        mote_gpu_collect(device->heap.gl, of->pending, NULL, true);
        of->pending = (gpu_readback){0};
        of->state.seen.is_filled = of->state.next.is_filled = false;
        memset(of->state.seen.words, 0, size_of(of));
    }
}

sample_state *mote_gpu_find_sample(const mote_sim *sim, int index) {
    const gpu_sim *device = sim->device;
    return index < device->samples.count ? &device->samples.items[index]->state : NULL;
}
