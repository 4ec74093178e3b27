// Parses JSON with Jansson, and reads its members with their types checked.
#include "io/text/json.h"

#include "io/text/text.h"

#include <math.h>

bool mote_json_fail(json_reader *reader, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    if (!reader->has_failed)
        mote_vreport(reader->work->error, MOTE_ERROR_INPUT,
                     (source_location){&(source){.name = reader->path}, 0}, format, arguments);
    va_end(arguments);

    reader->has_failed = true;
    return false;
}

json_t *mote_parse_json(json_reader *reader, const file_contents *file) {
    mote_error *error = reader->work->error;
    source text;
    if (!json_track(reader, mote_decode_text(reader->work, file, &text, error)))
        return NULL;

    json_error_t fault;
    json_t *root = json_loadb(text.text, text.length, JSON_DECODE_INT_AS_REAL, &fault);
    if (json_is_object(root))
        return root;

    reader->has_failed = true;
    source_location where = {&text, root ? 0 : (size_t)MAX(fault.position - 1, 0)};
    if (root)
        (void)FAIL_AT(error, where, "expected a JSON object");
    else if (json_error_code(&fault) == json_error_out_of_memory)
        (void)FAIL_MEMORY(error);
    else if (json_error_code(&fault) == json_error_stack_overflow)
        (void)FAIL_LIMIT(error, where, "JSON may have at most %d levels of nesting",
                         JSON_PARSER_MAX_DEPTH);
    else if (json_error_code(&fault) == json_error_premature_end_of_input)
        (void)FAIL_AT(error, where, "the file is cut off: %s", fault.text);
    else
        (void)FAIL_AT(error, where, "this is not valid JSON: %s", fault.text);

    json_decref(root);
    return NULL;
}

json_t *mote_json_member(json_reader *reader, const json_t *object, const char *key,
                         json_type type) {
    static const char *const names[] = {[JSON_OBJECT] = "an object",
                                        [JSON_ARRAY] = "a list",
                                        [JSON_STRING] = "text",
                                        [JSON_REAL] = "a number"};
    if (object && !json_is_object(object))
        mote_json_fail(reader, "expected an object, which may have \"%s\"", key);

    json_t *member = json_object_get(object, key);
    if (!member || json_is_null(member))
        return NULL;
    if (json_typeof(member) == type)
        return member;

    mote_json_fail(reader, "\"%s\" must be %s", key, names[type]);
    return NULL;
}

const char *mote_json_text(json_reader *reader, const json_t *object, const char *key,
                           const char *fallback) {
    const json_t *member = mote_json_member(reader, object, key, JSON_STRING);
    return member ? json_string_value(member) : fallback;
}

double mote_json_number(json_reader *reader, const json_t *object, const char *key,
                        double fallback) {
    const json_t *member = mote_json_member(reader, object, key, JSON_REAL);
    return member ? json_real_value(member) : fallback;
}

int64_t mote_json_whole(json_reader *reader, const json_t *object, const char *key, int64_t min,
                        int64_t max, int64_t fallback) {
    double number = mote_json_number(reader, object, key, NAN);
    if (number >= (double)min && number <= (double)max && number == floor(number))
        return (int64_t)number;

    if (!isnan(number))
        mote_json_fail(reader, "\"%s\" must be a whole number from %lld to %lld, not %.17g", key,
                       (long long)min, (long long)max, number);
    else if (fallback == REQUIRED)
        mote_json_fail(reader, "\"%s\" is missing", key);
    return fallback == REQUIRED ? 0 : fallback;
}

bool mote_json_numbers(json_reader *reader, const json_t *object, const char *key, int count,
                       double *numbers) {
    const json_t *list = json_list(reader, object, key);
    if (!list)
        return false;

    for (int i = 0; i < count; i++) {
        const json_t *item = json_array_get(list, (size_t)i);
        if (!json_is_real(item) || json_array_size(list) != (size_t)count)
            return mote_json_fail(reader, "\"%s\" must be a list of %d numbers", key, count);
        numbers[i] = json_real_value(item);
    }
    return true;
}
