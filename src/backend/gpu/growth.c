// Grows the systems of a GPU sim, whose counts the host does not know.
//
// The host keeps an upper bound of each count, and waits for the true one only when that bound has
// passed the room. To grow, the whole sim comes to the host, and returns in a new heap.
#include "backend/gpu/executor.h"
#include "sim/storage.h"

// A new layout costs a round trip and compiles the passes again, so it makes room for much more.
#define GROWTH 3

bool mote_gpu_reserve_first_room(gpu_sim *device, mote_error *error) {
    mote_sim *sim = device->sim;
    int rows = device->heap.gl->first_capacity;
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        system_state *state = &sim->systems[i];
        mote_reserve_rows(sim, state, rows);
        for (int k = 0; k < state->system->emitters.count; k++)
            if (state->system->emitters.items[k].source)
                mote_reserve_requests(sim, state, k, mote_requests_to_fill(sim, state, k, rows));
    }
    return mote_check_growth(sim, error);
}

void mote_gpu_reset_bounds(gpu_system *system) {
    const system_state *state = system->state;
    system->bounds.rows = state->points.count;
    system->bounds.events = state->points.event_count;
    for (int i = 0; i < state->system->emitters.count; i++)
        system->emitters[i].most_waiting = state->emitters[i].waiting;
}

// How much room to ask for. What is nearly full grows too, or it would be read back in every step.
static int64_t room_for(int64_t needed, int room) {
    if (needed <= room - room / 4 || needed > MAX_POINTS)
        return needed;
    return MAX(needed, MIN(GROWTH * (int64_t)room, MAX_POINTS));
}

static int64_t most_births(const gpu_system *system, int index, int64_t count) {
    const emitter *from = &system->state->system->emitters.items[index];
    return from->source ? (int64_t)system->emitters[index].most_waiting * request_size(from)
                        : count;
}

void mote_gpu_expect_births(gpu_sim *device, gpu_system *system, int index, int64_t count) {
    system_state *state = system->state;
    if (state->system->info.grows &&
        system->bounds.rows + most_births(system, index, count) > state->capacity) {
        mote_gpu_fetch(device, system, false);
        int64_t needed = state->points.count + most_births(system, index, count);
        mote_reserve_rows(device->sim, state, room_for(needed, state->capacity));
    }

    // An upload resets the bounds.
    mote_gpu_work_on_device(device);
    system->bounds.spawn_batch = (int)MIN(most_births(system, index, count), state->capacity);
    system->bounds.rows = MIN(system->bounds.rows + system->bounds.spawn_batch, state->capacity);
}

static int *sink_bound(gpu_system *owner, int emitter_index) {
    return emitter_index == HOST_SINK ? &owner->bounds.events
                                      : &owner->emitters[emitter_index].most_waiting;
}

static int sink_room(const gpu_system *owner, int emitter_index) {
    const system_state *state = owner->state;
    return emitter_index == HOST_SINK ? state->max_events
                                      : state->emitters[emitter_index].max_waiting;
}

bool mote_gpu_may_overflow(gpu_system *owner, int emitter_index, double most) {
    const particle_system *plan = owner->state->system;
    bool grows = emitter_index == HOST_SINK ? events_grow(plan) : plan->info.grows;
    return grows && *sink_bound(owner, emitter_index) + most > sink_room(owner, emitter_index);
}

void mote_gpu_make_sink_room(gpu_sim *device, gpu_system *owner, int emitter_index,
                             uint32_t count) {
    mote_gpu_fetch(device, owner, false);
    int64_t wanted = room_for((int64_t)*sink_bound(owner, emitter_index) + count,
                              sink_room(owner, emitter_index));
    if (emitter_index == HOST_SINK)
        mote_reserve_events(device->sim, owner->state, wanted);
    else
        mote_reserve_requests(device->sim, owner->state, emitter_index, wanted);
    mote_gpu_work_on_device(device);
}

void mote_gpu_expect_events(gpu_system *owner, int emitter_index, double most) {
    int *bound = sink_bound(owner, emitter_index);
    *bound = (int)fmin(*bound + most, sink_room(owner, emitter_index));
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
    if (!mote_gpu_enter(device->heap.gl, &scope, NULL))
        return false;

    mote_error failure = {0};
    bool is_replaced = replace_layout(device, &failure);
    device->memory.error = NULL;
    if (!is_replaced && !sim->shortage.system && failure.status == MOTE_ERROR_LIMIT) {
        device->growth_failure = failure;
        sim->shortage.cause = device->growth_failure.message;
    }
    mote_gpu_leave(&scope);
    return is_replaced;
}
