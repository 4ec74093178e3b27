// Gives the CPU's part of a step a delayed view of arrays on the device.
//
// A sample is requested in one step and used from a fixed number of steps later, when it has almost
// surely arrived. So the step seldom waits, and its results never depend on timing.
#include "backend/gpu/executor.h"

#define LEAST_DELAY 2 // steps

gpu_sample *mote_gpu_add_sample(gpu_sim *device, gpu_sample_source from) {
    arena *memory = device->heap.memory;
    size_t room = from.words + (from.length != GPU_NO_ARRAY);
    double delay = ceil(GPU_SAMPLE_DELAY * device->sim->effect->info.step_rate - TIME_EPSILON);
    gpu_sample *result = NEW(memory, gpu_sample);
    uint32_t *words = NEW_ARRAY(memory, uint32_t, 2 * room);
    if (!result || !words || !PUSH(memory, device->samples, result)) {
        device->heap.failed = true;
        return NULL;
    }

    result->source = from;
    result->state = (sample_state){.seen = {words, 0},
                                   .next = {words + room, 0},
                                   .room = (int)room,
                                   .delay = (int)fmin(fmax(delay, LEAST_DELAY), INT32_MAX),
                                   .max = from.max};
    return result;
}

static void copy_words(sample_words *to, const void *from, int count) {
    to->count = count;
    memcpy(to->items, from, count * sizeof *to->items);
}

void mote_gpu_carry_sample(gpu_sample *to, const gpu_sample *from) {
    copy_words(&to->state.seen, from->state.seen.items, from->state.seen.count);
    copy_words(&to->state.next, from->state.next.items, from->state.next.count);
    to->state.due = from->state.due;
    to->pending = from->pending;
}

void mote_gpu_seed_sample(gpu_sample *of, const void *words) {
    if (of->state.seen.count == 0)
        copy_words(&of->state.seen, words, of->state.room);
}

static bool has_length(const gpu_sample *of) {
    return of->source.length != GPU_NO_ARRAY;
}

// A step cannot go on without its sample, so a lack of memory for one fails the device.
static gpu_sample_request request(gpu_sim *device, const gpu_sample *of, size_t words) {
    const gpu_heap *heap = &device->heap;
    gpu_sample_request result = {mote_gpu_request(heap, of->source.length, has_length(of)),
                                 mote_gpu_request(heap, of->source.array, words), true};
    mote_gpu_require_readback(heap->gl, result.length);
    mote_gpu_require_readback(heap->gl, result.values);
    return result;
}

static void collect(mote_gl *gl, const gpu_sample *of, gpu_sample_request from, sample_words *to) {
    size_t words = from.values.size / sizeof *to->items;
    mote_gpu_collect(gl, from.values, to->items + has_length(of), true);
    mote_gpu_collect(gl, from.length, to->items, true);
    to->count = (int)(has_length(of) ? 1 + MIN(to->items[0], words) : words);
}

static void finish(const gpu_sim *device, gpu_sample *of) {
    if (of->pending.is_open)
        collect(device->heap.gl, of, of->pending, &of->state.next);
    of->pending.is_open = false;
}

sample_words mote_gpu_follow_sample(gpu_sim *device, gpu_sample *of, size_t most, bool renews) {
    sample_state *state = &of->state;
    size_t words = MIN(most, of->source.words);
    if (device->sim->steps >= state->due) {
        finish(device, of);
        if (state->next.count > 0) {
            sample_words spare = {state->seen.items, 0};
            state->seen = state->next;
            state->next = spare;
        }
    }

    // Expressions divide by counts and follow particles, so none may miss that there are some.
    if (state->seen.count == 0 || (has_length(of) && state->seen.items[0] == 0)) {
        if (most == 0)
            copy_words(&state->seen, &(uint32_t){0}, 1);
        else
            collect(device->heap.gl, of, request(device, of, words), &state->seen);
    }

    if (renews && !of->pending.is_open && state->next.count == 0) {
        of->pending = request(device, of, words);
        state->due = device->sim->steps + state->delay;
    }
    return state->seen;
}

void mote_gpu_finish_samples(const gpu_sim *device) {
    for (int i = 0; i < device->samples.count; i++)
        finish(device, device->samples.items[i]);
}

void mote_gpu_forget_samples(const gpu_sim *device) {
    for (int i = 0; i < device->samples.count; i++) {
        gpu_sample *of = device->samples.items[i];
        if (of->pending.is_open) {
            mote_gpu_collect(device->heap.gl, of->pending.length, NULL, true);
            mote_gpu_collect(device->heap.gl, of->pending.values, NULL, true);
        }
        of->pending.is_open = false;
        of->state.seen.count = of->state.next.count = 0;
    }
}

sample_state *mote_gpu_find_sample(const mote_sim *sim, int index) {
    const gpu_sim *device = sim->device;
    return index < device->samples.count ? &device->samples.items[index]->state : NULL;
}
