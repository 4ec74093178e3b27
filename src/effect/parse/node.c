// Reads typed values from a description, with errors that say what was wanted.
#include "effect/parse/node.h"

#include "base/number.h"
#include "base/suggest.h"
#include "math/color.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

node *mote_node_scalar(arena *memory, const char *text, source_location where) {
    node *result = text ? NEW(memory, node) : NULL;
    if (result)
        *result = (node){
            .kind = NODE_SCALAR, .where = where, .scalar = {.text = text, .length = strlen(text)}};
    return result;
}

const entry *mote_node_entry(const node *map, const char *key) {
    for (int i = 0; map && map->kind == NODE_MAP && i < map->entries.count; i++)
        if (same_text(node_text(map->entries.items[i].key), key))
            return &map->entries.items[i];
    return NULL;
}

node *mote_node_get(const node *map, const char *key) {
    const entry *found = mote_node_entry(map, key);
    return found ? found->value : NULL;
}

static bool is_at_comment(const node *empty) {
    const char *rest = empty->where.source->text + empty->where.offset;
    return rest[strspn(rest, " \t")] == '#';
}

bool mote_node_unexpected(const node *found, const char *wanted, mote_error *error) {
    switch (found->kind) {
    case NODE_EMPTY:
        return FAIL_AT(error, found->where, "expected %s, but there is nothing here%s", wanted,
                       is_at_comment(found) ? "; # starts a comment, so put a colour in quotes"
                                            : "");
    case NODE_SCALAR:
        return FAIL_AT(error, found->where, "expected %s, not %s\"%.60s\"", wanted,
                       found->is_quoted ? "the text " : "", node_text(found));
    case NODE_LIST:
        return FAIL_AT(error, found->where, "expected %s, not a list of %d", wanted,
                       found->entries.count);
    default:
        return FAIL_AT(error, found->where, "expected %s, not a map", wanted);
    }
}

bool mote_node_check_kind(const node *value, node_kind kind, mote_error *error) {
    static const char *const wanted[] = {
        [NODE_SCALAR] = "a word or a text",
        [NODE_LIST] = "a list, with \"- \" before each item",
        [NODE_MAP] = "a map, such as {key: value}",
    };
    if (!value || value->kind == kind || (value->kind == NODE_EMPTY && kind != NODE_SCALAR))
        return true;
    return mote_node_unexpected(value, wanted[kind], error);
}

// -1 if it is not there, and then `search` has seen them all.
static int find_name(const char *const *names, suggestion *search) {
    for (int i = 0; names[i]; i++) {
        if (same_text(names[i], search->wrong))
            return i;
        mote_suggest(search, names[i]);
    }
    return -1;
}

bool mote_node_check_keys(const node *map, const char *const *keys, const char *owner,
                          mote_error *error) {
    if (!mote_node_check_kind(map, NODE_MAP, error))
        return false;

    for (int i = 0; map && i < map->entries.count; i++) {
        const node *key = map->entries.items[i].key;
        suggestion search = {.wrong = node_text(key)};
        if (find_name(keys, &search) < 0)
            return FAIL_AT(error, key->where, "%s has no key \"%s\"%s", owner, search.wrong,
                           mote_suggestion_hint(&search));
    }
    return true;
}

bool mote_node_choice(const node *value, const char *const *choices, const char *what, int *choice,
                      mote_error *error) {
    if (!value || !mote_node_check_kind(value, NODE_SCALAR, error))
        return !value;

    suggestion search = {.wrong = node_text(value)};
    int found = find_name(choices, &search);
    if (found < 0)
        return FAIL_AT(error, value->where, "no %s \"%s\"%s", what, search.wrong,
                       mote_suggestion_hint(&search));

    *choice = found;
    return true;
}

bool mote_node_bool(const node *value, const char *what, bool *truth, mote_error *error) {
    static const char *const truths[] = {"false", "true", NULL};
    int choice = *truth;
    bool read = mote_node_choice(value, truths, what, &choice, error);
    *truth = choice;
    return read;
}

static bool scan(const node *value, double *number) {
    const source *text = &value->scalar;
    return value->kind == NODE_SCALAR && !value->is_quoted && text->length > 0 &&
           mote_scan_double(text->text, text->text + text->length, number) == text->length;
}

bool mote_node_is_number(const node *value) {
    double number;
    return scan(value, &number);
}

bool mote_node_number(const node *value, double min, double max, double *number,
                      mote_error *error) {
    if (!value)
        return true;
    if (!scan(value, number))
        return mote_node_unexpected(value, "a number", error);

    if (*number < min && min == FLT_MIN)
        return FAIL_AT(error, value->where, "this must be above 0");
    if (*number < min)
        return FAIL_AT(error, value->where, "this must be at least %.10g", min);
    if (*number > max)
        return FAIL_AT(error, value->where, "this must be at most %.10g", max);
    return true;
}

bool mote_node_float(const node *value, double min, double max, float *number, mote_error *error) {
    double wide;
    if (!value || !mote_node_number(value, min, max, &wide, error))
        return !value;

    // Read afresh, since going through the double would round twice.
    mote_scan_float(node_text(value), node_text(value) + value->scalar.length, number);
    return isfinite(*number) || FAIL_AT(error, value->where, "this is too large for a float");
}

bool mote_node_integer(const node *value, int64_t min, int64_t max, int64_t *integer,
                       mote_error *error) {
    double number;
    if (!value)
        return true;
    if (!scan(value, &number) || number != floor(number))
        return mote_node_unexpected(value, "a whole number", error);
    if (!mote_node_number(value, (double)min, (double)max, &number, error))
        return false;

    *integer = (int64_t)number;
    return true;
}

bool mote_node_int(const node *value, int min, int max, int *integer, mote_error *error) {
    int64_t wide = *integer;
    bool read = mote_node_integer(value, min, max, &wide, error);
    *integer = (int)wide;
    return read;
}

bool mote_node_vector(const node *value, int size, float *vector, mote_error *error) {
    if (value && (value->kind != NODE_LIST || value->entries.count != size)) {
        char wanted[48];
        snprintf(wanted, sizeof wanted, "a list of %d numbers", size);
        return mote_node_unexpected(value, wanted, error);
    }

    for (int i = 0; value && i < size; i++)
        if (!mote_node_float(value->entries.items[i].value, -INFINITY, INFINITY, &vector[i], error))
            return false;
    return true;
}

bool mote_node_direction(const node *value, float direction[3], mote_error *error) {
    if (!value || !mote_node_vector(value, 3, direction, error))
        return !value;
    return direction[0] != 0 || direction[1] != 0 || direction[2] != 0 ||
           FAIL_AT(error, value->where, "this gives no direction");
}

bool mote_node_is_color(const node *value) {
    return value->kind == NODE_SCALAR && node_text(value)[0] == '#';
}

bool mote_node_color(const node *value, float rgba[4], mote_error *error) {
    if (!value)
        return true;

    rgba[3] = 1.0f;
    if (value->kind == NODE_LIST && (value->entries.count == 3 || value->entries.count == 4))
        return mote_node_vector(value, value->entries.count, rgba, error);

    size_t digits =
        mote_node_is_color(value) ? strspn(node_text(value) + 1, "0123456789abcdefABCDEF") : 0;
    if ((digits != 6 && digits != 8) || digits + 1 != value->scalar.length)
        return mote_node_unexpected(value, "a colour, \"#RRGGBB\" or \"#RRGGBBAA\"", error);

    unsigned long bytes = strtoul(node_text(value) + 1, NULL, 16);
    for (size_t i = 0; i < digits / 2; i++) {
        float encoded = (float)(bytes >> (4 * digits - 8 - 8 * i) & 0xff) / 255.0f;
        rgba[i] = i < 3 ? mote_srgb_to_linear(encoded) : encoded;
    }
    return true;
}

bool mote_node_operator(const node *item, const node **name, const node **parameters,
                        mote_error *error) {
    *name = item;
    *parameters = NULL;
    if (item->kind == NODE_SCALAR)
        return true;
    if (item->kind != NODE_MAP || item->entries.count == 0)
        return mote_node_unexpected(item, "an operator", error);

    *name = item->entries.items[0].key;
    *parameters = item->entries.items[0].value;
    if (item->entries.count > 1) {
        const node *stray = item->entries.items[1].key;
        return FAIL_AT(
            error, stray->where,
            "indent \"%s\" to make it a parameter of %s, or start a new item with \"- \"",
            node_text(stray), node_text(*name));
    }
    return mote_node_check_kind(*parameters, NODE_MAP, error);
}
