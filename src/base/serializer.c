// The entries of a ledger. All come down to `enter`.
#include "base/serializer.h"

#include "base/checksum.h"

#include <stdio.h>

#define LONGEST_SHOWN_NAME 100

void mote_ledger_refuse(ledger *book, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!book->has_failed)
        mote_report_list(book->error, MOTE_ERROR_INPUT, NOWHERE, format, arguments);
    va_end(arguments);
    book->has_failed = true;
}

static void refuse_part(ledger *book, const char *verdict, const char *what, const char *fault) {
    if (book->system)
        mote_ledger_refuse(book, "the snapshot is %s: in \"%s\", %s %s", verdict, book->system,
                           what, fault);
    else
        mote_ledger_refuse(book, "the snapshot is %s: %s %s", verdict, what, fault);
}

void mote_ledger_require(ledger *book, bool holds, const char *what) {
    if (!holds && book->task == LEDGER_CHECK)
        refuse_part(book, "malformed", what, "is out of range");
}

static const uint8_t *take(ledger *book, void *field, uint64_t size) {
    if (size > book->size - book->at)
        refuse_part(book, "malformed", "the state", "runs past its end");
    if (book->has_failed)
        return NULL;

    const uint8_t *found = book->from + book->at;
    if (ledger_restores(book) && field)
        memcpy(field, found, (size_t)size);
    book->at += size;
    return found;
}

static const uint8_t *enter(ledger *book, void *field, uint64_t size) {
    if (ledger_reads(book))
        return take(book, field, size);

    if (book->task == LEDGER_SAVE && size > 0)
        memcpy(book->to + book->at, field, (size_t)size);
    if (book->task == LEDGER_HASH && !book->is_unhashed)
        book->hash = mote_checksum(book->hash, field, (size_t)size);
    book->at += size;
    return NULL;
}

const uint8_t *mote_ledger_words(ledger *book, void *words, size_t count) {
    return enter(book, words, (uint64_t)count * sizeof(uint32_t));
}

void mote_ledger_floats(ledger *book, float *values, size_t count, float min, float max,
                        const char *what) {
    const uint8_t *found = mote_ledger_words(book, values, count);
    if (!found || ledger_restores(book))
        return;

    int faults = 0;
    for (size_t i = 0; i < count; i++) {
        float value = float_of_bits(word_among(found, i));
        faults |= !(value >= min) | !(value <= max);
    }
    mote_ledger_require(book, !faults, what);
}

void mote_ledger_ints(ledger *book, int32_t *values, size_t count, int32_t min, int32_t max,
                      const char *what) {
    const uint8_t *found = mote_ledger_words(book, values, count);
    if (!found || ledger_restores(book))
        return;

    int faults = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t value = (int32_t)word_among(found, i);
        faults |= (value < min) | (value > max);
    }
    mote_ledger_require(book, !faults, what);
}

static void enter_value(ledger *book, void *field, void *value, size_t size) {
    const uint8_t *found = enter(book, field, size);
    memcpy(value, found ? (const void *)found : field, size);
}

uint32_t mote_ledger_word(ledger *book, uint32_t *value) {
    uint32_t found;
    enter_value(book, value, &found, sizeof found);
    return found;
}

uint64_t mote_ledger_long(ledger *book, uint64_t *value) {
    uint64_t found;
    enter_value(book, value, &found, sizeof found);
    return found;
}

int mote_ledger_int(ledger *book, int *value, int min, int max, const char *what) {
    int32_t found;
    _Static_assert(sizeof found == sizeof *value, "an int is a word");
    enter_value(book, value, &found, sizeof found);
    mote_ledger_require(book, found >= min && found <= max, what);
    return book->has_failed ? min : found;
}

double mote_ledger_double(ledger *book, double *value, double min, double max, const char *what) {
    double found;
    enter_value(book, value, &found, sizeof found);
    mote_ledger_require(book, found >= min && found <= max, what);
    return book->has_failed ? min : found;
}

bool mote_ledger_flag(ledger *book, bool *value) {
    bool found = mote_ledger_int(book, &(int){*value}, 0, 1, "a flag");
    if (ledger_restores(book))
        *value = found;
    return found;
}

int mote_ledger_count(ledger *book, int *value, int max, const char *what) {
    int found = mote_ledger_int(book, value, 0, max, what);
    return book->task == LEDGER_LIMIT ? max : found;
}

ledger_name mote_ledger_name(ledger *book, const char *name) {
    int length = mote_ledger_int(book, &(int){(int)strlen(name)}, 0, INT32_MAX, "a name's length");
    const uint8_t *found = enter(book, ledger_reads(book) ? NULL : (char *)name, (uint64_t)length);
    return book->has_failed ? (ledger_name){"", 0}
                            : (ledger_name){found ? (const char *)found : name, length};
}

void mote_ledger_label(ledger *book, const char *name, const char *what) {
    ledger_name found = mote_ledger_name(book, name);
    if (book->task != LEDGER_CHECK || is_named(found, name))
        return;

    char fault[2 * LONGEST_SHOWN_NAME + 32];
    snprintf(fault, sizeof fault, "is \"%.*s\" there, and \"%.*s\" here",
             MIN(found.length, LONGEST_SHOWN_NAME), found.text, LONGEST_SHOWN_NAME, name);
    refuse_part(book, "of another effect", what, fault);
}

void mote_ledger_match(ledger *book, uint32_t value, const char *what) {
    if (mote_ledger_word(book, &(uint32_t){value}) != value)
        refuse_part(book, "of another effect", what, "differs");
}
