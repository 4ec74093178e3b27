// Memory from the host's allocator: single blocks, and arenas that are released as a whole.
#include "base/memory.h"

#include "base/context.h"
#include "base/error.h"
#include "base/pages.h"
#include "base/shared.h"

#include <limits.h>
#include <stdlib.h>

#define ARENA_BLOCK_SIZE ((size_t)16 << 10)
#define ARENA_ALIGNMENT 16

// So an array that has a block of its own starts a cache line, and no vector of it straddles two.
#define BLOCK_HEADER MEMORY_ALIGNMENT

// ASan knows only where the host's blocks end, so it is told of the gaps within them.
#ifdef MOTE_SANITIZED
#include <sanitizer/asan_interface.h>
#define GUARD_SIZE ARENA_ALIGNMENT
#define POISON(start, bytes) ASAN_POISON_MEMORY_REGION(start, bytes)
#define UNPOISON(start, bytes) ASAN_UNPOISON_MEMORY_REGION(start, bytes)
#else
#define GUARD_SIZE 0
#define POISON(start, bytes) ((void)(start))
#define UNPOISON(start, bytes) ((void)0)
#endif

static bool overflows(size_t count, size_t size) {
    return size != 0 && count > SIZE_MAX / 2 / size;
}

// The byte before a block says how far it lies from the host's pointer.
static void *align_block(uint8_t *raw, size_t bytes) {
    if (!raw)
        return NULL;

    size_t shift = MEMORY_ALIGNMENT - (uintptr_t)raw % MEMORY_ALIGNMENT;
    raw[shift - 1] = (uint8_t)shift;
    POISON(raw + shift + bytes, MEMORY_ALIGNMENT - shift);
    return raw + shift;
}

void *mote_allocate(const mote_context *context, size_t count, size_t size) {
    if (overflows(count, size))
        return NULL;

    size_t bytes = count * size;
    return align_block(context->desc.allocate(context->desc.user, bytes + MEMORY_ALIGNMENT), bytes);
}

void *mote_allocate_zeroed(const mote_context *context, size_t count, size_t size) {
    void *memory = mote_allocate(context, count, size);
    if (!memory)
        return NULL;

    mote_prefer_large_pages(memory, count * size);
    return memset(memory, 0, count * size);
}

void mote_release(const mote_context *context, void *memory) {
    uint8_t *block = memory;
    if (block)
        context->desc.release(context->desc.user, block - block[-1]);
}

bool mote_replace(const mote_context *context, void *address, size_t count, size_t size) {
    void *old;
    void *fresh = mote_allocate(context, count, size);
    if (!fresh)
        return false;

    memcpy(&old, address, sizeof old);
    memcpy(address, &fresh, sizeof fresh);
    mote_release(context, old);
    return true;
}

struct arena_block {
    struct arena_block *previous;
};

static char *link_block(arena *memory, struct arena_block *block) {
    if (!block)
        return NULL;

    block->previous = memory->blocks;
    memory->blocks = block;
    return (char *)block + BLOCK_HEADER;
}

static char *add_block(arena *memory, size_t bytes) {
    return link_block(memory, mote_allocate_zeroed(memory->context, 1, BLOCK_HEADER + bytes));
}

void *mote_arena_reserve(arena *memory, size_t count, size_t size) {
    size_t bytes = overflows(count, size) ? SIZE_MAX : BLOCK_HEADER + count * size;
    char *taken = link_block(memory, mote_allocate(memory->context, 1, bytes));
    if (!taken)
        (void)FAIL_MEMORY(memory->error);
    return taken;
}

void *mote_arena_sparse(arena *memory, size_t count, size_t size) {
    if (!memory->context->uses_malloc || overflows(count, size))
        return mote_arena_allocate(memory, count, size);

    size_t bytes = BLOCK_HEADER + count * size;
    char *taken = link_block(memory, align_block(calloc(1, bytes + MEMORY_ALIGNMENT), bytes));
    if (!taken)
        (void)FAIL_MEMORY(memory->error);
    return taken;
}

static void *bump_allocate(arena *memory, size_t bytes) {
    size_t block_size = memory->block_size ? memory->block_size : ARENA_BLOCK_SIZE;
    if (bytes > block_size / 2)
        return add_block(memory, bytes);

    if (bytes > memory->remaining) {
        char *fresh = add_block(memory, block_size);
        if (!fresh)
            return NULL;
        memory->next = fresh;
        memory->remaining = block_size;
    }

    void *taken = memory->next;
    memory->next += bytes;
    memory->remaining -= bytes;
    return taken;
}

void *mote_arena_allocate(arena *memory, size_t count, size_t size) {
    size_t bytes = ROUND_UP(MAX(count * size, 1), ARENA_ALIGNMENT) + GUARD_SIZE;
    char *taken = overflows(count, size) ? NULL : bump_allocate(memory, bytes);
    if (!taken) {
        (void)FAIL_MEMORY(memory->error);
        return NULL;
    }

    POISON(taken + count * size, bytes - count * size);
    return taken;
}

char *mote_arena_text(arena *memory, const char *text, size_t length) {
    char *copy = mote_arena_allocate(memory, length + 1, 1);
    return copy ? memcpy(copy, text, length) : NULL;
}

bool mote_arena_grow(arena *memory, void *items, int *capacity, size_t size) {
    if (*capacity > INT_MAX / 2)
        return FAIL_MEMORY(memory->error);

    int larger = MAX(2 * *capacity, 4);
    void *grown = mote_arena_allocate(memory, larger, size);
    if (!grown)
        return false;

    void *old;
    memcpy(&old, items, sizeof old);
    if (old)
        memcpy(grown, old, *capacity * size);
    memcpy(items, &grown, sizeof grown);
    *capacity = larger;
    return true;
}

void mote_arena_release(arena *memory) {
    mote_release_shares(memory);

    // The arena may itself live in one of its blocks.
    arena released = *memory;
    *memory = (arena){.context = released.context, .error = released.error};

    while (released.blocks) {
        struct arena_block *block = released.blocks;
        released.blocks = block->previous;
        mote_release(released.context, block);
    }
}

void mote_arena_reset(arena *memory) {
    size_t block_size = memory->block_size;
    if (!memory->next || memory->blocks->previous || memory->shares) {
        mote_arena_release(memory);
        memory->block_size = block_size;
        return;
    }

    char *first = (char *)memory->blocks + BLOCK_HEADER;
    size_t used = (size_t)(memory->next - first);
    UNPOISON(first, used);
    memory->next = memset(first, 0, used);
    memory->remaining += used;
}
