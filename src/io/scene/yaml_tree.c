// Parses YAML into a node tree, through libyaml's events.
#include "io/scene/yaml_tree.h"

#include "io/scene/yaml_text.h"
#include "io/text/text.h"

#include <yaml.h>

// libyaml takes quadratic time over nesting, and accepts duplicate keys, so both are checked here.
#define MAX_DEPTH 32
#define MAX_KEYS 1024
#define MAX_ANCHORS 1024
#define MAX_NODES 1000000

// The size of a subtree, with aliases expanded.
typedef struct tree_size {
    size_t nodes;
    size_t bytes; // of scalars
} tree_size;

typedef struct anchor {
    const char *name;
    node *value;
    tree_size size;
} anchor;

typedef struct reader {
    arena *memory;
    const source *text;
    size_t start;
    yaml_parser_t parser;
    yaml_event_t event;
    LIST(anchor) anchors;
    tree_size size; // so far

    // libyaml counts characters. This is the last count that was turned into bytes.
    size_t character;
    size_t offset;
} reader;

static source_location location_of(reader *r, yaml_mark_t mark) {
    const unsigned char *bytes = (const unsigned char *)r->text->text;
    for (; r->character > mark.index; r->character--) {
        do
            r->offset--;
        while ((bytes[r->offset] & 0xc0) == 0x80);
    }
    for (; r->character < mark.index && r->offset < r->text->length; r->character++) {
        do
            r->offset++;
        while ((bytes[r->offset] & 0xc0) == 0x80);
    }
    return (source_location){r->text, r->offset};
}

static const char *error_hint(const reader *r, source_location where) {
    const char *at = r->text->text + where.offset;
    if (*at == '\t')
        return "; indent with spaces, not tabs";
    if (strstr(r->parser.problem, "escape") || strstr(r->parser.problem, "hexdecimal"))
        return "; " ESCAPE_HINT;
    if (*at == ':')
        return "; check the indentation, and put quotes around an expression that holds \": \"";
    return r->parser.context && strstr(r->parser.context, "flow") ? "; is a bracket left open?"
                                                                  : "";
}

static bool check_limit(const reader *r, size_t count, size_t limit, source_location where,
                        const char *things) {
    if (count > limit)
        mote_report(r->memory->error, MOTE_ERROR_LIMIT, where, "a scene can have at most %zu %s",
                    limit, things);
    return count <= limit;
}

static bool grow(reader *r, tree_size more, source_location where) {
    r->size.nodes += more.nodes;
    r->size.bytes += more.bytes;
    return check_limit(r, r->size.nodes, MAX_NODES, where, "values, with aliases written out") &&
           check_limit(r, DIVIDE_UP(r->size.bytes, MEBIBYTE), MAX_TEXT_SIZE / MEBIBYTE, where,
                       "MiB of text, with aliases written out");
}

static bool next_event(reader *r) {
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event))
        return true;
    if (r->parser.error == YAML_MEMORY_ERROR)
        return FAIL_MEMORY(r->memory->error);

    source_location where = {r->text, r->start + r->parser.problem_offset};
    if (r->parser.error != YAML_READER_ERROR)
        where = location_of(r, r->parser.problem_mark);
    if (!mote_check_for_bare_color(r->text, r->start, where.offset, r->memory->error) ||
        !mote_check_for_unicode_space(r->text, r->start, where.offset, r->memory->error) ||
        !mote_check_for_json_comment(r->text, r->start, where.offset, r->memory->error))
        return false;
    return FAIL_AT(r->memory->error, where, "this is not valid YAML: %s%s", r->parser.problem,
                   error_hint(r, where));
}

static bool is_blank(char byte) {
    return byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r';
}

// Where the byte of a scalar's value that is not blank comes from, at `raw` or after it. Between
// the two lie only blanks, and in double quotes the escapes for them.
static size_t skip_to_origin(const char *text, size_t raw, size_t end, bool has_escapes) {
    while (raw < end) {
        if (has_escapes && text[raw] == '\\' && text[raw + 1] && strchr("ntr \n", text[raw + 1]))
            raw += 2;
        else if (is_blank(text[raw]))
            raw++;
        else
            break;
    }
    return MIN(raw, end);
}

// Maps each byte of a scalar's value to the text, so that errors in GLSL can point into the scene.
static void find_origins(const reader *r, const source *value, size_t raw, size_t end,
                         uint32_t *origins) {
    const char *text = r->text->text;
    yaml_scalar_style_t style = r->event.data.scalar.style;
    bool has_escapes = style == YAML_DOUBLE_QUOTED_SCALAR_STYLE;

    // An anchor may come first, and a block scalar has a header line.
    const char *name = (const char *)r->event.data.scalar.anchor;
    if (name)
        raw = skip_to_origin(text, raw + 1 + strlen(name), end, false);
    if (style == YAML_LITERAL_SCALAR_STYLE || style == YAML_FOLDED_SCALAR_STYLE)
        raw += strcspn(text + raw, "\n");
    else if (style != YAML_PLAIN_SCALAR_STYLE)
        raw++;

    for (size_t i = 0; i <= value->length; i++) {
        bool is_written = i < value->length && !is_blank(value->text[i]);
        raw = is_written ? skip_to_origin(text, raw, end, has_escapes) : MIN(raw, end);
        origins[i] = (uint32_t)raw;

        bool is_doubled = has_escapes
                              ? text[raw] == '\\'
                              : style == YAML_SINGLE_QUOTED_SCALAR_STYLE && text[raw] == '\'';
        raw += is_written ? 1 + is_doubled : 0;
    }
}

// In { } and [ ], a comma ends a scalar that has no quotes, even within parentheses.
static bool check_plain(const reader *r, const node *plain, size_t end) {
    int depth = 0;
    for (const char *at = node_text(plain); *at; at++)
        depth += (*at == '(') - (*at == ')');

    if (depth > 0 && r->text->text[end] == ',')
        return FAIL_AT(r->memory->error, plain->where,
                       "put quotes around an expression that has a comma");
    return mote_check_for_unicode_space(r->text, plain->where.offset, end, r->memory->error);
}

static bool read_scalar(reader *r, node *result) {
    size_t length = r->event.data.scalar.length;
    if (!grow(r, (tree_size){0, length}, result->where))
        return false;

    char *value = mote_arena_text(r->memory, (const char *)r->event.data.scalar.value, length);
    uint32_t *origins = NEW_ARRAY(r->memory, uint32_t, length + 1);
    if (!value || !origins)
        return false;
    if (strlen(value) != length)
        return FAIL_AT(r->memory->error, result->where, "a text cannot hold the character 0");

    result->is_quoted = r->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    bool is_null =
        !result->is_quoted && (length == 0 || same_text(value, "~") || same_text(value, "null"));
    result->kind = is_null ? NODE_EMPTY : NODE_SCALAR;
    result->scalar = (source){r->text->name, value, length, r->text, origins};
    size_t end = location_of(r, r->event.end_mark).offset;
    find_origins(r, &result->scalar, result->where.offset, end, origins);
    return result->is_quoted || check_plain(r, result, end);
}

static node *read_node(reader *r, int depth);

static bool check_key(reader *r, const node *map, const node *key) {
    if (key->kind != NODE_SCALAR)
        return mote_node_unexpected(key, "a key", r->memory->error);
    if (same_text(node_text(key), "<<"))
        return FAIL_AT(r->memory->error, key->where,
                       "scenes have no merge keys; an alias can stand for a whole value");
    if (mote_node_entry(map, node_text(key)))
        return FAIL_AT(r->memory->error, key->where, "the key \"%s\" is here twice",
                       node_text(key));
    return check_limit(r, map->entries.count + 1, MAX_KEYS, key->where, "keys in a map");
}

static bool read_entries(reader *r, node *result, int depth) {
    if (!check_limit(r, depth + 1, MAX_DEPTH, result->where, "levels, and this nests deeper"))
        return false;

    result->kind = r->event.type == YAML_MAPPING_START_EVENT ? NODE_MAP : NODE_LIST;
    while (next_event(r)) {
        if (r->event.type == YAML_MAPPING_END_EVENT || r->event.type == YAML_SEQUENCE_END_EVENT)
            return true;

        entry added = {0};
        if (result->kind == NODE_MAP) {
            added.key = read_node(r, depth + 1);
            if (!added.key || !check_key(r, result, added.key) || !next_event(r))
                return false;
        }

        added.value = read_node(r, depth + 1);
        if (!added.value || !PUSH(r->memory, result->entries, added))
            return false;
    }
    return false;
}

static node *read_alias(reader *r, source_location where) {
    const char *name = (const char *)r->event.data.alias.anchor;
    for (int i = r->anchors.count - 1; i >= 0; i--)
        if (same_text(r->anchors.items[i].name, name))
            return grow(r, r->anchors.items[i].size, where) ? r->anchors.items[i].value : NULL;

    (void)FAIL_AT(r->memory->error, where, "there is no anchor &%s before this", name);
    return NULL;
}

// Reads the node that the present event starts.
static node *read_node(reader *r, int depth) {
    const yaml_event_t *event = &r->event;
    source_location where = location_of(r, event->start_mark);
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(r, where);

    // All three kinds of event begin with these two members.
    const char *name = (const char *)event->data.scalar.anchor;
    if (event->data.scalar.tag) {
        (void)FAIL_AT(r->memory->error, where,
                      "scenes have no tags; put an expression that starts with ! in quotes");
        return NULL;
    }

    anchor named = {name ? mote_arena_text(r->memory, name, strlen(name)) : "",
                    NEW(r->memory, node), r->size};
    if (!named.name || !named.value || !grow(r, (tree_size){1, 0}, where))
        return NULL;

    named.value->where = where;
    if (!(event->type == YAML_SCALAR_EVENT ? read_scalar(r, named.value)
                                           : read_entries(r, named.value, depth)))
        return NULL;

    if (!named.name[0])
        return named.value;

    named.size = (tree_size){r->size.nodes - named.size.nodes, r->size.bytes - named.size.bytes};
    bool is_kept = check_limit(r, r->anchors.count + 1, MAX_ANCHORS, where, "anchors") &&
                   PUSH(r->memory, r->anchors, named);
    return is_kept ? named.value : NULL;
}

// stream = STREAM-START [DOCUMENT-START node DOCUMENT-END] STREAM-END
static node *read_stream(reader *r) {
    for (int i = 0; i < 2; i++)
        if (!next_event(r))
            return NULL;

    if (r->event.type == YAML_STREAM_END_EVENT) {
        node *empty = NEW(r->memory, node);
        if (empty)
            empty->where = (source_location){r->text, r->start};
        return empty;
    }

    node *root = next_event(r) ? read_node(r, 0) : NULL;
    for (int i = 0; i < 2; i++)
        if (!root || !next_event(r))
            return NULL;

    if (r->event.type != YAML_STREAM_END_EVENT) {
        (void)FAIL_AT(r->memory->error, location_of(r, r->event.start_mark),
                      "a second document starts here, and a file holds one scene");
        return NULL;
    }
    return root;
}

node *mote_read_yaml(arena *memory, const source *text, size_t start) {
    text = mote_prepare_yaml(memory, text, start);
    if (!text)
        return NULL;

    reader r = {.memory = memory, .text = text, .start = start, .offset = start};
    if (!yaml_parser_initialize(&r.parser)) {
        (void)FAIL_MEMORY(memory->error);
        return NULL;
    }

    yaml_parser_set_input_string(&r.parser, (const unsigned char *)text->text + start,
                                 text->length - start);
    node *root = read_stream(&r);
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
    return root;
}
