// Collects a scene from a host's calls, and turns it into a description.
#include "effect/parse/draft.h"

#include "data/map_rows.h"
#include "effect/effect.h"
#include "effect/text.h"

#include <math.h>
#include <stdio.h>

#define MAX_DEPTH 32

typedef struct draft_root draft_root;

struct mote_draft {
    draft_root *root;
    node_kind kind;
    int depth;
    const char *key;  // NULL in a list
    const char *text; // of a scalar
    LIST(mote_draft *) children;
};

struct draft_root {
    mote_draft scene;
    mote_context *context;
    arena memory; // holds this too
    mote_error failure;
};

mote_draft *mote_draft_create(mote_context *context, mote_error *error) {
    if (!context) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the context is NULL");
        return NULL;
    }

    arena memory = {.context = context, .error = error};
    draft_root *root = NEW(&memory, draft_root);
    if (!root)
        return NULL;

    *root = (draft_root){
        .scene = {.root = root, .kind = NODE_MAP}, .context = context, .memory = memory};
    root->memory.error = &root->failure;
    if (mote_draft_number(&root->scene, "mote", 1))
        return &root->scene;

    mote_draft_destroy(&root->scene);
    (void)FAIL_MEMORY(error);
    return NULL;
}

void mote_draft_destroy(mote_draft *scene) {
    if (scene && scene->depth == 0)
        mote_arena_release(&scene->root->memory);
}

static bool is_open(const mote_draft *draft) {
    return draft && draft->root->failure.status == MOTE_OK;
}

static bool refuse(const mote_draft *to, const char *key, const char *reason) {
    return FAIL(&to->root->failure, MOTE_ERROR_ARGUMENT,
                "cannot add %.100s to the draft's %.100s: %s", key ? key : "an item",
                to->key         ? to->key
                : to->depth > 0 ? "item"
                                : "scene",
                reason);
}

static bool check_can_add(const mote_draft *to, const char *key) {
    if (to->kind == NODE_MAP && !key)
        return refuse(to, key, "it is a map, which needs a key");
    if (to->kind != NODE_MAP && key)
        return refuse(to, key, "it is a list, which takes a NULL key");
    return to->depth < MAX_DEPTH || refuse(to, key, "it is nested too deeply");
}

static mote_draft **find(const mote_draft *map, const char *key) {
    for (int i = 0; key && i < map->children.count; i++)
        if (same_text(map->children.items[i]->key, key))
            return &map->children.items[i];
    return NULL;
}

// A replaced entry stays in memory, since the host may still hold it.
static mote_draft *add(mote_draft *to, const char *key, node_kind kind, bool replaces) {
    if (!is_open(to) || !check_can_add(to, key))
        return NULL;

    mote_draft **known = find(to, key);
    if (known && !replaces && (*known)->kind == kind)
        return *known;

    arena *memory = &to->root->memory;
    mote_draft *child = NEW(memory, mote_draft);
    const char *own_key = key ? mote_arena_text(memory, key, strlen(key)) : NULL;
    if (!child || (key && !own_key) || (!known && !PUSH(memory, to->children, child)))
        return NULL;

    *child = (mote_draft){.root = to->root, .kind = kind, .depth = to->depth + 1, .key = own_key};
    if (known)
        *known = child;
    return child;
}

mote_draft *mote_draft_map(mote_draft *to, const char *key) {
    return add(to, key, NODE_MAP, false);
}

mote_draft *mote_draft_list(mote_draft *to, const char *key) {
    return add(to, key, NODE_LIST, false);
}

mote_draft *mote_draft_operator(mote_draft *system, const char *list, const char *name) {
    return mote_draft_map(mote_draft_map(mote_draft_list(system, list), NULL), name);
}

bool mote_draft_text(mote_draft *to, const char *key, const char *text) {
    mote_draft *child = add(to, key, NODE_SCALAR, true);
    if (!child)
        return false;
    if (!text)
        return refuse(to, key, "the text is NULL");

    child->text = mote_arena_text(&to->root->memory, text, strlen(text));
    return child->text != NULL;
}

static bool add_number(mote_draft *to, const char *key, double value, int digits) {
    if (is_open(to) && !isfinite(value))
        return refuse(to, key, "the number is not finite");

    char text[NUMBER_TEXT_SIZE];
    mote_print_number(text, digits, value);
    return mote_draft_text(to, key, text);
}

bool mote_draft_number(mote_draft *to, const char *key, double value) {
    return add_number(to, key, value, 17);
}

bool mote_draft_numbers(mote_draft *to, const char *key, const float *values, int count) {
    mote_draft *list = add(to, key, NODE_LIST, true);
    if (list && (!values || count < 0))
        return refuse(to, key, "the values are NULL, or their count is below 0");

    for (int i = 0; list && i < count; i++)
        add_number(list, NULL, values[i], 9);
    return is_open(list);
}

// A draft has no text to point into, so each node has a source of its own that is named by its
// path. A slash in that would count as a folder's.
static const char *extend_path(arena *memory, const char *path, const char *joint,
                               const char *key) {
    char *longer = mote_format_text(memory, "%s%s%s", path, joint, key);
    for (char *at = longer ? longer + strlen(path) : NULL; at && *at; at++)
        if (*at == '/')
            *at = '_';
    return longer;
}

static node *make_node(arena *memory, node_kind kind, const char *path, const char *text) {
    node *result = NEW(memory, node);
    source *label = NEW(memory, source);
    size_t length = text ? strlen(text) : 0;
    const char *own_text = mote_arena_text(memory, text ? text : "", length);
    if (!path || !result || !label || !own_text)
        return NULL;

    label->name = path;
    *result = (node){.kind = kind,
                     .where = {label, 0},
                     .scalar = {.name = path, .text = own_text, .length = length}};
    return result;
}

static node *describe(arena *memory, const mote_draft *from, const char *path, const char *joint) {
    node *result = make_node(memory, from->kind, path, from->text);
    for (int i = 0; result && i < from->children.count; i++) {
        const mote_draft *child = from->children.items[i];
        char number[16];
        snprintf(number, sizeof number, "%d", i);

        const char *longer = extend_path(memory, path, joint, child->key ? child->key : number);
        entry item = {child->key ? make_node(memory, NODE_SCALAR, longer, child->key) : NULL,
                      describe(memory, child, longer, ".")};
        if ((child->key && !item.key) || !item.value || !PUSH(memory, result->entries, item))
            return NULL;
    }
    return result;
}

static bool check_root(const mote_draft *scene, mote_error *error) {
    if (!scene || scene->depth > 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the draft is NULL, or only a part of a scene");
    if (!is_open(scene) && error)
        *error = scene->root->failure;
    return is_open(scene);
}

node *mote_describe_draft(arena *memory, const mote_draft *scene, const char *path) {
    if (!check_root(scene, memory->error))
        return NULL;
    return describe(memory, scene, extend_path(memory, path ? path : "", "", ""), path ? ":" : "");
}

static bool refuse_file(arena *memory, const char *name, source_location where) {
    return FAIL_AT(memory->error, where,
                   "mote_effect_create reads no files; for \"%s\", give mote_effect_load the draft",
                   name);
}

static const source *no_text(arena *memory, const char *name, source_location where) {
    refuse_file(memory, name, where);
    return NULL;
}

static bool no_points(arena *memory, const char *name, source_location where,
                      const double origin[3], const char *const *declared, table *points) {
    (void)origin, (void)declared, (void)points;
    return refuse_file(memory, name, where);
}

static bool no_map(map_draft *map, const char *name, source_location where) {
    return refuse_file(map->memory, name, where);
}

static bool no_texture(arena *memory, const char *name, source_location where, texels *grid) {
    (void)grid;
    return refuse_file(memory, name, where);
}

// NOLINTBEGIN(readability-non-const-parameter)
static bool no_video(arena *memory, const char *name, source_location where, int width,
                     texels *frames, float *fps) {
    (void)width, (void)frames, (void)fps;
    return refuse_file(memory, name, where);
}
// NOLINTEND(readability-non-const-parameter)

static bool no_mesh(arena *memory, const char *name, source_location where, const double origin[3],
                    mesh_geometry *read) {
    (void)origin, (void)read;
    return refuse_file(memory, name, where);
}

static bool no_keys(arena *memory, const char *name, source_location where, key_rows *rows) {
    (void)rows;
    return refuse_file(memory, name, where);
}

static const char *no_sound(arena *memory, const char *name, source_location where,
                            const sound_band *bands, int band_count, key_rows *levels) {
    (void)bands, (void)band_count, (void)levels;
    refuse_file(memory, name, where);
    return NULL;
}

static bool no_lettering(arena *memory, const lettering *wanted, source_location where,
                         texels *image) {
    (void)image;
    return refuse_file(memory, wanted->font, where);
}

mote_effect *mote_effect_create(const mote_draft *scene, mote_error *error) {
    static const asset_reader no_assets = {no_text, no_points, no_map,   no_texture,  no_video,
                                           no_mesh, no_keys,   no_sound, no_lettering};
    if (!check_root(scene, error))
        return NULL;

    // The compiler reads its own errors, so it always needs somewhere to put them.
    mote_error failure = {0};
    mote_context *context = scene->root->context;
    arena memory = {.context = context, .error = &failure};
    const node *description = mote_describe_draft(&memory, scene, NULL);
    mote_effect *effect =
        description ? mote_effect_compile(context, &memory, description, &no_assets, true) : NULL;

    mote_arena_release(&memory);
    if (!effect && error)
        *error = failure;
    return effect;
}
