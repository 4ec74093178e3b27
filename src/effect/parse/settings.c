// Changes a description by path, as `--set` does. The compiler then checks the result as it would
// any scene.
#include "base/suggest.h"
#include "effect/planning.h"

#include <stdlib.h>

#define MAX_PARTS 6

typedef struct setting {
    arena *memory;
    node *parts[MAX_PARTS];
    int part_count;
} setting;

static bool split_path(setting *s, const node *path) {
    for (size_t start = 0; start <= path->scalar.length;) {
        size_t length = strcspn(node_text(path) + start, ".");
        source_location where = {path->where.source, path->where.offset + start};
        if (length == 0 || s->part_count == MAX_PARTS)
            return FAIL_AT(s->memory->error, where, "expected SYSTEM.OPERATOR.PARAMETER=VALUE");

        const char *text = mote_arena_text(s->memory, node_text(path) + start, length);
        node *part = mote_node_scalar(s->memory, text, where);
        if (!part)
            return false;
        s->parts[s->part_count++] = part;
        start += length + 1;
    }
    return true;
}

// An alias may share a node with other places, so whatever is on the path is copied first.
static node *unshare(arena *memory, node **slot) {
    const node *shared = *slot;
    node *copy = NEW(memory, node);
    if (!copy)
        return NULL;

    *copy = *shared;
    memset(&copy->entries, 0, sizeof copy->entries);
    for (int i = 0; i < shared->entries.count; i++)
        if (!PUSH(memory, copy->entries, shared->entries.items[i]))
            return NULL;

    *slot = copy;
    return copy;
}

static node **slot_in_list(arena *memory, node *list, const node *number) {
    char *end;
    long index = strtol(node_text(number), &end, 10);
    if (!*end && index >= 0 && index < list->entries.count)
        return &list->entries.items[index].value;

    (void)FAIL_AT(memory->error, number->where, "this list has %d items, numbered from 0",
                  list->entries.count);
    return NULL;
}

// The slot of a key's value, which is added empty if need be.
static node **slot_of(arena *memory, node *map, node *key) {
    if (map && map->kind == NODE_LIST && strspn(node_text(key), "0123456789") > 0)
        return slot_in_list(memory, map, key);

    // An operator that is only a name stands for a map with that key.
    if (map && map->kind == NODE_SCALAR && same_text(node_text(map), node_text(key)))
        map->kind = NODE_EMPTY;
    if (!map || !mote_node_check_kind(map, NODE_MAP, memory->error))
        return NULL;

    map->kind = NODE_MAP;
    const entry *known = mote_node_entry(map, node_text(key));
    if (known)
        return &map->entries.items[known - map->entries.items].value;

    node *empty = NEW(memory, node);
    if (!empty || !PUSH(memory, map->entries, (entry){key, empty}))
        return NULL;

    empty->where = key->where;
    return &map->entries.items[map->entries.count - 1].value;
}

static node *descend(arena *memory, node *map, node *key) {
    node **slot = slot_of(memory, map, key);
    return slot ? unshare(memory, slot) : NULL;
}

static node *descend_by_name(arena *memory, node *map, const char *name, source_location where) {
    node *key = mote_node_scalar(memory, name, where);
    return key ? descend(memory, map, key) : NULL;
}

// Follows the path's parts from `first` on as plain keys.
static bool put(const setting *s, node *map, int first, node *value) {
    for (int i = first; i < s->part_count - 1; i++)
        map = descend(s->memory, map, s->parts[i]);

    node **slot = slot_of(s->memory, map, s->parts[s->part_count - 1]);
    if (slot)
        *slot = value;
    return slot != NULL;
}

// The position in a list of the system or operator with the name being searched for, or -1.
static int find_item(const node *list, bool of_operators, suggestion *search) {
    for (int i = 0; list && list->kind == NODE_LIST && i < list->entries.count; i++) {
        const node *kind = NULL;
        const node *map = list->entries.items[i].value;
        if (of_operators && !mote_node_operator(map, &kind, &map, NULL))
            continue;

        const node *name = mote_node_get(map, "name") ? mote_node_get(map, "name") : kind;
        if (name && name->kind == NODE_SCALAR && same_text(node_text(name), search->wrong))
            return i;
        if (name && name->kind == NODE_SCALAR)
            mote_suggest(search, node_text(name));
    }
    return -1;
}

static node *descend_to_item(const setting *s, node *map, const char *list_name, int index) {
    node *list = descend_by_name(s->memory, map, list_name, map->where);
    return list ? unshare(s->memory, &list->entries.items[index].value) : NULL;
}

static bool set_in_operator(const setting *s, node *item, node *value) {
    node *kind = item->kind == NODE_SCALAR
                     ? mote_node_scalar(s->memory, node_text(item), item->where)
                     : item->entries.items[0].key;
    if (!kind)
        return false;

    node *parameters = descend(s->memory, item, kind);
    if (same_text(node_text(kind), "kernel") &&
        !mote_has_word("file code name uniforms inputs passes region", node_text(s->parts[2])))
        parameters = descend_by_name(s->memory, parameters, "uniforms", s->parts[2]->where);
    return put(s, parameters, 2, value);
}

static bool set_in_system(const setting *s, node *system, node *value) {
    if (s->part_count == 2 || same_text(node_text(s->parts[1]), "attributes"))
        return put(s, system, 1, value);

    suggestion search = {.wrong = node_text(s->parts[1])};
    for (int kind = 0; kind <= LIST_KINDS; kind++) {
        const char *list = kind < LIST_KINDS ? mote_list_names[kind] : "draw";
        int index = find_item(mote_node_get(system, list), true, &search);
        if (index >= 0) {
            node *item = descend_to_item(s, system, list, index);
            return item && set_in_operator(s, item, value);
        }
    }

    // A system without `draw` has sprites all the same.
    if (same_text(search.wrong, "sprites") && !mote_node_get(system, "draw")) {
        node *list = descend_by_name(s->memory, system, "draw", s->parts[1]->where);
        if (!list || !PUSH(s->memory, list->entries, (entry){NULL, s->parts[1]}))
            return false;
        list->kind = NODE_LIST;
        return set_in_system(s, system, value);
    }
    if (mote_node_get(system, search.wrong))
        return put(s, system, 1, value);

    return FAIL_AT(s->memory->error, s->parts[1]->where, "%s has no operator \"%s\"%s",
                   node_text(s->parts[0]), search.wrong, mote_suggestion_hint(&search));
}

// A control that is given another constant keeps its limits, its OSC address and its MIDI number.
static bool set_parameter(setting *s, node *parameters, node *value) {
    node *constant = mote_node_get(value, "type") ? mote_node_get(value, "value") : value;
    if (!constant || constant->kind == NODE_MAP || mote_is_expression(constant) ||
        !mote_is_control(mote_node_get(parameters, node_text(s->parts[0]))))
        return put(s, parameters, 0, value);

    s->parts[s->part_count++] = mote_node_scalar(s->memory, "value", value->where);
    return s->parts[1] && put(s, parameters, 0, constant);
}

bool mote_apply_setting(arena *memory, node *scene, const node *path, node *value) {
    setting s = {.memory = memory};
    if (!split_path(&s, path))
        return false;

    const char *first = node_text(s.parts[0]);
    suggestion search = {.wrong = first};
    if (s.part_count == 1) {
        const node *own = mote_node_get(scene, "parameters");
        if (mote_node_get(own, first))
            return set_parameter(&s, descend_by_name(memory, scene, "parameters", path->where),
                                 value);

        for (int i = 0; own && own->kind == NODE_MAP && i < own->entries.count; i++)
            mote_suggest(&search, node_text(own->entries.items[i].key));
        if (search.nearest &&
            !mote_has_word("seed step_rate substeps seconds prewarm max_iterations audio", first))
            return FAIL_AT(memory->error, path->where, "the scene has no parameter \"%s\"%s", first,
                           mote_suggestion_hint(&search));
        return put(&s, scene, 0, value);
    }

    int index = find_item(mote_node_get(scene, "systems"), false, &search);
    if (index >= 0) {
        node *system = descend_to_item(&s, scene, "systems", index);
        return system && set_in_system(&s, system, value);
    }
    if (mote_has_word("camera render", first))
        return put(&s, scene, 0, value);

    mote_suggest(&search, "camera");
    mote_suggest(&search, "render");
    return FAIL_AT(memory->error, path->where, "no system \"%s\"%s", first,
                   mote_suggestion_hint(&search));
}
