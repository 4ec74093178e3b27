// Runs a job's chunks on the context's workers.
#include "base/threads/parallel.h"

#include "base/context.h"
#include "base/memory.h"
#include "base/simd/float_mode.h"
#include "base/threads/pool.h"

#include <stdatomic.h>

// A worker starts on its own range of the chunks, so that it touches the same memory in every pass
// and the hardware prefetches well. It then steals from the other ranges.
#define MAX_RANGES 32

typedef struct chunk_range {
    _Alignas(MEMORY_ALIGNMENT) atomic_int next;
    int end;
} chunk_range;

typedef struct loop {
    chunk_range ranges[MAX_RANGES];
    int range_count;
    chunk_function *function;
    void *job;
} loop;

static void work(void *argument, int worker) {
    loop *chunks = argument;
    float_mode host_mode = float_mode_enter();

    for (int i = 0; i < chunks->range_count; i++) {
        chunk_range *range = &chunks->ranges[(worker + i) % chunks->range_count];
        for (int chunk; (chunk = atomic_fetch_add(&range->next, 1)) < range->end;)
            chunks->function(chunks->job, chunk, worker);
    }
    float_mode_leave(host_mode);
}

void mote_parallel_for(const mote_context *context, int chunks, chunk_function *function,
                       void *job) {
    int workers = MIN(context->desc.threads, chunks);
    if (workers <= 0)
        return;

    loop all;
    all.range_count = MIN(workers, MAX_RANGES);
    all.function = function;
    all.job = job;
    for (int i = 0; i < all.range_count; i++) {
        atomic_init(&all.ranges[i].next, (int)((int64_t)chunks * i / all.range_count));
        all.ranges[i].end = (int)((int64_t)chunks * (i + 1) / all.range_count);
    }

    if (workers == 1)
        work(&all, 0);
    else if (context->pool)
        mote_pool_run(context->pool, work, &all, workers);
    else
        context->desc.run_tasks(context->desc.user, work, &all, workers);
}
