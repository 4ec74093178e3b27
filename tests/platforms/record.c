// Records a tape for platform_hashes: platform_record TAPE SCENE...
//
// It holds those scenes with fewer points, and two for each operator: with its defaults, and with
// other values. An operator that refuses the latter must be in one of the scenes. Run it in the
// checkout.
#include "io/scene/scene.h"
#include "io/scene/yaml_tree.h"
#include "io/text/text.h"
#include "mote/catalog.h"
#include "tape.h"

#include <stdlib.h>

#define FOLDER "tests/platforms/scenes/"
#define MAX_OPERATORS 1024
#define MAX_SIDE 24

// Of an emitter. They are odd, so that the last vector of a sweep is a part of one.
static const struct {
    const char *key;
    const char *most;
} limits[] = {{"count", "701"}, {"rate", "301"}};

typedef struct recorder {
    mote_context *context;
    mote_catalog *catalog;
    FILE *tape;
    bool is_covered[MAX_OPERATORS];
    int uncovered;
    mote_error error;
} recorder;

static bool is_named(const node *name, const char *text) {
    return name && name->kind == NODE_SCALAR && same_text(node_text(name), text);
}

static void cap(node *value, const char *most) {
    if (mote_node_is_number(value) && strtod(node_text(value), NULL) > strtod(most, NULL))
        value->scalar = (source){.name = value->scalar.name, .text = most, .length = strlen(most)};

    // In {keys: [[time, rate], ...]}, no time is as large as the limit.
    for (int i = 0; i < value->entries.count; i++)
        cap(value->entries.items[i].value, most);
}

// Every axis by the same factor, so that the cells keep their shape.
static void shrink_grid(const node *cells) {
    static char numbers[MAX_SIDE + 1][4];
    long longest = 0;
    for (int i = 0; i < cells->entries.count; i++)
        longest = MAX(longest, strtol(node_text(cells->entries.items[i].value), NULL, 10));

    for (int i = 0; longest > MAX_SIDE && i < cells->entries.count; i++) {
        node *side = cells->entries.items[i].value;
        long count = DIVIDE_UP(strtol(node_text(side), NULL, 10) * MAX_SIDE, longest);
        snprintf(numbers[count], sizeof numbers[count], "%d", (uint8_t)count);
        cap(side, numbers[count]);
    }
}

static void shrink(node *tree, bool is_emitter) {
    const node *cells = mote_node_get(mote_node_get(tree, "grid"), "cells");
    if (cells)
        shrink_grid(cells);

    for (int i = 0; i < tree->entries.count; i++) {
        const entry *each = &tree->entries.items[i];
        for (int k = 0; is_emitter && k < COUNT_OF(limits); k++)
            if (is_named(each->key, limits[k].key))
                cap(each->value, limits[k].most);
        shrink(each->value, is_emitter || is_named(each->key, "emit"));
    }
}

// An operator is an item of a system's list, or a key of the system itself, as `crowd` is.
static bool uses_operator(const node *scene, const char *name) {
    const node *systems = mote_node_get(scene, "systems");
    for (int s = 0; systems && s < systems->entries.count; s++) {
        const node *system = systems->entries.items[s].value;
        for (int k = 0; k < system->entries.count; k++) {
            const node *list = system->entries.items[k].value;
            for (int i = 0; list->kind == NODE_LIST && i < list->entries.count; i++)
                if (is_named(list->entries.items[i].value, name) ||
                    mote_node_entry(list->entries.items[i].value, name))
                    return true;
        }
        if (mote_node_entry(system, name))
            return true;
    }
    return false;
}

// Reads the file if there is no `text`.
static bool record_scene(recorder *r, const char *name, const char *text) {
    arena memory = {.context = r->context, .error = &r->error};
    source yaml = {.name = name, .text = text, .length = text ? strlen(text) : 0};
    bool is_read = text || mote_read_text(&memory, name, &yaml, &r->error);
    node *scene = is_read ? mote_read_yaml(&memory, &yaml, 0) : NULL;
    if (scene)
        shrink(scene, false);

    mote_effect *effect = scene ? tape_compile(r->context, &memory, scene, &name) : NULL;
    const mote_operator_info *each;
    for (int i = 0; effect && (each = mote_catalog_operator(r->catalog, i)); i++)
        r->is_covered[i] |= uses_operator(scene, each->name);

    bool ok = effect != NULL;
    mote_effect_destroy(effect);
    mote_arena_release(&memory);
    return ok;
}

// Many an operator does nothing by default.
static void vary_parameters(const mote_operator_info *info, const char *file, char *text,
                            size_t size) {
    static const struct {
        const char *type;
        const char *value;
        double least, greatest;
    } samples[] = {
        {"float", "0.7", 0.7, 0.7},
        {"vec2", "[0.2, 0.9]", 0.2, 0.9},
        {"vec3", "[0.3, 0.8, 0.5]", 0.3, 0.8},
        {"curve", "[0.1, 0.9, 0.4]", 0, 0},
        {"gradient", "['#ff8000', '#2040ff80']", 0, 0},
        {"file", NULL, 0, 0},
    };

    text[0] = 0;
    for (int i = 0; i < info->parameter_count; i++) {
        const mote_parameter_info *each = info->parameters[i];

        // Such a number is a choice of mode, which may not go with the others.
        if (same_text(each->type, "float") && !each->default_value[0])
            continue;

        for (int k = 0; k < COUNT_OF(samples); k++)
            if (same_text(each->type, samples[k].type) && each->min <= samples[k].least &&
                samples[k].greatest <= each->max && (samples[k].value || file))
                snprintf(text + strlen(text), size - strlen(text), "%s: %s, ", each->name,
                         samples[k].value ? samples[k].value : file);
    }
}

static bool takes_count(const mote_operator_info *info) {
    for (int i = 0; i < info->parameter_count; i++)
        if (same_text(info->parameters[i]->name, "count"))
            return same_text(info->lists, "emit");
    return false;
}

// Records the operator with these parameters, if it accepts them.
static bool try_operator(recorder *r, const mote_operator_info *info, const char *parameters,
                         bool *is_accepted) {
    static const char ball[] = "emit: [sphere: {name: ball, radius: 1.5, count: 101, speed: 3, "
                               "spread: 180, life: {between: [0.3, 1]}}], ";
    char text[2048];
    snprintf(text, sizeof text,
             "{mote: 1, seconds: 0.4, systems: [{name: s, %s%.*s: [%s: {%s%s}]}]}",
             same_text(info->lists, "emit") ? "" : ball, (int)strcspn(info->lists, " "),
             info->lists, info->name, parameters, takes_count(info) ? "count: 101" : "");

    char name[128];
    snprintf(name, sizeof name, FOLDER "%s%s", info->name, parameters[0] ? ", varied" : "");
    mote_scene_desc desc = mote_scene_defaults();
    desc.text = text;
    mote_effect *trial = mote_effect_load(r->context, name, &desc, NULL);
    if (!trial)
        return true;

    mote_effect_destroy(trial);
    *is_accepted = true;
    return record_scene(r, name, text);
}

static bool record_operator(recorder *r, const mote_operator_info *info, bool is_covered) {
    static const char *const files[] = {"tetrahedron.obj", "hills.png", "wind.fga", "ions.csv",
                                        NULL};

    bool has_defaults = false;
    bool is_varied = false;
    bool ok = try_operator(r, info, "", &has_defaults);
    for (int i = 0; ok && !is_varied && i < COUNT_OF(files); i++) {
        char parameters[1024];
        vary_parameters(info, files[i], parameters, sizeof parameters);
        ok = try_operator(r, info, parameters, &is_varied);
    }

    if (!is_covered && !is_varied) {
        fprintf(stderr, "no scene uses %s\n", info->name);
        r->uncovered++;
    }
    return ok;
}

static bool record_all(recorder *r, char **paths) {
    tape_start(r->tape, &mote_file_assets);
    for (; *paths; paths++)
        if (!record_scene(r, *paths, NULL))
            return false;

    const mote_operator_info *each;
    for (int i = 0; (each = mote_catalog_operator(r->catalog, i)); i++)
        if (!record_operator(r, each, r->is_covered[i]))
            return false;
    return r->uncovered == 0 || FAIL(&r->error, MOTE_ERROR_INPUT, "use each of them in " FOLDER);
}

int main(int count, char **arguments) {
    static recorder r;
    r.tape = count > 2 ? fopen(arguments[1], "wb") : NULL;
    if (!r.tape) {
        fprintf(stderr, "usage: platform_record TAPE SCENE..., with a TAPE that can be written\n");
        return 2;
    }

    r.context = mote_context_create(NULL, &r.error);
    r.catalog = r.context ? mote_catalog_create(r.context, &r.error) : NULL;
    bool ok = r.catalog && record_all(&r, arguments + 2);
    if (!ok) {
        char text[MOTE_ERROR_TEXT_SIZE];
        fprintf(stderr, "%s\n", mote_error_format(&r.error, text, sizeof text));
    }

    mote_catalog_destroy(r.catalog);
    mote_context_destroy(r.context);
    return fclose(r.tape) == 0 && ok ? 0 : 1;
}
