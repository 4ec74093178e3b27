// Errors and warnings that name their location in a user's text.
#pragma once

#include "base/common.h"

#include <stdarg.h>

// A named UTF-8 text.
typedef struct source {
    const char *name;
    const char *text; // followed by a 0 byte
    size_t length;

    // For a text that was quoted inside another, as GLSL is in a scene: that other text, and the
    // offset there of each of the length + 1 bytes here.
    const struct source *parent;
    const uint32_t *origins;
} source;

// A byte of a source. A zeroed location is NOWHERE.
typedef struct source_location {
    const source *source;
    size_t offset;
} source_location;

#define NOWHERE ((source_location){NULL, 0})

void mote_vreport(mote_error *error, mote_status status, source_location where, const char *format,
                  va_list arguments) VPRINTF_LIKE(4);
void mote_report(mote_error *error, mote_status status, source_location where, const char *format,
                 ...) PRINTF_LIKE(4);

// Each fills `error`, if it is not NULL, and is false: `return FAIL(...)`.
#define FAIL(error, status, ...) (mote_report(error, status, NOWHERE, __VA_ARGS__), false)
#define FAIL_AT(error, where, ...) (mote_report(error, MOTE_ERROR_INPUT, where, __VA_ARGS__), false)
#define FAIL_LIMIT(error, where, ...) \
    (mote_report(error, MOTE_ERROR_LIMIT, where, __VA_ARGS__), false)
#define FAIL_MEMORY(error) FAIL(error, MOTE_ERROR_MEMORY, "out of memory")

// Passes a warning to the host's `warn` callback, if it has one.
void mote_warn(const mote_context *context, source_location where, const char *format, ...)
    PRINTF_LIKE(3);

// A descriptor whose size is above this was never initialised.
#define MAX_DESC_SIZE 1024

// Copies a caller's descriptor, which may be NULL, over the defaults in `ours`. Both lead with
// their size, and `ours` keeps its own. A shorter descriptor, from an earlier release, leaves the
// later defaults in place. A longer one is refused unless its extra bytes are all 0, so a field
// that is appended to a descriptor must keep the earlier behaviour when it is 0.
bool mote_read_desc(void *ours, const void *theirs, mote_error *error);

// The reverse: fills exactly `size` bytes of a caller's descriptor with `size`, the fields of
// `ours` that fit, and zeros after them. Does nothing if `theirs` is NULL or has no room for its
// size.
static inline void write_desc(void *theirs, size_t size, const void *ours) {
    if (!theirs || size < sizeof size)
        return;

    memset(theirs, 0, size);
    memcpy(theirs, ours, MIN(size, *(const size_t *)ours));
    memcpy(theirs, &size, sizeof size);
}
