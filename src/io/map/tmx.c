// Parses Tiled's XML with Expat, into the shape of Tiled's JSON.
#include "io/map/tiled.h"

#include "base/ascii.h"
#include "base/string_builder.h"
#include "io/text/text.h"

#include <expat.h>

#define MAX_DEPTH 64

typedef struct tmx_parser {
    XML_Parser xml;
    json_reader *reader;
    json_t *root;
    json_t *open[MAX_DEPTH]; // the object that each open element fills
    int depth;
    int data_depth; // of the open <data>, or 0
    string_builder text;
} tmx_parser;

static void stop(tmx_parser *p, const char *cause) {
    mote_json_fail(p->reader, "line %lu: %s", (unsigned long)XML_GetCurrentLineNumber(p->xml),
                   cause);
    XML_StopParser(p->xml, XML_FALSE);
}

// Each takes over `value`, and returns it; or NULL if memory has run out.
static json_t *set(tmx_parser *p, json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return value;

    stop(p, "out of memory");
    return NULL;
}

static json_t *append(tmx_parser *p, json_t *object, const char *key, json_t *value) {
    json_t *list = json_object_get(object, key);
    if (json_array_append_new(json_is_array(list) ? list : set(p, object, key, json_array()),
                              value) == 0)
        return value;

    stop(p, "out of memory");
    return NULL;
}

static json_t *attribute_value(const char *name, const char *text) {
    double number;
    size_t length = strlen(text);
    bool is_number = length > 0 && mote_scan_double(text, text + length, &number) == length &&
                     isfinite(number) && !same_text(name, "name") && !same_text(name, "source");
    return is_number ? json_real(number) : json_string(text);
}

// "0,0 32,16"
static void add_points(tmx_parser *p, json_t *object, const char *key, const char *text) {
    const char *end = text + strlen(text);
    for (const char *at = text + strspn(text, " "); at < end; at += strspn(at, " ")) {
        double x = NAN;
        double y = NAN;
        at += mote_scan_double(at, end, &x);
        size_t length = *at == ',' ? mote_scan_double(at + 1, end, &y) : 0;
        if (length == 0 || !isfinite(x + y)) {
            stop(p, "expected points such as \"0,0 32,16\"");
            return;
        }

        at += 1 + length;
        if (!append(p, object, key, json_pack("{sfsf}", "x", x, "y", y)))
            return;
    }
}

// Returns the object that takes the element's attributes and children.
static json_t *add_element(tmx_parser *p, json_t *parent, const char *name) {
    static const struct {
        const char *element, *list, *type;
    } kinds[] = {
        {"layer", "layers", "tilelayer"}, {"objectgroup", "layers", "objectgroup"},
        {"group", "layers", "group"},     {"tileset", "tilesets", NULL},
        {"tile", "tiles", NULL},          {"property", "properties", NULL},
        {"object", "objects", NULL},      {"chunk", "chunks", NULL},
    };

    if (same_text(name, "properties") || same_text(name, "data"))
        return parent;
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (same_text(name, kinds[i].element))
            return append(p, parent, kinds[i].list, json_pack("{ss*}", "type", kinds[i].type));
    return set(p, parent, name, json_object());
}

static const char *find_attribute(const char **attributes, const char *name, const char *fallback) {
    for (; *attributes; attributes += 2)
        if (same_text(attributes[0], name))
            return attributes[1];
    return fallback;
}

static void start_element(void *user, const char *name, const char **attributes) {
    tmx_parser *p = user;
    if (p->depth == MAX_DEPTH)
        stop(p, "the elements are nested too deeply");
    if (p->reader->has_failed)
        return;

    json_t *parent = p->depth > 0 ? p->open[p->depth - 1] : NULL;
    json_t *object = parent;
    if (p->data_depth && same_text(name, "tile")) {
        append(p, parent, "data", attribute_value("gid", find_attribute(attributes, "gid", "0")));
    } else if (parent && (same_text(name, "polygon") || same_text(name, "polyline"))) {
        add_points(p, parent, name, find_attribute(attributes, "points", ""));
    } else {
        object = parent ? add_element(p, parent, name) : (p->root = json_object());
        for (; object && *attributes; attributes += 2)
            set(p, object, attributes[0], attribute_value(attributes[0], attributes[1]));
    }

    if (!object)
        stop(p, "out of memory");
    p->open[p->depth++] = object;
    p->data_depth = !p->data_depth && same_text(name, "data") ? p->depth : p->data_depth;
    p->text.length = 0;
}

static void add_text(void *user, const char *text, int length) {
    tmx_parser *p = user;
    if (p->data_depth)
        mote_string_append(&p->text, text, (size_t)length);
}

static void end_element(void *user, const char *name) {
    (void)name;
    tmx_parser *p = user;
    if (!json_track(p->reader, !p->text.failed) || p->reader->has_failed)
        return;

    span text = p->text.length ? span_trimmed((span){p->text.bytes, p->text.bytes + p->text.length})
                               : span_of("");
    if (!span_is_empty(text))
        set(p, p->open[p->depth - 1], "data", json_stringn(text.start, text.end - text.start));

    p->data_depth = p->data_depth == p->depth ? 0 : p->data_depth;
    p->depth--;
    p->text.length = 0;
}

json_t *mote_parse_tmx(json_reader *reader, const file_contents *file) {
    mote_error *error = reader->work->error;
    source text;
    if (!json_track(reader, mote_decode_text(reader->work, file, &text, error)))
        return NULL;

    tmx_parser p = {XML_ParserCreate("UTF-8"), reader, .text.memory = reader->work};
    if (!json_track(reader, p.xml || FAIL_MEMORY(error)))
        return NULL;

    size_t start = strspn(text.text, " \t\n");
    XML_SetUserData(p.xml, &p);
    XML_SetElementHandler(p.xml, start_element, end_element);
    XML_SetCharacterDataHandler(p.xml, add_text);
    if (!XML_Parse(p.xml, text.text + start, (int)(text.length - start), XML_TRUE) &&
        !reader->has_failed) {
        source_location where = {&text, start + (size_t)MAX(XML_GetCurrentByteIndex(p.xml), 0)};
        json_track(reader, FAIL_AT(error, where, "this XML is damaged or cut off: %s",
                                   XML_ErrorString(XML_GetErrorCode(p.xml))));
    }
    XML_ParserFree(p.xml);

    if (!reader->has_failed)
        return p.root;
    json_decref(p.root);
    return NULL;
}
