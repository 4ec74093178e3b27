// Reads a whole file from the disk into memory.
#pragma once

#include "base/error.h"
#include "base/memory.h"

#define MEBIBYTE ((uint64_t)1 << 20)

typedef struct file_contents {
    const char *path;
    char *bytes; // followed by a 0 byte
    size_t size;
} file_contents;

// The number in up to four of a file's bytes.
static inline uint32_t little_endian(const char *bytes, int size) {
    uint32_t value = 0;
    UNROLL
    for (int i = 0; i < size; i++)
        value |= (uint32_t)(uint8_t)bytes[i] << 8 * i;
    return value;
}

// All of `file` lives in `memory`. One that cannot be read gives MOTE_ERROR_SYSTEM, and one of more
// than `limit` bytes MOTE_ERROR_LIMIT. Both name the path and have no source location, so that the
// caller can put them where the file was named.
bool mote_read_file(arena *memory, const char *path, uint64_t limit, file_contents *file,
                    mote_error *error);

// The first half of mote_read_file: checks the size, and gives `file` its path and zeroed bytes.
bool mote_allocate_file(arena *memory, const char *path, uint64_t size, uint64_t limit,
                        file_contents *file, mote_error *error);

// Fills `error` with `cannot ACTION "PATH": ` and the meaning of an errno value.
void mote_report_system(mote_error *error, const char *action, const char *path, int code);

#define FAIL_SYSTEM(error, action, path, code) \
    (mote_report_system(error, action, path, code), false)
