// One description of some running state, which serves to measure, save, hash, check and restore it.
//
// A description is a function that enters each field in the ledger, in a fixed order:
//
//     int count = mote_serialize_count(book, &pile->count, pile->capacity, "the count");
//     mote_serialize_floats(book, pile->heights, count, 0, FLT_MAX, "a height");
//
// An entry returns the snapshot's value while one is read, and else the field's. It changes the
// field only to restore it, which follows a check of the whole. So go by what entries return, and
// give each field the range that keeps its users within their arrays.
//
// Descriptions are the layout of snapshots, which is permanent: see docs/snapshots.md.
#pragma once

#include "base/error.h"

typedef enum serializer_task {
    SERIALIZE_LIMIT, // measures it with every count at its most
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

    uint64_t hash;
    bool is_unhashed; // the entries that are made meanwhile

    const char *system; // for messages; may be NULL
    mote_error *error;
    bool has_failed; // from then on, entries give the least of their range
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

static inline uint32_t word_among(const uint8_t *words, size_t index) {
    uint32_t word;
    memcpy(&word, words + index * sizeof word, sizeof word);
    return word;
}

// Only the first refusal is reported. The second is that of a value that no sim can have.
void mote_serialize_refuse(serializer *stream, const char *format, ...) PRINTF_LIKE(2);
void mote_serialize_require(serializer *stream, bool holds, const char *what);

// Any bits. While reading, this gives them as they lie in the snapshot, and else NULL. To take
// them only from there, pass no `words`.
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

// How many of so many entries of one size to visit: 1 will do to measure them. Call
// serializer_end_run after them, with `book->at` from before.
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

static inline bool is_named(serializer_name given, const char *name) {
    return strlen(name) == (size_t)given.length && memcmp(given.text, name, given.length) == 0;
}

// Each refuses the snapshot as another effect's, unless it has the same.
void mote_serialize_label(serializer *stream, const char *name, const char *what);
void mote_serialize_match(serializer *stream, uint32_t value, const char *what);
