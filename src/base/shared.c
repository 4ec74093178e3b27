// Read-only blocks that all objects of a context share, with a count of their users.
#include "base/shared.h"

#include "base/context.h"
#include "base/error.h"

// Its contents follow, at the next alignment.
typedef struct shared_block {
    struct shared_block *next;
    uint64_t key;
    size_t size;
    int users;
} shared_block;

typedef struct shared_use {
    struct shared_use *next;
    shared_block *block;
} shared_use;

static shared_store *lock(const mote_context *context) {
    while (atomic_exchange(&context->shared->is_locked, true))
        continue;
    return context->shared;
}

static void unlock(shared_store *store) {
    atomic_store(&store->is_locked, false);
}

// Uses the block with this key, or else `fresh`, which may be NULL.
static shared_block *use(const mote_context *context, uint64_t key, size_t size,
                         shared_block *fresh) {
    shared_store *store = lock(context);
    shared_block *found = store->blocks;
    while (found && (found->key != key || found->size != size))
        found = found->next;
    if (!found && fresh) {
        *fresh = (shared_block){store->blocks, key, size, 0};
        found = store->blocks = fresh;
    }

    if (found)
        found->users++;
    unlock(store);
    return found;
}

const void *mote_arena_share(arena *memory, uint64_t key, size_t size, block_filler *fill,
                             const void *argument) {
    shared_use *added = NEW(memory, shared_use);
    if (!added)
        return NULL;

    added->block = use(memory->context, key, size, NULL);
    if (!added->block) {
        shared_block *fresh = mote_allocate(memory->context, 1, MEMORY_ALIGNMENT + size);
        if (!fresh) {
            (void)FAIL_MEMORY(memory->error);
            return NULL;
        }

        fill((char *)fresh + MEMORY_ALIGNMENT, argument);
        added->block = use(memory->context, key, size, fresh);
        if (added->block != fresh)
            mote_release(memory->context, fresh);
    }

    added->next = memory->shares;
    memory->shares = added;
    return (char *)added->block + MEMORY_ALIGNMENT;
}

void mote_release_shares(const arena *memory) {
    for (const shared_use *used = memory->shares; used; used = used->next) {
        shared_store *store = lock(memory->context);
        bool is_last = --used->block->users == 0;
        shared_block **link = &store->blocks;
        while (*link != used->block)
            link = &(*link)->next;
        if (is_last)
            *link = used->block->next;
        unlock(store);

        if (is_last)
            mote_release(memory->context, used->block);
    }
}
