// One description of some running state, which serves to measure, save, hash, check and restore it.
//
// A description is a function that enters each field in the ledger, in a fixed order:
//
//     int count = mote_ledger_count(book, &pile->count, pile->capacity, "the count");
//     mote_ledger_floats(book, pile->heights, count, 0, FLT_MAX, "a height");
//
// An entry returns the snapshot's value while one is read, and else the field's. It changes the
// field only to restore it, which follows a check of the whole. So go by what entries return, and
// give each field the range that keeps its users within their arrays.
//
// Descriptions are the layout of snapshots, which is permanent: see docs/snapshots.md.
#pragma once

#include "base/error.h"

typedef enum ledger_task {
    LEDGER_LIMIT, // measures it with every count at its most
    LEDGER_SIZE,
    LEDGER_SAVE,
    LEDGER_HASH,
    LEDGER_CHECK,
    LEDGER_RESTORE,
} ledger_task;

typedef struct ledger {
    ledger_task task;
    uint8_t *to;
    const uint8_t *from;
    uint64_t size; // of `from`
    uint64_t at;

    uint64_t hash;
    bool is_unhashed; // the entries that are made meanwhile

    const char *system; // for messages; may be NULL
    mote_error *error;
    bool has_failed; // from then on, entries give the least of their range
} ledger;

static inline bool ledger_reads(const ledger *book) {
    return book->task >= LEDGER_CHECK;
}

static inline bool ledger_restores(const ledger *book) {
    return book->task == LEDGER_RESTORE;
}

static inline bool ledger_measures(const ledger *book) {
    return book->task <= LEDGER_SIZE;
}

static inline uint32_t word_among(const uint8_t *words, size_t index) {
    uint32_t word;
    memcpy(&word, words + index * sizeof word, sizeof word);
    return word;
}

// Only the first refusal is reported. The second is that of a value that no sim can have.
void mote_ledger_refuse(ledger *book, const char *format, ...) PRINTF_LIKE(2);
void mote_ledger_require(ledger *book, bool holds, const char *what);

// Any bits. While reading, this gives them as they lie in the snapshot, and else NULL. To take
// them only from there, pass no `words`.
const uint8_t *mote_ledger_words(ledger *book, void *words, size_t count);

void mote_ledger_floats(ledger *book, float *values, size_t count, float min, float max,
                        const char *what);
void mote_ledger_ints(ledger *book, int32_t *values, size_t count, int32_t min, int32_t max,
                      const char *what);

uint32_t mote_ledger_word(ledger *book, uint32_t *value);
uint64_t mote_ledger_long(ledger *book, uint64_t *value);
bool mote_ledger_flag(ledger *book, bool *value);
int mote_ledger_int(ledger *book, int *value, int min, int max, const char *what);
double mote_ledger_double(ledger *book, double *value, double min, double max, const char *what);

// An int that says how much follows.
int mote_ledger_count(ledger *book, int *value, int max, const char *what);

// How many of so many entries of one size to visit: 1 will do to measure them. Call
// ledger_end_run after them, with `book->at` from before.
static inline int ledger_run(const ledger *book, int count) {
    return ledger_measures(book) ? MIN(count, 1) : count;
}

static inline void ledger_end_run(ledger *book, uint64_t start, int count) {
    if (ledger_measures(book))
        book->at = start + (book->at - start) * (uint64_t)count;
}

typedef struct ledger_name {
    const char *text; // with no 0 at its end
    int length;
} ledger_name;

ledger_name mote_ledger_name(ledger *book, const char *name);

static inline bool is_named(ledger_name given, const char *name) {
    return strlen(name) == (size_t)given.length && memcmp(given.text, name, given.length) == 0;
}

// Each refuses the snapshot as another effect's, unless it has the same.
void mote_ledger_label(ledger *book, const char *name, const char *what);
void mote_ledger_match(ledger *book, uint32_t value, const char *what);
