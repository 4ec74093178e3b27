// Measures a sim by the device's clock: the laps of its profile, and a step against a plain copy.
#include "backend/gpu/executor.h"
#include "device/shared_constants.h"

#define MAX_COPY_WORDS ((size_t)1 << 27) // a longer copy is scaled from this
#define COPY_ROUNDS 3
#define RUN 8 // words for each thread of the copy

static void resolve_lap(gpu_sim *device) {
    gpu_laps *laps = &device->laps;
    gpu_lap oldest = laps->ring[laps->resolved++ % MAX_LAPS];
    uint64_t end = mote_gpu_read_timestamp(device->heap.gl, oldest.end);
    if (oldest.cost)
        oldest.cost->seconds += 1e-9 * (double)(end - laps->last_end);
    laps->last_end = end;
}

void mote_gpu_resolve_laps(gpu_sim *device, bool waits) {
    const gpu_laps *laps = &device->laps;
    while (laps->resolved != laps->ended &&
           (waits || mote_gpu_timestamp_is_ready(device->heap.gl,
                                                 laps->ring[laps->resolved % MAX_LAPS].end)))
        resolve_lap(device);
}

void mote_gpu_end_lap(mote_sim *sim, mote_cost *cost) {
    gpu_sim *device = sim->device;
    gpu_laps *laps = &device->laps;
    if (laps->ended - laps->resolved == MAX_LAPS)
        resolve_lap(device);
    laps->ring[laps->ended++ % MAX_LAPS] = (gpu_lap){mote_gpu_timestamp(device->heap.gl), cost};
}

static double bytes_of_step(const gpu_sim *device) {
    double words = 0;
    for (int i = 0; i < device->sim->effect->info.system_count; i++) {
        const gpu_system *system = &device->systems[i];
        const particle_system *plan = system->state->system;
        for (int k = 0; k < plan->step.passes.count; k++)
            words += (double)mote_gpu_find_pass(system, &plan->step.passes.items[k])->words_moved *
                     system->state->points.count * substep_count(system->state);
    }
    return words * sizeof(uint32_t);
}

typedef struct copy_arguments {
    gpu_array from, to;
    uint32_t count;
} copy_arguments;

// By a shader, since a driver's own copy may go through an engine that is twenty times as slow.
double mote_gpu_copy_bandwidth(mote_gl *gl, double bytes, mote_error *error) {
    size_t most = MIN(MAX_COPY_WORDS, gl->info.max_buffer_bytes / 8);
    size_t words = (size_t)fmax(fmin(bytes / (2 * sizeof(uint32_t)), (double)most), 1);
    arena memory = {.context = gl->context, .error = error};
    gpu_heap heap = {.gl = gl, .memory = &memory};
    copy_arguments copy = {.from = mote_gpu_array(&heap, words, NULL), .count = (uint32_t)words};
    copy.to = mote_gpu_array(&heap, words, NULL);
    gpu_program *program = mote_gpu_program(&heap, "plain_copy.comp", SHARE(RUN), sizeof copy);

    double best = INFINITY;
    bool is_committed = mote_gpu_commit(&heap);
    for (int round = 0; is_committed && round < COPY_ROUNDS; round++) {
        gpu_timestamp start = mote_gpu_timestamp(gl);
        mote_gpu_dispatch(program, &copy, DIVIDE_UP(words, RUN * GPU_GROUP_SIZE) * GPU_GROUP_SIZE);
        best = fmin(best, mote_gpu_seconds_since(gl, start));
    }

    mote_gpu_release(&heap);
    mote_arena_release(&memory);
    return 2.0 * (double)(words * sizeof(uint32_t)) / best;
}

static bool measure(const gpu_sim *device, mote_gl_timing *timing, mote_error *error) {
    mote_gl *gl = device->heap.gl;
    mote_gl before = *gl;
    gpu_timestamp start = mote_gpu_timestamp(gl);
    bool has_stepped = mote_sim_step(device->sim, error);
    timing->seconds = mote_gpu_seconds_since(gl, start);
    timing->dispatches = (int64_t)(gl->dispatches - before.dispatches);
    timing->read_backs = (int64_t)(gl->downloads - before.downloads);
    if (!has_stepped || !mote_gl_sim_finish(device->sim, error))
        return false;

    timing->bytes = bytes_of_step(device);
    double bandwidth = mote_gpu_copy_bandwidth(gl, timing->bytes, error);
    timing->copy_seconds = bandwidth > 0 ? timing->bytes / bandwidth : 0;
    return bandwidth > 0;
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
