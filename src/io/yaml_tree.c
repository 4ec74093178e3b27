// Reads YAML into a description, through libyaml's events.
#include "io/yaml_tree.h"

#include <yaml.h>

// libyaml takes quadratic time over nesting, and accepts duplicate keys, so both are checked here.
#define MAX_DEPTH 32
#define MAX_KEYS 1024
#define MAX_NODES 1000000 // with aliases expanded

typedef struct anchor {
    const char *name;
    node *value;
    int nodes;
} anchor;

typedef struct reader {
    arena *memory;
    const source *text;
    size_t start;
    yaml_parser_t parser;
    yaml_event_t event;
    LIST(anchor) anchors;
    int nodes;

    // libyaml counts characters. This is the last count that was turned into bytes.
    size_t character;
    size_t offset;
} reader;

static place place_of(reader *r, yaml_mark_t mark) {
    const unsigned char *bytes = (const unsigned char *)r->text->text;
    if (mark.index < r->character) {
        r->character = 0;
        r->offset = r->start;
    }

    for (; r->character < mark.index && r->offset < r->text->length; r->character++) {
        do
            r->offset++;
        while ((bytes[r->offset] & 0xc0) == 0x80);
    }
    return (place){r->text, r->offset};
}

static const char *advice(const reader *r, place where) {
    const char *at = r->text->text + where.offset;
    const char *line = at;
    while (line > r->text->text && line[-1] != '\n')
        line--;

    if (memchr(line, '\t', (size_t)(at - line) + 1))
        return "; indent with spaces, not tabs";
    if (*at == ':')
        return "; check the indentation, and put quotes around an expression that holds \": \"";
    return r->parser.context && strstr(r->parser.context, "flow") ? "; is a bracket left open?"
                                                                  : "";
}

// To YAML such a colour starts a comment, which swallows the line's closing brackets.
static bool check_for_bare_color(const reader *r, place fault) {
    const char *text = r->text->text;
    for (size_t i = r->start + 1; i <= fault.offset; i++) {
        size_t digits = text[i] == '#' ? strspn(text + i + 1, "0123456789abcdefABCDEF") : 0;
        if ((digits == 6 || digits == 8) && strchr(" [,", text[i - 1]) &&
            strchr(",]}", text[i + 1 + digits]))
            return FAIL_AT(r->memory->error, ((place){r->text, i}),
                           "# starts a comment, so put a colour in quotes");
    }
    return true;
}

// It looks like a space, but YAML takes it as part of a word. Comments and quotes may hold one.
static bool check_for_no_break_space(const reader *r, size_t from, size_t to) {
    const char *text = r->text->text;
    for (size_t i = from; i < to; i++) {
        if (strchr("#\"'", text[i]))
            i += strcspn(text + i, "\n");
        else if (strncmp(text + i, "\xc2\xa0", 2) == 0)
            return FAIL_AT(r->memory->error, ((place){r->text, i}),
                           "this is a no-break space; type an ordinary one");
    }
    return true;
}

static bool next_event(reader *r) {
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event))
        return true;
    if (r->parser.error == YAML_MEMORY_ERROR)
        return FAIL_MEMORY(r->memory->error);

    place where = {r->text, r->start + r->parser.problem_offset};
    if (r->parser.error != YAML_READER_ERROR)
        where = place_of(r, r->parser.problem_mark);
    if (!check_for_bare_color(r, where) || !check_for_no_break_space(r, r->start, where.offset))
        return false;
    return FAIL_AT(r->memory->error, where, "this is not valid YAML: %s%s", r->parser.problem,
                   advice(r, where));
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

    // An anchor may come first, and a block has a line of heading.
    if (r->event.data.scalar.anchor)
        raw = skip_to_origin(text, raw + strcspn(text + raw, " \t\n"), end, false);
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
    return check_for_no_break_space(r, plain->where.offset, end);
}

static bool read_scalar(reader *r, node *made) {
    size_t length = r->event.data.scalar.length;
    char *value = mote_arena_text(r->memory, (const char *)r->event.data.scalar.value, length);
    uint32_t *origins = NEW_ARRAY(r->memory, uint32_t, length + 1);
    if (!value || !origins)
        return false;
    if (strlen(value) != length)
        return FAIL_AT(r->memory->error, made->where, "a text cannot hold the character 0");

    made->is_quoted = r->event.data.scalar.style != YAML_PLAIN_SCALAR_STYLE;
    bool is_null =
        !made->is_quoted && (length == 0 || same_text(value, "~") || same_text(value, "null"));
    made->kind = is_null ? NODE_EMPTY : NODE_SCALAR;
    made->scalar = (source){r->text->name, value, length, r->text, origins};
    size_t end = place_of(r, r->event.end_mark).offset;
    find_origins(r, &made->scalar, made->where.offset, end, origins);
    return made->is_quoted || check_plain(r, made, end);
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
    if (map->entries.count == MAX_KEYS)
        return FAIL_AT(r->memory->error, key->where, "a map can have at most %d keys", MAX_KEYS);
    return true;
}

static bool read_entries(reader *r, node *made, int depth) {
    if (depth == MAX_DEPTH)
        return FAIL_AT(r->memory->error, made->where, "this nests more than %d deep", MAX_DEPTH);

    made->kind = r->event.type == YAML_MAPPING_START_EVENT ? NODE_MAP : NODE_LIST;
    while (next_event(r)) {
        if (r->event.type == YAML_MAPPING_END_EVENT || r->event.type == YAML_SEQUENCE_END_EVENT)
            return true;

        entry added = {0};
        if (made->kind == NODE_MAP) {
            added.key = read_node(r, depth + 1);
            if (!added.key || !check_key(r, made, added.key) || !next_event(r))
                return false;
        }

        added.value = read_node(r, depth + 1);
        if (!added.value || !PUSH(r->memory, made->entries, added))
            return false;
    }
    return false;
}

static bool count_nodes(reader *r, int nodes, place where) {
    r->nodes += nodes;
    if (r->nodes > MAX_NODES)
        mote_report(r->memory->error, MOTE_ERROR_LIMIT, where,
                    "with its aliases written out, this has more than %d values", MAX_NODES);
    return r->nodes <= MAX_NODES;
}

static node *read_alias(reader *r, place where) {
    const char *name = (const char *)r->event.data.alias.anchor;
    for (int i = r->anchors.count - 1; i >= 0; i--)
        if (same_text(r->anchors.items[i].name, name))
            return count_nodes(r, r->anchors.items[i].nodes, where) ? r->anchors.items[i].value
                                                                    : NULL;

    (void)FAIL_AT(r->memory->error, where, "there is no anchor &%s before this", name);
    return NULL;
}

// Reads the node that the present event starts.
static node *read_node(reader *r, int depth) {
    const yaml_event_t *event = &r->event;
    place where = place_of(r, event->start_mark);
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
                    NEW(r->memory, node), r->nodes};
    if (!named.name || !named.value || !count_nodes(r, 1, where))
        return NULL;

    named.value->where = where;
    if (!(event->type == YAML_SCALAR_EVENT ? read_scalar(r, named.value)
                                           : read_entries(r, named.value, depth)))
        return NULL;

    named.nodes = r->nodes - named.nodes;
    return !named.name[0] || PUSH(r->memory, r->anchors, named) ? named.value : NULL;
}

// stream = STREAM-START [DOCUMENT-START node DOCUMENT-END] STREAM-END
static node *read_stream(reader *r) {
    for (int i = 0; i < 2; i++)
        if (!next_event(r))
            return NULL;

    if (r->event.type == YAML_STREAM_END_EVENT) {
        node *empty = NEW(r->memory, node);
        if (empty)
            empty->where = (place){r->text, r->start};
        return empty;
    }

    node *root = next_event(r) ? read_node(r, 0) : NULL;
    for (int i = 0; i < 2; i++)
        if (!root || !next_event(r))
            return NULL;

    if (r->event.type != YAML_STREAM_END_EVENT) {
        (void)FAIL_AT(r->memory->error, place_of(r, r->event.start_mark),
                      "a second document starts here, and a file holds one scene");
        return NULL;
    }
    return root;
}

node *mote_read_yaml(arena *memory, const source *text, size_t start) {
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
