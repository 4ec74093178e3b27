// Counts the references to each block of a context's memory, and keeps the context's warnings.
#include "host.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>

struct mote_python_block {
    mote_python_block *next, **link; // `link` is the pointer to this block
    size_t size;
    atomic_size_t references; // the context's, and one for each pin
    alignas(max_align_t) char bytes[];
};

static void *allocate(void *user, size_t size) {
    mote_python_host *host = user;
    mote_python_block *block = malloc(sizeof *block + size);
    if (!block)
        return NULL;

    block->size = size;
    atomic_init(&block->references, 1);
    block->next = host->blocks;
    block->link = &host->blocks;
    if (block->next)
        block->next->link = &block->next;
    host->blocks = block;
    return block->bytes;
}

static void release(void *user, void *memory) {
    (void)user;
    mote_python_block *block = (void *)((char *)memory - offsetof(mote_python_block, bytes));
    *block->link = block->next;
    if (block->next)
        block->next->link = block->link;
    mote_python_unpin(block);
}

static void warn(void *user, const mote_error *warning) {
    mote_python_host *host = user;
    mote_error *more = realloc(host->warnings, (host->warning_count + 1) * sizeof *more);
    if (!more)
        return;

    more[host->warning_count++] = *warning;
    host->warnings = more;
}

mote_context *mote_python_create_context(mote_python_host *host, int threads, mote_error *error) {
    mote_context_desc desc = mote_context_defaults();
    desc.threads = threads;
    desc.user = host;
    desc.allocate = allocate;
    desc.release = release;
    desc.warn = warn;
    return mote_context_create(&desc, error);
}

void mote_python_clear_warnings(mote_python_host *host) {
    free(host->warnings);
    host->warnings = NULL;
    host->warning_count = 0;
}

mote_python_block *mote_python_pin(mote_python_host *host, const void *address) {
    mote_python_block *block = host->blocks;
    while (block && (uintptr_t)address - (uintptr_t)block->bytes >= block->size)
        block = block->next;

    if (block)
        atomic_fetch_add(&block->references, 1);
    return block;
}

void mote_python_unpin(mote_python_block *block) {
    if (atomic_fetch_sub(&block->references, 1) == 1)
        free(block);
}
