// Grows the systems of a GPU sim, whose counts the host does not know.
//
// The host keeps an upper bound of each count, which it tightens by polling the device. When a
// bound passes the room, the system grows at once, in case it is full. Only if the bound is too
// loose for that does the host wait for the true count. Results do not depend on the room, and so
// not on when a poll arrives.
#include "backend/gpu/executor.h"
#include "sim/storage.h"

// A new layout compiles the passes again, so it makes room for much more.
#define GROWTH 3

// A bound is trusted up to the larger of these: a number, and a multiple of the last known count.
#define ALWAYS_TRUSTED (1 << 19)
#define TRUSTED_MULTIPLE 4

// A host that is further ahead of the device than both of these is not drawing frames.
#define PATIENCE_SECONDS 0.5
#define PATIENCE_STEPS 16

// A sub-emitter starts with room for the worst case of this many steps, up to a multiple of the
// usual room.
#define FIRST_STEPS 4
#define FIRST_MULTIPLE 16

#define MAX_VISITS 256 // in a search of the systems' sources

// Growing for the worst case is foreseeable where the parents are bounded, and costs least now.
static int first_rows(const mote_sim *sim, const particle_system *plan, int usual) {
    double worst = 0;
    for (int i = 0; i < plan->emitters.count; i++) {
        const emitter *from = &plan->emitters.items[i];
        const system_state *parents = from->source ? &sim->systems[from->source->system] : NULL;
        if (parents && !parents->system->info.grows)
            worst += (double)parents->capacity * request_size(from) * FIRST_STEPS;
    }
    return (int)fmin(fmax(worst, usual), (double)FIRST_MULTIPLE * usual);
}

bool mote_gpu_reserve_first_room(gpu_sim *device, mote_error *error) {
    mote_sim *sim = device->sim;
    int usual = device->heap.gl->first_capacity;
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        system_state *state = &sim->systems[i];
        mote_reserve_rows(sim, state, first_rows(sim, state->system, usual));
        if (state->max_events > 0)
            mote_reserve_events(sim, state, usual);
        for (int k = 0; k < state->system->emitters.count; k++)
            if (state->system->emitters.items[k].source)
                mote_reserve_requests(sim, state, k, usual);
    }
    return mote_check_growth(sim, error);
}

// Bounds

// The host may have added any of the rows since a poll that is still under way.
void mote_gpu_reset_bounds(const gpu_sim *device, gpu_system *system) {
    const system_state *state = system->state;
    gpu_bounds *bounds = &system->bounds;
    bounds->rows = bounds->known_rows = state->points.count;
    bounds->known_at = device->sim->steps;
    bounds->added_since_poll = MAX_POINTS;
    bounds->events = state->points.event_count;
    for (int i = 0; i < state->system->emitters.count; i++)
        system->emitters[i].most_waiting = state->emitters[i].waiting;
}

static void collect_poll(gpu_sim *device) {
    if (!device->poll.buffer ||
        !mote_gpu_collect(device->heap.gl, device->poll, device->counts, false))
        return;

    device->poll = (gpu_readback){0};
    for (int i = 0; i < device->sim->effect->info.system_count; i++) {
        gpu_system *system = &device->systems[i];
        gpu_bounds *bounds = &system->bounds;
        if (bounds->added_since_poll >= MAX_POINTS)
            continue;

        const gpu_counts *counts = counts_in(device, system, device->counts);
        bounds->known_rows = (int)counts->system.rows[GPU_EXTENT_COUNT];
        bounds->known_at = device->polled_at;
        bounds->rows = (int)MIN(bounds->rows, bounds->known_rows + bounds->added_since_poll);
    }
}

void mote_gpu_poll_counts(gpu_sim *device) {
    collect_poll(device);
    for (int i = 0; i < device->sim->effect->info.system_count; i++)
        device->polls |= device->sim->systems[i].grows;
    if (!device->polls || device->poll.buffer)
        return;

    device->poll = mote_gpu_request(&device->heap, device->counters, device->counter_words);
    device->polled_at = device->sim->steps;
    for (int i = 0; i < device->sim->effect->info.system_count; i++)
        device->systems[i].bounds.added_since_poll = 0;
}

// Room

// A system's rows, its list of events for the host, or one of its sub-emitters' queues.
#define ALL_ROWS (-2)

static int *bound_of(gpu_system *owner, int part) {
    return part == ALL_ROWS    ? &owner->bounds.rows
           : part == HOST_SINK ? &owner->bounds.events
                               : &owner->emitters[part].most_waiting;
}

static int room_of(const gpu_system *owner, int part) {
    const system_state *state = owner->state;
    return part == ALL_ROWS    ? state->capacity
           : part == HOST_SINK ? state->max_events
                               : state->emitters[part].max_waiting;
}

// What is nearly full grows too, or it would be counted in every step.
static bool reserve(const gpu_sim *device, gpu_system *owner, int part, int64_t needed) {
    int room = room_of(owner, part);
    if (needed > room - room / 4 && needed <= MAX_POINTS)
        needed = MAX(needed, MIN(GROWTH * (int64_t)room, MAX_POINTS));

    return part == ALL_ROWS    ? mote_reserve_rows(device->sim, owner->state, needed)
           : part == HOST_SINK ? mote_reserve_events(device->sim, owner->state, needed)
                               : mote_reserve_requests(device->sim, owner->state, part, needed);
}

static bool is_recent(const gpu_sim *device, const gpu_system *system) {
    const mote_sim *sim = device->sim;
    return (double)(sim->steps - system->bounds.known_at) <=
           fmax(PATIENCE_STEPS, PATIENCE_SECONDS * sim->effect->info.step_rate);
}

// Whether a cycle of sub-emitters feeds the system, so that its worst case multiplies in each
// substep. A search that does not end has found one.
static bool is_fed_by_cycle(const mote_effect *effect, const particle_system *plan, int *visits) {
    for (int i = 0; i < plan->emitters.count; i++) {
        const birth_source *origin = plan->emitters.items[i].source;
        if (origin && (++*visits > MAX_VISITS ||
                       is_fed_by_cycle(effect, &effect->systems[origin->system], visits)))
            return true;
    }
    return false;
}

// Makes sure of room for `most` more without waiting, if it can. `likely` is a count that the part
// is expected to be near. Running out of memory here is no error, since the room may not be needed.
static bool make_room_for_bound(gpu_sim *device, gpu_system *owner, int part, double most,
                                double likely) {
    const particle_system *plan = owner->state->system;
    double bound = *bound_of(owner, part) + most;
    if (bound <= room_of(owner, part) ||
        !(part == HOST_SINK ? events_grow(owner->state) : owner->state->grows))
        return true;
    if (device->is_short_of_memory || !is_recent(device, owner) ||
        bound > fmin(fmax(ALWAYS_TRUSTED, TRUSTED_MULTIPLE * likely), MAX_POINTS) ||
        is_fed_by_cycle(device->sim->effect, plan, &(int){0}))
        return false;

    shortage before = device->sim->shortage;
    device->is_short_of_memory = !reserve(device, owner, part, (int64_t)bound);
    device->sim->shortage = before;
    return !device->is_short_of_memory;
}

static int64_t most_births(const gpu_system *system, int index, int64_t count) {
    const emitter *from = &system->state->system->emitters.items[index];
    return from->source ? (int64_t)system->emitters[index].most_waiting * request_size(from)
                        : count;
}

void mote_gpu_expect_births(gpu_sim *device, gpu_system *system, int index, int64_t count) {
    gpu_bounds *bounds = &system->bounds;
    mote_gpu_work_on_device(device);
    if (!make_room_for_bound(device, system, ALL_ROWS, (double)most_births(system, index, count),
                             (double)(bounds->known_rows + count))) {
        mote_gpu_fetch(device, system, false);
        reserve(device, system, ALL_ROWS, bounds->rows + most_births(system, index, count));
    }

    mote_gpu_work_on_device(device);
    bounds->spawn_batch = (int)MIN(most_births(system, index, count), system->state->capacity);
    bounds->rows = (int)MIN((int64_t)bounds->rows + bounds->spawn_batch, system->state->capacity);
    bounds->added_since_poll += bounds->spawn_batch;
}

bool mote_gpu_make_sink_room_for_bound(gpu_sim *device, gpu_system *owner, int emitter_index,
                                       const gpu_system *from, double most) {
    return make_room_for_bound(device, owner, emitter_index, most, from->bounds.known_rows);
}

void mote_gpu_make_sink_room(gpu_sim *device, gpu_system *owner, int emitter_index,
                             uint32_t count) {
    mote_gpu_fetch(device, owner, false);
    reserve(device, owner, emitter_index, (int64_t)*bound_of(owner, emitter_index) + count);
}

void mote_gpu_expect_events(gpu_system *owner, int emitter_index, double most) {
    int *bound = bound_of(owner, emitter_index);
    *bound = (int)fmin(*bound + most, room_of(owner, emitter_index));
}
