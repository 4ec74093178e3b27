// Creates and destroys contexts.
#include "base/context.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/threads/pool.h"

#include <stdlib.h>

const char *mote_version(void) {
    return MOTE_VERSION;
}

static void *default_allocate(void *user, size_t bytes) {
    (void)user;
    return malloc(bytes);
}

static void default_release(void *user, void *memory) {
    (void)user;
    free(memory);
}

static bool resolve_desc(mote_context_desc *desc, mote_error *error) {
    if (desc->threads < 0 || desc->threads > MAX_THREADS)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "threads must be from 0 to %d, not %d", MAX_THREADS,
                    desc->threads);
    if (!desc->allocate != !desc->release)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "give both allocate and release, or neither");
    if (!mote_simd_name(desc->simd))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "%d is no instruction set", (int)desc->simd);
    if (!mote_simd_available(desc->simd))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "this machine cannot run %s; its best is %s",
                    mote_simd_name(desc->simd), mote_simd_name(mote_simd_best()));

    if (desc->threads == 0)
        desc->threads = MIN(mote_core_count(), MAX_THREADS);
    if (desc->simd == MOTE_SIMD_BEST)
        desc->simd = mote_simd_best();
    if (!desc->allocate) {
        desc->allocate = default_allocate;
        desc->release = default_release;
    }
    return true;
}

static const mote_context_desc default_desc = {.size = sizeof(mote_context_desc),
                                               .simd = MOTE_SIMD_BEST};

void mote_context_desc_init(mote_context_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

mote_context *mote_context_create(const mote_context_desc *desc, mote_error *error) {
    mote_context draft = {.desc = default_desc};
    if (!mote_read_desc(&draft.desc, desc, error) || !resolve_desc(&draft.desc, error))
        return NULL;

    draft.uses_malloc = draft.desc.allocate == default_allocate;
    mote_context *context = mote_allocate(&draft, 1, sizeof *context);
    if (!context) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }
    *context = draft;
    context->shared = &context->own_shared;

    if (context->desc.threads > 1 && !context->desc.run_tasks) {
        context->pool = mote_pool_create(context, error);
        if (!context->pool) {
            mote_context_destroy(context);
            return NULL;
        }
    }
    return context;
}

void mote_context_destroy(mote_context *context) {
    if (!context)
        return;

    mote_pool_destroy(context, context->pool);
    mote_release(context, context->scratch);
    mote_release(context, context);
}

int mote_context_threads(const mote_context *context) {
    return context ? context->desc.threads : 0;
}

mote_simd mote_context_simd(const mote_context *context) {
    return context ? context->desc.simd : MOTE_SIMD_BEST;
}

bool mote_reserve_scratch(mote_context *context, size_t bytes) {
    if (bytes <= context->scratch_size)
        return true;

    bytes = ROUND_UP(bytes, MEMORY_ALIGNMENT);
    char *scratch = mote_allocate_zeroed(context, context->desc.threads, bytes);
    if (!scratch)
        return false;

    mote_release(context, context->scratch);
    context->scratch = scratch;
    context->scratch_size = bytes;
    return true;
}
