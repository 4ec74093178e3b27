// Memory from the host's allocator: single blocks, and arenas that are released as a whole.
#pragma once

#include "base/common.h"

// The alignment of every block: a cache line, and a whole number of any vector.
#define MEMORY_ALIGNMENT 64

// Each returns NULL if the allocator fails or the size overflows. mote_allocate leaves the memory
// untouched, so that the system commits only the pages that come into use.
void *mote_allocate(const mote_context *context, size_t count, size_t size);
void *mote_allocate_zeroed(const mote_context *context, size_t count, size_t size);
void mote_release(const mote_context *context, void *memory);

// Gives the pointer at `address` a new block, and releases any old one with its contents. A failure
// leaves the old one.
bool mote_replace(const mote_context *context, void *address, size_t count, size_t size);

// Start with {.context = context}. If `error` is set, a failed allocation is reported there.
typedef struct arena {
    const mote_context *context;
    mote_error *error;
    struct arena_block *blocks;
    char *next;
    size_t remaining;
    size_t block_size;         // 0 for the default
    struct shared_use *shares; // see base/shared.h
} arena;

// Zeroed, and aligned for any type; NULL if memory runs out.
void *mote_arena_allocate(arena *memory, size_t count, size_t size);

// The same, but left untouched: for a large array, of which little may ever be used.
void *mote_arena_reserve(arena *memory, size_t count, size_t size);

// Zeroed, and yet the system commits only the pages that are written, unless the host has an
// allocator of its own.
void *mote_arena_sparse(arena *memory, size_t count, size_t size);

char *mote_arena_text(arena *memory, const char *text, size_t length);
void mote_arena_release(arena *memory);

// Frees what the arena has given out. If that all came from one block, the block is kept for reuse.
void mote_arena_reset(arena *memory);

#define NEW(memory, type) ((type *)mote_arena_allocate(memory, 1, sizeof(type)))
#define NEW_ARRAY(memory, type, count) ((type *)mote_arena_allocate(memory, count, sizeof(type)))
#define RESERVE_ARRAY(memory, type, count) ((type *)mote_arena_reserve(memory, count, sizeof(type)))

// An array that grows in an arena. Growing moves the items.
#define LIST(type)    \
    struct {          \
        type *items;  \
        int count;    \
        int capacity; \
    }

// Appends an item; false if memory runs out.
#define PUSH(memory, list, ...)                                                          \
    (((list).count < (list).capacity ||                                                  \
      mote_arena_grow(memory, &(list).items, &(list).capacity, sizeof *(list).items)) && \
     ((list).items[(list).count] = (__VA_ARGS__), (list).count++, true))

// For PUSH: doubles the array that `items` points to.
bool mote_arena_grow(arena *memory, void *items, int *capacity, size_t size);
