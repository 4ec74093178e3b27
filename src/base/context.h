// What a context holds.
#pragma once

#include "base/common.h"

#include <stdatomic.h>

#define MAX_THREADS 256

// See base/shared.h.
typedef struct shared_store {
    atomic_bool is_locked;
    struct shared_block *blocks;
} shared_store;

struct mote_context {
    mote_context_desc desc; // with every default filled in
    bool uses_malloc;       // as the host gave no allocator
    struct pool *pool;      // NULL for one thread, or the host's task system
    char *scratch;
    size_t scratch_size;  // for each worker, in bytes
    shared_store *shared; // `own_shared`, or that of the context that this one stands in for
    shared_store own_shared;

    // While a scene loads: its path, and NULL or a further folder that it may read.
    const char *scene;
    const char *folder;
};

// The widest instruction set that this CPU runs.
mote_simd mote_simd_best(void);

// Each worker has a scratch area that all objects of the context share, so that a thousand small
// sims work in one warm piece of memory. Reserve it on creation; its contents last for one job.
bool mote_reserve_scratch(mote_context *context, size_t bytes);

static inline void *worker_scratch(const mote_context *context, int worker) {
    return context->scratch + worker * context->scratch_size;
}
