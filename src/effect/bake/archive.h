// An effect as 32-bit words that hold no addresses, and so mean the same on any little-endian CPU.
//
// The same code writes and reads: each function here takes the address of a value, and either
// appends that value to the words or fills it from them. After a failure all calls do nothing.
#pragma once

#include "effect/effect.h"

typedef struct archive archive;
typedef void archive_visitor(archive *a, void *item);

// An object that several pointers share is archived once.
typedef struct archived {
    const void *address;
    size_t count;
    archive_visitor *visit;
} archived;

struct archive {
    arena *memory; // for what is read; NULL when writing
    arena *scratch;
    bool failed;
    LIST(archived) seen;
    int table_rows; // of the table whose columns are being visited

    LIST(uint32_t) written;
    const uint32_t *unread; // what is read may point into these
    size_t unread_count;
};

static inline bool is_writing(const archive *a) {
    return !a->memory;
}

// effect/bake/archive.c

// Bytes that hold no pointers.
void mote_archive_plain(archive *a, void *bytes, size_t size);

// These take the address of a pointer, which may be NULL. The sizes matter only when writing.
void mote_archive_span(archive *a, void *pointer, size_t size);
void mote_archive_items(archive *a, void *pointer, size_t count, size_t item_size,
                        archive_visitor *visit);

archive_visitor mote_archive_text;     // a const char *
archive_visitor mote_archive_location; // keeps its file's name, line and column, but not the text
archive_visitor mote_archive_program;  // a const effect_program *

// effect/bake/archive_layout.c

MOTE_PRIVATE_API void mote_archive_effect(archive *a, void *item);

// Changes with whatever would give the words, or the kernels baked with them, another meaning.
MOTE_PRIVATE_API uint64_t mote_archive_format(void);
