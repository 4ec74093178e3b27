// Runs a job's chunks on the context's workers.
#include "base/threads/parallel.h"

#include "base/context.h"
#include "base/memory.h"
#include "base/simd/float_mode.h"
#include "base/threads/pool.h"

#include <stdatomic.h>

// A worker starts on its own share of the chunks, so that it meets the same memory in every pass
// and the hardware prefetches well. It then helps with the others' shares.
#define MAX_SHARES 32

typedef struct share {
    _Alignas(MEMORY_ALIGNMENT) atomic_int next;
    int end;
} share;

typedef struct loop {
    share shares[MAX_SHARES];
    int share_count;
    chunk_function *function;
    void *job;
} loop;

static void work(void *argument, int worker) {
    loop *chunks = argument;
    float_mode hosts = float_mode_enter();

    for (int i = 0; i < chunks->share_count; i++) {
        share *part = &chunks->shares[(worker + i) % chunks->share_count];
        for (int chunk; (chunk = atomic_fetch_add(&part->next, 1)) < part->end;)
            chunks->function(chunks->job, chunk, worker);
    }
    float_mode_leave(hosts);
}

void mote_parallel_for(const mote_context *context, int chunks, chunk_function *function,
                       void *job) {
    int workers = MIN(context->desc.threads, chunks);
    if (workers <= 0)
        return;

    loop all;
    all.share_count = MIN(workers, MAX_SHARES);
    all.function = function;
    all.job = job;
    for (int i = 0; i < all.share_count; i++) {
        atomic_init(&all.shares[i].next, (int)((int64_t)chunks * i / all.share_count));
        all.shares[i].end = (int)((int64_t)chunks * (i + 1) / all.share_count);
    }

    if (workers == 1)
        work(&all, 0);
    else if (context->pool)
        mote_pool_run(context->pool, work, &all, workers);
    else
        context->desc.run_tasks(context->desc.user, work, &all, workers);
}
