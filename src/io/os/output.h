// Writes a file under a temporary name beside its own, and renames it once it is whole. So a full
// disk or a failed run never leaves half a file, or harms an earlier one.
#pragma once

#include "io/os/cleanup.h"
#include "io/os/file.h"

typedef struct output {
    const mote_context *context;
    char *path;
    char *target;    // where any symbolic link at `path` leads
    char *temporary; // NULL if the output is not open
    FILE *stream;
    cleanup cleanup;
    int64_t size; // so far
    int fault;    // the errno of the first write that failed
} output;

// After a success, end with mote_output_commit or mote_output_abandon. `file` must not move until
// then.
bool mote_output_open(output *file, const mote_context *context, const char *path,
                      mote_error *error);

// Closes the stream, so that another program can write the file at `temporary`.
void mote_output_hand_over(output *file);

// A failure here is reported by mote_output_commit.
void mote_output_write(output *file, const void *bytes, size_t size);
void mote_output_text(output *file, const char *text);

// For less than 256 bytes, and no floats, which the locale would change.
void mote_output_print(output *file, const char *format, ...) PRINTF_LIKE(2);

// Copies part of another output that is still open, and that takes no more writes.
void mote_output_copy(output *file, const output *from, int64_t start, int64_t end);

// Encodes one chunk of a file at `to`, and returns its size.
typedef size_t chunk_encoder(void *job, int chunk, int worker, char *to);

// Encodes chunks of up to `chunk_capacity` bytes in parallel, and writes them in order.
void mote_output_chunks(output *file, int count, size_t chunk_capacity, chunk_encoder *encode,
                        void *job);

// A chunk of about this size stays in a core's own cache, and is worth a system call.
#define CHUNK_SIZE ((size_t)256 << 10)

static inline int rows_per_chunk(size_t row_size) {
    return (int)MAX(CHUNK_SIZE / row_size, 1);
}

// Renames the file to its final name, or removes it if anything has failed.
bool mote_output_commit(output *file, mote_error *error);

// Removes the file. It does nothing to an output that is zeroed or has ended.
void mote_output_abandon(output *file);
