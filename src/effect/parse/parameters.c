// Reads the scene's `parameters`, each after those that it is an expression of.
#include "base/ascii.h"
#include "effect/assets/assets.h"
#include "effect/planning.h"

#include <math.h>

#define MAX_DEPTH 32 // of parameters that are expressions of one another
#define MAX_MIDI_CONTROL 119

typedef enum progress {
    UNREAD,
    BEING_READ,
    READ
} progress;

typedef struct parameter_reader {
    compiler *compiler;
    const node *map;
    progress *states; // for each entry
    scene_sound sound;
} parameter_reader;

static bool read_parameter(parameter_reader *reader, int index, int depth);

static bool read_named(parameter_reader *reader, const node *user, const char *name, size_t length,
                       int depth) {
    compiler *c = reader->compiler;
    const node *map = reader->map;
    if (!mote_spend_effort(&c->effort, (int64_t)map->entries.count * EFFORT_COMPARISON,
                           user->where))
        return false;

    for (int i = 0; i < map->entries.count; i++) {
        const source *key = &map->entries.items[i].key->scalar;
        if (key->length != length || memcmp(key->text, name, length) != 0)
            continue;
        if (reader->states[i] == BEING_READ)
            return FAIL_AT(c->error, user->where, "\"%s\" depends on itself", key->text);
        if (depth == MAX_DEPTH)
            return FAIL_LIMIT(c->error, user->where,
                              "parameters can depend on one another at most %d deep", MAX_DEPTH);
        return read_parameter(reader, i, depth + 1);
    }
    return true;
}

// Reads the parameters that a value's expressions name. A word after a dot is a swizzle.
static bool read_needed(parameter_reader *reader, const node *given, int depth) {
    if (given->kind == NODE_MAP)
        return !mote_node_get(given, "value") ||
               read_needed(reader, mote_node_get(given, "value"), depth);
    for (int i = 0; i < given->entries.count; i++)
        if (!read_needed(reader, given->entries.items[i].value, depth))
            return false;
    if (!mote_is_expression(given) || mote_infer_texture(given) || mote_looks_like_file_name(given))
        return true;

    const char *text = node_text(given);
    for (const char *at = text, *end; *at; at = MAX(end, at + 1)) {
        end = skip_identifier(at);
        if (end > at && (at == text || (at[-1] != '.' && !ascii_is_digit(at[-1]))) &&
            !read_named(reader, given, at, (size_t)(end - at), depth))
            return false;
    }
    return true;
}

bool mote_is_control(const node *given) {
    return mote_node_get(given, "osc") || mote_node_get(given, "midi") ||
           mote_node_get(given, "min") || mote_node_get(given, "max");
}

static bool read_address(compiler *c, const node *given, const char **address) {
    if (!given || !mote_node_check_kind(given, NODE_SCALAR, c->error))
        return !given;

    *address = node_text(given);
    return ((*address)[0] == '/' && !strpbrk(*address, " #*,?[]{}")) ||
           FAIL_AT(c->error, given->where,
                   "an OSC address starts with \"/\", and has no spaces and none of #*,?[]{}");
}

// {value: 1, min: 0, max: 4, osc: /glow, midi: 21}
static const parameter_value *read_control(const value_site *site, parameter *wanted,
                                           const node *map) {
    static const char *const keys[] = {"value", "type", "min", "max", "osc", "midi", NULL};

    compiler *c = site->compiler;
    const node *given = mote_node_get(map, "value");
    mote_parameter_info *info = &wanted->info;
    if (!mote_node_check_keys(map, keys, "a control", c->error) ||
        !(given || FAIL_AT(c->error, map->where, "a control needs a `value` to start from")) ||
        !mote_node_number(mote_node_get(map, "min"), -1e38, 1e38, &info->min, c->error) ||
        !mote_node_number(mote_node_get(map, "max"), info->min, 1e38, &info->max, c->error) ||
        !(wanted->type = mote_infer_type(site, mote_node_get(map, "type") ? map : given)))
        return NULL;

    const parameter_value *value = mote_read_value(site, wanted, given, NOWHERE);
    if (!value || !(value->kind == VALUE_CONSTANT ||
                    FAIL_AT(c->error, given->where, "a control's value must be a constant")))
        return NULL;

    mote_live_parameter *live = &c->effect->parameters.items[c->effect->parameters.count - 1].info;
    bool is_read =
        read_address(c, mote_node_get(map, "osc"), &live->osc) &&
        mote_node_int(mote_node_get(map, "midi"), 0, MAX_MIDI_CONTROL, &live->midi, c->error) &&
        (live->midi < 0 || live->count == 1 ||
         FAIL_AT(c->error, given->where, "a MIDI control sets one number")) &&
        mote_record_digest(c, map, 0);
    return is_read ? value : NULL;
}

static bool read_parameter(parameter_reader *reader, int index, int depth) {
    compiler *c = reader->compiler;
    entry given = reader->map->entries.items[index];
    if (reader->states[index] == READ)
        return true;

    reader->states[index] = BEING_READ;
    if (!mote_check_identifier(given.key, c->error) || !read_needed(reader, given.value, depth))
        return false;

    value_site site = {.compiler = c};
    parameter wanted = mote_plain_parameter(node_text(given.key), NULL);
    const parameter_value *value = NULL;
    if (mote_node_get(given.value, "audio"))
        value = mote_read_heard_value(&site, &reader->sound, index, &wanted);
    else if (mote_is_control(given.value))
        value = read_control(&site, &wanted, given.value);
    else if ((wanted.type = mote_infer_type(&site, given.value)))
        value = mote_read_value(&site, &wanted, given.value, NOWHERE);

    reader->states[index] = READ;
    int handle = mote_register_value(c, value);
    glsl_external external = {wanted.info.name, wanted.type, STORAGE_EXTERNAL, handle, true, 0};
    return handle >= 0 && PUSH(c->scratch, c->scene_parameters, external);
}

bool mote_read_parameters(compiler *c, const node *scene) {
    const node *map = mote_node_get(scene, "parameters");
    for (int i = 0; i < RESERVED_INPUTS; i++)
        if (!PUSH(c->memory, c->effect->inputs, 0))
            return false;
    if (!mote_node_check_kind(map, NODE_MAP, c->error))
        return false;

    int count = map ? map->entries.count : 0;
    parameter_reader reader = {c, map, .states = NEW_ARRAY(c->scratch, progress, count)};
    c->parameter_map = map;
    c->parameter_is_read = NEW_ARRAY(c->scratch, bool, count);
    if (!reader.states || !c->parameter_is_read || !mote_read_sound(c, scene, &reader.sound))
        return false;

    for (int i = 0; i < count; i++)
        if (!read_parameter(&reader, i, 0))
            return false;
    return true;
}
