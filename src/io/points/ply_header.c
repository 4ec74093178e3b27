// Reads the header of a PLY file.
#include "io/points/ply_header.h"

#define MAX_ELEMENTS 256

// The 64-bit integers are not in Turk's definition, but meshio and others write them.
static const ply_type types[] = {
    {{"char", "int8"}, 1, PLY_SIGNED},   {{"uchar", "uint8"}, 1, PLY_UNSIGNED},
    {{"short", "int16"}, 2, PLY_SIGNED}, {{"ushort", "uint16"}, 2, PLY_UNSIGNED},
    {{"int", "int32"}, 4, PLY_SIGNED},   {{"uint", "uint32"}, 4, PLY_UNSIGNED},
    {{"int64", "int64"}, 8, PLY_SIGNED}, {{"uint64", "uint64"}, 8, PLY_UNSIGNED},
    {{"float", "float32"}, 4, PLY_REAL}, {{"double", "float64"}, 8, PLY_REAL},
};

static const char *const encodings[] = {
    [PLY_ASCII] = "ascii",
    [PLY_LITTLE_ENDIAN] = "binary_little_endian",
    [PLY_BIG_ENDIAN] = "binary_big_endian",
};

static bool at_line_end(span rest) {
    return span_is_empty(rest) || *rest.start == '\n' || *rest.start == '\r';
}

span mote_ply_word(span *rest) {
    while (!at_line_end(*rest) && (*rest->start == ' ' || *rest->start == '\t'))
        rest->start++;

    const char *start = rest->start;
    while (!at_line_end(*rest) && *rest->start != ' ' && *rest->start != '\t')
        rest->start++;
    return (span){start, rest->start};
}

// Takes a line off `rest`, and returns it without its end. Binary data may begin with a "\n", so
// that counts as part of a "\r\n" only if the file's lines end so.
static span take_line(span *rest, bool has_crlf) {
    const char *start = rest->start;
    while (!at_line_end(*rest))
        rest->start++;

    span line = {start, rest->start};
    if (!span_is_empty(*rest))
        rest->start += has_crlf && strncmp(rest->start, "\r\n", 2) == 0 ? 2 : 1;
    return line;
}

static bool fail_at_word(const parsed_cloud *cloud, span word, const char *expected) {
    if (span_is_empty(word))
        return FAIL_AT(cloud->error, location_in(cloud, word.start), "expected %s", expected);
    return FAIL_AT(cloud->error, location_in(cloud, word.start), "expected %s, not \"%.*s\"",
                   expected, SPAN_ARGUMENTS(word));
}

static bool fail_past_limit(const parsed_cloud *cloud, span line, int limit, const char *things) {
    mote_report(cloud->error, MOTE_ERROR_LIMIT, location_in(cloud, span_trimmed(line).start),
                "a PLY file may have at most %d %s", limit, things);
    return false;
}

// format ENCODING VERSION
static bool read_format(const parsed_cloud *cloud, span line, ply_header *header) {
    span word = mote_ply_word(&line);
    for (int i = 0; i < COUNT_OF(encodings); i++) {
        if (span_is(word, encodings[i])) {
            header->encoding = (ply_encoding)i;
            return true;
        }
    }
    return fail_at_word(cloud, word, "ascii, binary_little_endian or binary_big_endian");
}

// element NAME COUNT
static bool read_element(parsed_cloud *cloud, span line, ply_header *header) {
    if (header->elements.count == MAX_ELEMENTS)
        return fail_past_limit(cloud, line, MAX_ELEMENTS, "elements");

    span name = mote_ply_word(&line);
    span word = mote_ply_word(&line);
    double count;
    if (!span_to_whole(word, &count) || count < 0)
        return fail_at_word(cloud, word, "the element's name and then its count");

    ply_element element = {.name = name, .count = (uint64_t)MIN(count, 0x1p63)};
    return PUSH(&cloud->work, header->elements, element);
}

static const ply_type *find_type(span word) {
    for (int i = 0; i < COUNT_OF(types); i++)
        if (span_is(word, types[i].names[0]) || span_is(word, types[i].names[1]))
            return &types[i];
    return NULL;
}

static bool read_type(const parsed_cloud *cloud, span word, const ply_type **type) {
    *type = find_type(word);
    return *type || fail_at_word(cloud, word, "a type such as float, double, uchar or int");
}

// property [list LENGTH_TYPE] TYPE NAME
static bool read_property(parsed_cloud *cloud, span line, ply_element *element) {
    if (element->properties.count == MAX_COLUMNS)
        return fail_past_limit(cloud, line, MAX_COLUMNS, "properties in an element");

    ply_property property = {0};
    span word = mote_ply_word(&line);
    if (span_is(word, "list")) {
        if (!read_type(cloud, mote_ply_word(&line), &property.length_type))
            return false;
        word = mote_ply_word(&line);
    }
    if (!read_type(cloud, word, &property.type))
        return false;

    // A name may have spaces, and a note may follow it.
    property.name = mote_ply_word(&line);
    while (!span_is_empty(word = mote_ply_word(&line)) && !strchr("#{", *word.start) &&
           !starts_with(word.start, "//"))
        property.name.end = word.end;
    if (span_is_empty(property.name))
        return fail_at_word(cloud, property.name, "the property's name");
    return PUSH(&cloud->work, element->properties, property);
}

// Programs leave notes in a header with no "comment" before them. But a line is no note if it has
// the shape of a property, or of the data that follow a lost end_header.
static bool is_stray(span keyword, span line) {
    span first = mote_ply_word(&line);
    double number;
    if (*keyword.start == '#' || *keyword.start == '/')
        return true;
    if (span_is(keyword, "property") ||
        (mote_read_number(keyword, false, &number) != NOT_A_NUMBER &&
         mote_read_number(first, false, &number) != NOT_A_NUMBER))
        return false;
    return !find_type(first) && !span_is(first, "list");
}

static bool read_line(parsed_cloud *cloud, span keyword, span line, ply_header *header) {
    int elements = header->elements.count;
    if (span_is_empty(keyword) || span_is(keyword, "comment") || span_is(keyword, "obj_info"))
        return true;
    if (span_is(keyword, "element"))
        return read_element(cloud, line, header);
    if (span_is(keyword, "property") && elements > 0)
        return read_property(cloud, line, &header->elements.items[elements - 1]);
    if (is_stray(keyword, line)) {
        header->stray = header->stray.start ? header->stray : keyword;
        return true;
    }
    return fail_at_word(cloud, keyword,
                        elements ? "element, property, comment or end_header" : "an element");
}

// In ASCII, a value takes at least a digit and a space.
static uint64_t least_item_size(const ply_element *element, ply_encoding encoding) {
    uint64_t size = 0;
    for (int i = 0; i < element->properties.count; i++) {
        const ply_property *property = &element->properties.items[i];
        const ply_type *first = property->length_type ? property->length_type : property->type;
        size += encoding == PLY_ASCII ? 2 : first->size;
    }
    return size;
}

static bool check_counts(const parsed_cloud *cloud, ply_header *header) {
    uint64_t room = header->body.end - header->body.start + (header->encoding == PLY_ASCII);
    for (int i = 0; i < header->elements.count; i++) {
        ply_element *element = &header->elements.items[i];
        uint64_t size = least_item_size(element, header->encoding);
        if (size == 0)
            element->count = 0;
        else if (element->count > room / size)
            return FAIL_AT(cloud->error, location_in(cloud, element->name.start),
                           "the file is cut short: it has room for at most %llu of this element",
                           (unsigned long long)(room / size));
        room -= element->count * size;
    }
    return true;
}

bool mote_read_ply_header(parsed_cloud *cloud, ply_header *header) {
    const char *text = cloud->text.text;
    span rest = {text + strspn(text, " \t\r\n"), text + cloud->text.length};
    span first_line = take_line(&rest, true);
    if (!span_is(span_trimmed(first_line), "ply"))
        return FAIL_AT(cloud->error, location_in(cloud, text),
                       "not a PLY file: its first line must be \"ply\"");

    *header = (ply_header){0};
    bool has_lone_returns = *first_line.end == '\r' && first_line.end[1] != '\n';
    bool has_format = false;
    while (!span_is_empty(rest)) {
        span line = take_line(&rest, !has_lone_returns);
        span keyword = mote_ply_word(&line);
        if (span_is(keyword, "end_header")) {
            header->body = rest;
            return has_format ? check_counts(cloud, header)
                              : fail_at_word(cloud, keyword, "a format line");
        }

        bool is_format = span_is(keyword, "format");
        has_format |= is_format;
        if (!(is_format ? read_format(cloud, line, header)
                        : read_line(cloud, keyword, line, header)))
            return false;
    }
    return FAIL_AT(cloud->error, location_in(cloud, rest.end),
                   "the file is cut short: it has no end_header");
}

const ply_element *mote_find_ply_element(const ply_header *header, const char *name) {
    for (int i = 0; i < header->elements.count; i++)
        if (span_is(header->elements.items[i].name, name))
            return &header->elements.items[i];
    return NULL;
}
