// The frame around a serialized state: a header before it, and a checksum after.
#pragma once

#include "base/serializer.h"

// What a snapshot is taken of.
typedef struct snapshot_subject {
    const char *magic; // eight characters
    const char *name;  // of such a snapshot, for messages
    void (*serialize)(serializer *stream, void *state);
    void *state;
} snapshot_subject;

// `task` is SERIALIZE_LIMIT or SERIALIZE_SIZE. Returns SIZE_MAX if the size overflows.
size_t mote_snapshot_measure(snapshot_subject subject, serializer_task task);

// Returns the size, or 0 if `room` is too small.
size_t mote_snapshot_write(snapshot_subject subject, uint8_t *bytes, size_t room,
                           mote_error *error);

bool mote_snapshot_check_frame(snapshot_subject subject, const uint8_t *bytes, size_t size,
                               mote_error *error);

// The frame has been checked. `task` is SERIALIZE_CHECK, and after that SERIALIZE_RESTORE.
bool mote_snapshot_read(snapshot_subject subject, serializer_task task, const uint8_t *bytes,
                        size_t size, mote_error *error);
