// Moves a sim that has grown into a new heap. Its state goes from buffer to buffer on the device.
#include "backend/gpu/executor.h"

gpu_array mote_gpu_keep(gpu_sim *device, gpu_array array, size_t words) {
    device->heap.failed |= !PUSH(device->heap.memory, device->kept, (gpu_span){array, words});
    return array;
}

gpu_array mote_gpu_kept_array(gpu_sim *device, size_t words) {
    return mote_gpu_keep(device, mote_gpu_array(&device->heap, words, NULL), words);
}

// The counts above the marks depend on the capacity, so they are made again.
static void carry_dead(const gpu_sim *device, const gpu_system *system, const gpu_sim *old,
                       gpu_marks earlier) {
    mote_gpu_copy_between(&device->heap, system->dead.now, &old->heap, earlier.now, earlier.words);
    mote_gpu_copy_between(&device->heap, marked_row_count(system->dead), &old->heap,
                          marked_row_count(earlier), 1);
    mote_gpu_recount_dead(device, system);
}

// Both layouts list the same arrays in the same order.
static void carry_state(gpu_sim *device, const gpu_sim *old, const gpu_system *earlier) {
    for (int i = 0; i < old->kept.count; i++)
        mote_gpu_copy_between(&device->heap, device->kept.items[i].array, &old->heap,
                              old->kept.items[i].array, old->kept.items[i].words);

    for (int i = 0; i < device->sim->effect->info.system_count; i++) {
        gpu_system *system = &device->systems[i];
        carry_dead(device, system, old, earlier[i].dead);
        for (int k = 0; k < system->state->system->emitters.count; k++)
            system->emitters[k].most_waiting = earlier[i].emitters[k].most_waiting;
    }

    for (int i = 0; i < old->samples.count; i++)
        mote_gpu_carry_sample(device->samples.items[i], old->samples.items[i]);
}

static void release_layout(gpu_sim *device) {
    mote_gpu_release(&device->heap);
    mote_arena_release(&device->memory);
}

// The old heap is kept until the new one stands, so that a failure loses nothing.
static bool replace_layout(gpu_sim *device, mote_error *error) {
    size_t size = device->sim->effect->info.system_count * sizeof *device->systems;
    gpu_sim old = *device;
    device->memory = (arena){.context = old.memory.context, .error = error};
    device->heap = (gpu_heap){.gl = old.heap.gl, .memory = &device->memory};
    device->heap.gl->bound_heap = NULL;

    gpu_system *earlier = mote_arena_allocate(&device->memory, 1, size);
    if (earlier)
        memcpy(earlier, device->systems, size);
    if (earlier && mote_gpu_lay_out(device, earlier)) {
        carry_state(device, &old, earlier);
        release_layout(&old);
        return true;
    }

    if (earlier)
        memcpy(device->systems, earlier, size);
    release_layout(device);
    *device = old;
    return false;
}

bool mote_gpu_follow_growth(mote_sim *sim) {
    gpu_sim *device = sim->device;
    gpu_scope scope;
    if (!device->systems)
        return true;

    mote_error failure = {0};
    bool is_replaced = mote_gpu_enter(device->heap.gl, &scope, &failure);
    if (is_replaced) {
        is_replaced = replace_layout(device, &failure);
        device->memory.error = NULL;
        mote_gpu_leave(&scope);
    }

    if (!is_replaced && !sim->shortage.system) {
        device->growth_failure = failure;
        sim->shortage.cause = &device->growth_failure;
    }
    return is_replaced;
}
