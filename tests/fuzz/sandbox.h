// A context for hostile input: it has little memory, and no way to the disk.
//
// Its files are the input, and one sample of each kind, which any name with that extension finds.
// The input also goes by "self" with any extension, so it can be its own materials or tileset.
#pragma once

#include "base/common.h"

typedef struct sandbox {
    mote_context *context;
    mote_error error;
    size_t room; // that the allocator has left
    size_t budget;

    const char *name; // of the input
    uint8_t *bytes;   // a copy with a 0 after it, which may be repaired before it is read
    size_t size;
} sandbox;

void sandbox_open(sandbox *box, size_t memory, const void *bytes, size_t size);

// A file of the project's, from malloc, with a 0 after it.
char *read_project_file(const char *path, size_t *size);

// Aborts if any memory is still held.
void sandbox_close(sandbox *box);

// Names the input, and returns the path by which the library reads it.
const char *sandbox_name_input(sandbox *box, const char *name);

// Returns `succeeded`. If that is false, it aborts unless the error says why.
bool sandbox_accepts(sandbox *box, bool succeeded);

// Aborts, which libFuzzer and CTest both count as a failure.
_Noreturn void fail_expectation(const char *file, int line, const char *promise);

#define expect(condition) ((condition) ? (void)0 : fail_expectation(__FILE__, __LINE__, #condition))
