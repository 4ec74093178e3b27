// The GPU's building blocks as contenders: a plain buffer copy, and the radix sort.
#include "blocks.h"

#include "backend/gpu/executor.h"
#include "math/hash.h"
#include "support/race.h"

#include <stdlib.h>

#define REPETITIONS 8

typedef struct workspace {
    mote_error error;
    arena memory;
    gpu_heap heap;
    gpu_scope scope;
} workspace;

static void open_workspace(workspace *space, mote_gl *gl) {
    space->memory = (arena){.context = gl->context, .error = &space->error};
    space->heap = (gpu_heap){.gl = gl, .memory = &space->memory};
    race_require(mote_gpu_enter(gl, &space->scope, &space->error), &space->error);
}

static void close_workspace(workspace *space) {
    mote_gpu_release(&space->heap);
    mote_gpu_leave(&space->scope);
    mote_arena_release(&space->memory);
}

static uint32_t *random_words(size_t count) {
    uint32_t *words = race_allocate(count * sizeof *words);
    for (size_t i = 0; i < count; i++)
        words[i] = vi_hash((uint32_t)i);
    return words;
}

double copy_bandwidth(mote_gl *gl, size_t words) {
    workspace space;
    open_workspace(&space, gl);
    double bandwidth = mote_gpu_copy_bandwidth(gl, 8.0 * (double)words, &space.error);
    race_require(bandwidth > 0, &space.error);
    close_workspace(&space);
    return bandwidth;
}

static void check_order(const gpu_heap *heap, const gpu_sort *sort, const uint32_t *keys,
                        uint32_t count) {
    uint32_t *order = race_allocate(count * sizeof *order);
    mote_gpu_download(heap, order, sort->order, count);
    for (uint32_t i = 0; i < count; i++)
        race_demand(order[i] < count && (i == 0 || keys[order[i - 1]] < keys[order[i]]),
                    "the sort's keys are out of order");
    free(order);
}

double sort_seconds(mote_gl *gl, uint32_t count) {
    workspace space;
    uint32_t *keys = random_words(count);
    open_workspace(&space, gl);
    gpu_sort sort = mote_gpu_make_sort(&space.heap, count, 32);
    gpu_array unsorted = mote_gpu_array(&space.heap, count, keys);
    gpu_array length = mote_gpu_array(&space.heap, 1, &count);
    race_require(mote_gpu_commit(&space.heap), &space.error);

    double best = INFINITY;
    for (int i = 0; i < REPETITIONS; i++) {
        mote_gpu_copy(&space.heap, sort.keys, unsorted, count);
        gpu_timestamp start = mote_gpu_timestamp(gl);
        mote_gpu_sort(&sort, length);
        best = fmin(best, mote_gpu_seconds_since(gl, start));
    }

    check_order(&space.heap, &sort, keys, count);
    close_workspace(&space);
    free(keys);
    return best;
}

void read_rows(mote_sim *sim, const char *column, int first, int count, float *values) {
    mote_error error;
    gpu_scope scope;
    const gpu_sim *device = sim->device;
    race_require(mote_gpu_enter(device->heap.gl, &scope, &error), &error);

    const gpu_system *system = &device->systems[0];
    gpu_array array = system->columns[find_column(system->state->system, column)];
    mote_gpu_download(&device->heap, values, array + (uint32_t)first, (size_t)count);
    mote_gpu_leave(&scope);
}
