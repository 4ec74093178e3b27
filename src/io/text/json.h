// Parses JSON with Jansson, and reads its members with their types checked.
#pragma once

#include "io/os/file.h"

#include <jansson.h>

// A getter that meets the wrong type reports it, and returns its fallback. Only the first fault is
// kept, so a reader may check `has_failed` after several calls, but before it uses their values.
typedef struct json_reader {
    arena *work; // takes any error
    const char *path;
    bool has_failed;
} json_reader;

// Overwrites the file's bytes. The result is an object, or NULL; free it with json_decref.
json_t *mote_parse_json(json_reader *reader, const file_contents *file);

// Always false.
bool mote_json_fail(json_reader *reader, const char *format, ...) PRINTF_LIKE(2);

// For a call that has reported its own error.
static inline bool json_track(json_reader *reader, bool succeeded) {
    reader->has_failed |= !succeeded;
    return succeeded;
}

// A fallback for a member that must be there. The getter returns 0 if it is not.
#define REQUIRED INT64_MIN

// Each takes a NULL `object` for an empty one, and null for a member that is not there.
json_t *mote_json_member(json_reader *reader, const json_t *object, const char *key,
                         json_type type);
const char *mote_json_text(json_reader *reader, const json_t *object, const char *key,
                           const char *fallback);
double mote_json_number(json_reader *reader, const json_t *object, const char *key,
                        double fallback);
int64_t mote_json_whole(json_reader *reader, const json_t *object, const char *key, int64_t min,
                        int64_t max, int64_t fallback);

// Returns whether the member is there, and otherwise leaves `numbers` alone.
bool mote_json_numbers(json_reader *reader, const json_t *object, const char *key, int count,
                       double *numbers);

#define json_list(reader, object, key) mote_json_member(reader, object, key, JSON_ARRAY)
#define json_map(reader, object, key) mote_json_member(reader, object, key, JSON_OBJECT)
