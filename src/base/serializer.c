// Serializes each type of field. All go through `transfer`.
#include "base/serializer.h"

#include "base/checksum.h"

#include <stdio.h>

#define LONGEST_SHOWN_NAME 100

void mote_serialize_refuse(serializer *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!stream->has_failed)
        mote_vreport(stream->error, MOTE_ERROR_INPUT, NOWHERE, format, arguments);
    va_end(arguments);
    stream->has_failed = true;
}

static void refuse_field(serializer *stream, const char *verdict, const char *what,
                         const char *fault) {
    if (stream->system)
        mote_serialize_refuse(stream, "the snapshot is %s: in \"%s\", %s %s", verdict,
                              stream->system, what, fault);
    else
        mote_serialize_refuse(stream, "the snapshot is %s: %s %s", verdict, what, fault);
}

void mote_serialize_require(serializer *stream, bool holds, const char *what) {
    if (!holds && stream->task == SERIALIZE_CHECK)
        refuse_field(stream, "malformed", what, "is out of range");
}

static const uint8_t *read_bytes(serializer *stream, void *field, uint64_t size) {
    if (size > stream->size - stream->at)
        refuse_field(stream, "malformed", "the state", "runs past its end");
    if (stream->has_failed)
        return NULL;

    const uint8_t *found = stream->from + stream->at;
    if (serializer_restores(stream) && field)
        memcpy(field, found, (size_t)size);
    stream->at += size;
    return found;
}

static const uint8_t *transfer(serializer *stream, void *field, uint64_t size) {
    if (serializer_reads(stream))
        return read_bytes(stream, field, size);

    if (stream->task == SERIALIZE_SAVE && size > 0)
        memcpy(stream->to + stream->at, field, (size_t)size);
    if (stream->task == SERIALIZE_HASH && !stream->is_unhashed)
        stream->hash = mote_checksum(stream->hash, field, (size_t)size);
    stream->at += size;
    return NULL;
}

const uint8_t *mote_serialize_words(serializer *stream, void *words, size_t count) {
    return transfer(stream, words, (uint64_t)count * sizeof(uint32_t));
}

void mote_serialize_floats(serializer *stream, float *values, size_t count, float min, float max,
                           const char *what) {
    const uint8_t *found = mote_serialize_words(stream, values, count);
    if (!found || serializer_restores(stream))
        return;

    int faults = 0;
    for (size_t i = 0; i < count; i++) {
        float value = float_of_bits(serialized_word(found, i));
        faults |= !(value >= min) | !(value <= max);
    }
    mote_serialize_require(stream, !faults, what);
}

void mote_serialize_ints(serializer *stream, int32_t *values, size_t count, int32_t min,
                         int32_t max, const char *what) {
    const uint8_t *found = mote_serialize_words(stream, values, count);
    if (!found || serializer_restores(stream))
        return;

    int faults = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t value = (int32_t)serialized_word(found, i);
        faults |= (value < min) | (value > max);
    }
    mote_serialize_require(stream, !faults, what);
}

static void transfer_value(serializer *stream, void *field, void *value, size_t size) {
    const uint8_t *found = transfer(stream, field, size);
    memcpy(value, found ? (const void *)found : field, size);
}

uint32_t mote_serialize_word(serializer *stream, uint32_t *value) {
    uint32_t found;
    transfer_value(stream, value, &found, sizeof found);
    return found;
}

uint64_t mote_serialize_long(serializer *stream, uint64_t *value) {
    uint64_t found;
    transfer_value(stream, value, &found, sizeof found);
    return found;
}

int mote_serialize_int(serializer *stream, int *value, int min, int max, const char *what) {
    int32_t found;
    _Static_assert(sizeof found == sizeof *value, "an int is a word");
    transfer_value(stream, value, &found, sizeof found);
    mote_serialize_require(stream, found >= min && found <= max, what);
    return stream->has_failed ? min : found;
}

double mote_serialize_double(serializer *stream, double *value, double min, double max,
                             const char *what) {
    double found;
    transfer_value(stream, value, &found, sizeof found);
    mote_serialize_require(stream, found >= min && found <= max, what);
    return stream->has_failed ? min : found;
}

bool mote_serialize_flag(serializer *stream, bool *value) {
    bool found = mote_serialize_int(stream, &(int){*value}, 0, 1, "a flag");
    if (serializer_restores(stream))
        *value = found;
    return found;
}

int mote_serialize_count(serializer *stream, int *value, int max, const char *what) {
    int found = mote_serialize_int(stream, value, 0, max, what);
    return stream->task == SERIALIZE_LIMIT ? max : found;
}

int mote_serialize_rows(serializer *stream, int *value, int capacity, const char *what) {
    int count = mote_serialize_count(stream, value, MAX(capacity, stream->max_rows), what);
    stream->rows_needed = MAX(stream->rows_needed, count);
    return count;
}

serializer_name mote_serialize_name(serializer *stream, const char *name) {
    int length =
        mote_serialize_int(stream, &(int){(int)strlen(name)}, 0, INT32_MAX, "a name's length");
    const uint8_t *found =
        transfer(stream, serializer_reads(stream) ? NULL : (char *)name, (uint64_t)length);
    return stream->has_failed ? (serializer_name){"", 0}
                              : (serializer_name){found ? (const char *)found : name, length};
}

void mote_serialize_label(serializer *stream, const char *name, const char *what) {
    serializer_name found = mote_serialize_name(stream, name);
    if (stream->task != SERIALIZE_CHECK || is_named(found, name))
        return;

    char fault[2 * LONGEST_SHOWN_NAME + 32];
    snprintf(fault, sizeof fault, "is \"%.*s\" there, and \"%.*s\" here",
             MIN(found.length, LONGEST_SHOWN_NAME), found.text, LONGEST_SHOWN_NAME, name);
    refuse_field(stream, "of another effect", what, fault);
}

void mote_serialize_match(serializer *stream, uint32_t value, const char *what) {
    if (mote_serialize_word(stream, &(uint32_t){value}) != value)
        refuse_field(stream, "of another effect", what, "differs");
}
