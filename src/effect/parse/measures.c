// Reads the scene's `measures`: totals, means and bounds over a system's points. Each is an
// attribute of a last system of one cell, which the measured system scatters into. So snapshots,
// hashes and the host reach a measure as they do any attribute.
#include "effect/planning.h"

#define MAX_MEASURES 256

// In the order of scatter_kind, and then the key that they share.
static const char *const keys[] = {"total", "min", "max", "mean", "of", NULL};

static node *add_entry(arena *memory, node *parent, const char *key, node_kind kind,
                       const char *text) {
    node *added = parent ? mote_node_scalar(memory, text, parent->where) : NULL;
    node *name = added && key ? mote_node_scalar(memory, key, parent->where) : NULL;
    if (!added || (key && !name) || !PUSH(memory, parent->entries, (entry){name, added}))
        return NULL;

    added->kind = kind;
    return added;
}

// {name: measures, grid: {cells: [1, 1]}, draw: []}
const node *mote_describe_measures(arena *memory, source_location where) {
    node *system = NEW(memory, node);
    if (system)
        *system = (node){.kind = NODE_MAP, .where = where};

    node *grid = add_entry(memory, system, "grid", NODE_MAP, "");
    node *cells = add_entry(memory, grid, "cells", NODE_LIST, "");
    for (int axis = 0; axis < 2; axis++)
        if (!add_entry(memory, cells, NULL, NODE_SCALAR, "1"))
            return NULL;
    return add_entry(memory, system, "name", NODE_SCALAR, "measures") &&
                   add_entry(memory, system, "draw", NODE_LIST, "")
               ? system
               : NULL;
}

static bool check_name(const compiler *c, const node *name) {
    bool is_taken = mote_node_get(c->parameter_map, node_text(name));
    for (int i = 0; i < c->effect->info.system_count; i++)
        is_taken |= mote_find_attribute(&c->plans[i], node_text(name)) >= 0;
    return mote_check_identifier(name, c->error) &&
           (!is_taken ||
            FAIL_AT(c->error, name->where,
                    "\"%s\" is already an attribute or a parameter; give the measure another name",
                    node_text(name)));
}

// Returns the node of what is measured, or NULL after reporting.
static const node *read_keys(const compiler *c, const node *given, measure_plan *read) {
    const node *of = mote_node_get(given, "of");
    if (!mote_node_check_keys(given, keys, "a measure", c->error) ||
        !mote_read_system_name(c, of, &read->source))
        return NULL;

    if (given->entries.count != 1 + (of != NULL) || (!of && listed_system_count(c->effect) > 1)) {
        (void)FAIL_AT(
            c->error, given->where,
            "a measure has one of `total`, `mean`, `min` and `max`, and `of` to name its system");
        return NULL;
    }

    while (!mote_node_get(given, keys[read->kind]))
        read->kind++;
    return mote_node_get(given, keys[read->kind]);
}

static bool read_measure(compiler *c, entry given) {
    measure_plan read = {0};
    const char *name = node_text(given.key);
    const node *measured = check_name(c, given.key) ? read_keys(c, given.value, &read) : NULL;
    value_site site = {c, &c->plans[read.source], LIST_INIT, "measures"};
    const glsl_type *type = measured ? mote_infer_type(&site, measured) : NULL;
    if (!type)
        return false;
    if (!is_vector(type) || type->scalar == SCALAR_BOOL)
        return FAIL_AT(c->error, measured->where,
                       "a measure is a number or a vector, not %s; to count, total float(...)",
                       type->name);

    parameter wanted = mote_plain_parameter(name, vector_type(SCALAR_FLOAT, type->size));
    int holder = listed_system_count(c->effect);
    parameter_value *result = NEW(c->scratch, parameter_value);
    read.measured = mote_read_value(&site, &wanted, measured, measured->where);
    read.attribute = read.measured ? mote_add_attribute(&c->plans[holder], name, wanted.type) : -1;
    if (!result || read.attribute < 0)
        return false;

    *result = (parameter_value){.kind = VALUE_MEASURE,
                                .type = wanted.type,
                                .where = given.key->where,
                                .system = holder,
                                .attribute = read.attribute};
    glsl_external external = {
        name, wanted.type, STORAGE_EXTERNAL, mote_register_value(c, result), true, 0};
    return external.handle >= 0 && PUSH(c->scratch, c->measure_names, external) &&
           PUSH(c->scratch, c->measures, read);
}

bool mote_read_measures(compiler *c, const node *map) {
    if (map && map->entries.count > MAX_MEASURES)
        return FAIL_LIMIT(c->error, map->where, "a scene can have at most %d measures",
                          MAX_MEASURES);

    for (int i = 0; map && i < map->entries.count; i++)
        if (!read_measure(c, map->entries.items[i]))
            return false;
    return true;
}
