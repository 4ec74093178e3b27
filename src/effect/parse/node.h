// The description of an effect: a tree of maps, lists and scalars, each with its source location.
#pragma once

#include "base/error.h"
#include "base/memory.h"

typedef enum node_kind {
    NODE_EMPTY, // a key with nothing after it, which can stand for an empty map or list
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAP,
} node_kind;

typedef struct node node;

typedef struct entry {
    node *key; // a scalar; NULL in a list
    node *value;
} entry;

struct node {
    node_kind kind;
    source_location where;
    source scalar;
    bool is_quoted; // and so not a number
    LIST(entry) entries;
};

static inline const char *node_text(const node *scalar) {
    return scalar->scalar.text;
}

// The node points to `text` without copying it. Returns NULL if `text` is NULL, or if out of
// memory.
node *mote_node_scalar(arena *memory, const char *text, source_location where);

// NULL if there is no such key, or no map.
const entry *mote_node_entry(const node *map, const char *key);
node *mote_node_get(const node *map, const char *key);

// The readers below report to `error`, and leave the result alone for a NULL node. A list of names
// ends with NULL.

// Reports `expected WANTED, not` whatever the node is. Always false.
bool mote_node_unexpected(const node *found, const char *wanted, mote_error *error);

// `owner` is for the message: "a system".
bool mote_node_check_keys(const node *map, const char *const *keys, const char *owner,
                          mote_error *error);
bool mote_node_check_kind(const node *value, node_kind kind, mote_error *error);

bool mote_node_is_number(const node *value);
bool mote_node_is_color(const node *value);

bool mote_node_number(const node *value, double min, double max, double *number, mote_error *error);
bool mote_node_float(const node *value, double min, double max, float *number, mote_error *error);
bool mote_node_integer(const node *value, int64_t min, int64_t max, int64_t *integer,
                       mote_error *error);
bool mote_node_int(const node *value, int min, int max, int *integer, mote_error *error);
bool mote_node_vector(const node *value, int size, float *vector, mote_error *error);
bool mote_node_direction(const node *value, float direction[3], mote_error *error);
bool mote_node_bool(const node *value, const char *what, bool *truth, mote_error *error);
bool mote_node_choice(const node *value, const char *const *choices, const char *what, int *choice,
                      mote_error *error);

// sRGB "#RRGGBB[AA]", or a list of three or four linear values. The result is linear.
bool mote_node_color(const node *value, float rgba[4], mote_error *error);

// An item of a list of operators: `name` alone, or `name: {parameters}`. `parameters` may come
// back NULL.
bool mote_node_operator(const node *item, const node **name, const node **parameters,
                        mote_error *error);
