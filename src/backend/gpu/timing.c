// Measures a sim by the device's clock: the laps of its profile, and a step against a plain copy.
#include "backend/gpu/executor.h"

#define LONGEST_COPY ((size_t)1 << 26) // words; a longer one is scaled from this

static void settle_lap(gpu_laps *laps) {
    gpu_lap oldest = laps->ring[laps->settled++ % MOST_LAPS];
    uint64_t end = mote_gpu_read_stamp(oldest.end);
    if (oldest.cost)
        oldest.cost->seconds += 1e-9 * (double)(end - laps->last_end);
    laps->last_end = end;
}

void mote_gpu_settle_laps(gpu_laps *laps, bool waits) {
    while (laps->settled != laps->ended &&
           (waits || mote_gpu_has_passed(laps->ring[laps->settled % MOST_LAPS].end)))
        settle_lap(laps);
}

void mote_gpu_end_lap(mote_sim *sim, mote_cost *cost) {
    gpu_laps *laps = &((gpu_sim *)sim->device)->laps;
    if (laps->ended - laps->settled == MOST_LAPS)
        settle_lap(laps);
    laps->ring[laps->ended++ % MOST_LAPS] = (gpu_lap){mote_gpu_stamp(), cost};
}

static double bytes_of_step(const gpu_sim *device) {
    double words = 0;
    for (int i = 0; i < device->sim->effect->info.system_count; i++) {
        const gpu_system *system = &device->systems[i];
        const particle_system *plan = system->group->system;
        for (int k = 0; k < plan->step.passes.count; k++)
            words += (double)mote_gpu_find_pass(system, &plan->step.passes.items[k])->words_moved *
                     system->group->points.count * plan->info.substeps;
    }
    return words * sizeof(uint32_t);
}

// The first copy only wakes the memory.
static bool time_copy(mote_gl *gl, mote_gl_timing *timing, mote_error *error) {
    double wanted = timing->bytes / (2 * sizeof(uint32_t));
    size_t words = (size_t)fmin(wanted, (double)MIN(LONGEST_COPY, gl->info.max_buffer_bytes / 8));
    arena memory = {.context = gl->context, .error = error};
    gpu_heap heap = {.gl = gl, .memory = &memory};
    gpu_array from = mote_gpu_array(&heap, words, NULL);
    gpu_array to = mote_gpu_array(&heap, words, NULL);

    bool has_room = mote_gpu_commit(&heap);
    for (int round = 0; has_room && words > 0 && round < 2; round++) {
        gpu_stamp start = mote_gpu_stamp();
        mote_gpu_copy(&heap, to, from, words);
        timing->copy_seconds = mote_gpu_seconds_since(start) * wanted / (double)words;
    }

    mote_gpu_release(&heap);
    mote_arena_release(&memory);
    return has_room;
}

static bool measure(const gpu_sim *device, mote_gl_timing *timing, mote_error *error) {
    mote_gl *gl = device->heap.gl;
    mote_gl before = *gl;
    gpu_stamp start = mote_gpu_stamp();
    bool has_stepped = mote_sim_step(device->sim, error);
    timing->seconds = mote_gpu_seconds_since(start);
    timing->dispatches = (int64_t)(gl->dispatches - before.dispatches);
    timing->read_backs = (int64_t)(gl->downloads - before.downloads);
    if (!has_stepped || !mote_gl_sim_finish(device->sim, error))
        return false;

    timing->bytes = bytes_of_step(device);
    return time_copy(gl, timing, error);
}

static const mote_gl_timing default_timing = {.size = sizeof(mote_gl_timing)};

void mote_gl_timing_init(mote_gl_timing *timing, size_t size) {
    write_desc(timing, size, &default_timing);
}

bool mote_gl_sim_measure_step(mote_sim *sim, mote_gl_timing *timing, mote_error *error) {
    const gpu_sim *device = mote_gpu_sim_of(sim, error);
    mote_gl_timing found = default_timing;
    gpu_scope scope;
    if (!timing)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the timing is NULL");
    if (!device || !mote_read_desc(&found, timing, error) ||
        !mote_gpu_enter(device->heap.gl, &scope, error))
        return false;

    found = default_timing;
    bool is_measured = measure(device, &found, error);
    mote_gpu_leave(&scope);
    write_desc(timing, timing->size, &found);
    return is_measured;
}
