// A two-way serializer: one function per piece of state measures, saves, hashes, checks and
// restores it.
//
// Such a function passes each field to a mote_serialize_* call, in a fixed order:
//
//     int count = mote_serialize_count(stream, &pile->count, pile->capacity, "the count");
//     mote_serialize_floats(stream, pile->heights, count, 0, FLT_MAX, "a height");
//
// Each call returns the snapshot's value when reading, and otherwise the field's. It changes the
// field only when restoring, which follows a check of the whole snapshot. So use what the calls
// return, and give each field a range that keeps its users within their arrays.
//
// The order of the calls is the snapshot format, which is permanent: see docs/snapshots.md.
#pragma once

#include "base/error.h"

#define SNAPSHOT_VERSION 2

typedef enum serializer_task {
    SERIALIZE_LIMIT, // measures the size with every count at its maximum
    SERIALIZE_SIZE,
    SERIALIZE_SAVE,
    SERIALIZE_HASH,
    SERIALIZE_CHECK,
    SERIALIZE_RESTORE,
} serializer_task;

typedef struct serializer {
    serializer_task task;
    uint8_t *to;
    const uint8_t *from;
    uint64_t size; // of `from`
    uint64_t at;
    uint32_t version; // of `from`

    uint64_t hash;
    bool is_unhashed; // while set, fields are left out of the hash

    // For a system that grows, the most rows that a count may give, whatever its capacity is now;
    // else 0. `rows_needed` is the largest such count.
    int max_rows;
    int rows_needed;

    const char *system; // for messages; may be NULL
    mote_error *error;
    bool has_failed; // from then on, calls return the minimum of their range
} serializer;

static inline bool serializer_reads(const serializer *stream) {
    return stream->task >= SERIALIZE_CHECK;
}

static inline bool serializer_restores(const serializer *stream) {
    return stream->task == SERIALIZE_RESTORE;
}

static inline bool serializer_measures(const serializer *stream) {
    return stream->task <= SERIALIZE_SIZE;
}

static inline uint32_t serialized_word(const uint8_t *words, size_t index) {
    uint32_t word;
    memcpy(&word, words + index * sizeof word, sizeof word);
    return word;
}

// Each rejects the snapshot; only the first error is reported. mote_serialize_require does so
// unless `holds`, for a value that no sim can have.
void mote_serialize_refuse(serializer *stream, const char *format, ...) PRINTF_LIKE(2);
void mote_serialize_require(serializer *stream, bool holds, const char *what);

// Words with no range check. When reading, returns where they lie in the snapshot, and otherwise
// NULL. Pass NULL `words` to read them only from there.
const uint8_t *mote_serialize_words(serializer *stream, void *words, size_t count);

void mote_serialize_floats(serializer *stream, float *values, size_t count, float min, float max,
                           const char *what);
void mote_serialize_ints(serializer *stream, int32_t *values, size_t count, int32_t min,
                         int32_t max, const char *what);

uint32_t mote_serialize_word(serializer *stream, uint32_t *value);
uint64_t mote_serialize_long(serializer *stream, uint64_t *value);
bool mote_serialize_flag(serializer *stream, bool *value);
int mote_serialize_int(serializer *stream, int *value, int min, int max, const char *what);
double mote_serialize_double(serializer *stream, double *value, double min, double max,
                             const char *what);

// An int that says how much follows.
int mote_serialize_count(serializer *stream, int *value, int max, const char *what);

// A count of a system's rows. A system that grows is given room for them before it is restored.
int mote_serialize_rows(serializer *stream, int *value, int capacity, const char *what);

// How many of `count` records of equal size to visit: 1 is enough to measure them. Call
// serializer_end_run after them, with `stream->at` from before.
static inline int serializer_run(const serializer *stream, int count) {
    return serializer_measures(stream) ? MIN(count, 1) : count;
}

static inline void serializer_end_run(serializer *stream, uint64_t start, int count) {
    if (serializer_measures(stream))
        stream->at = start + (stream->at - start) * (uint64_t)count;
}

typedef struct serializer_name {
    const char *text; // with no 0 at its end
    int length;
} serializer_name;

serializer_name mote_serialize_name(serializer *stream, const char *name);

static inline bool is_named(serializer_name stored, const char *name) {
    return strlen(name) == (size_t)stored.length && memcmp(stored.text, name, stored.length) == 0;
}

// Each rejects the snapshot as another effect's, unless it holds the same name or value.
void mote_serialize_label(serializer *stream, const char *name, const char *what);
void mote_serialize_match(serializer *stream, uint32_t value, const char *what);
