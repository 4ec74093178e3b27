// Reads the vertices of a PLY file, in ASCII or either byte order.
#include "io/points/point_formats.h"

#include "io/points/ply_header.h"
#include "io/text/text.h"

#include <math.h>

typedef struct ply_reader {
    parsed_cloud *cloud;
    ply_encoding encoding;
    span rest;
    span word; // in ASCII, that of the last value

    // What is being read.
    const ply_element *element;
    uint64_t item;
} ply_reader;

// Binary data have no lines to point at, so errors point at the property in the header.
static bool fail_at_value(const ply_reader *reader, const ply_property *property,
                          const char *fault) {
    const char *at = reader->encoding == PLY_ASCII ? reader->word.start : property->name.start;
    return FAIL_AT(reader->cloud->error, location_in(reader->cloud, at),
                   "\"%.*s\" of %.*s %llu (of %llu) %s", SPAN_ARGUMENTS(property->name),
                   SPAN_ARGUMENTS(reader->element->name), (unsigned long long)reader->item + 1,
                   (unsigned long long)reader->element->count, fault);
}

static double decode(const char *bytes, const ply_type *type, ply_encoding encoding) {
    uint64_t bits = 0;
    for (int i = 0; i < type->size; i++)
        bits = bits << 8 | (uint8_t)bytes[encoding == PLY_BIG_ENDIAN ? i : type->size - 1 - i];

    if (type->kind == PLY_UNSIGNED)
        return (double)bits;
    if (type->kind == PLY_SIGNED) {
        int unused = 64 - 8 * type->size;
        return (double)((int64_t)(bits << unused) >> unused);
    }
    if (type->size == sizeof(float))
        return float_of_bits((uint32_t)bits);

    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool read_value(ply_reader *reader, const ply_property *property, const ply_type *type,
                       double *value) {
    span *rest = &reader->rest;
    if (reader->encoding != PLY_ASCII) {
        if (rest->end - rest->start < type->size)
            return fail_at_value(reader, property, "is missing: the file is cut short");

        *value = decode(rest->start, type, reader->encoding);
        rest->start += type->size;
        return true;
    }

    reader->word = mote_ply_word(rest);
    if (span_is_empty(reader->word))
        return fail_at_value(reader, property,
                             span_is_empty(*rest) ? "is missing: the file is cut short"
                                                  : "is missing");
    return mote_read_number(reader->word, value) != NOT_A_NUMBER ||
           fail_at_value(reader, property, "is not a number");
}

static bool skip_list(ply_reader *reader, const ply_property *list) {
    double length = 0;
    if (!read_value(reader, list, list->length_type, &length))
        return false;
    if (!(length >= 0 && length <= UINT32_MAX) || length != floor(length))
        return fail_at_value(reader, list, "has an impossible length");

    double value;
    for (uint32_t left = (uint32_t)length; left > 0; left--)
        if (!read_value(reader, list, list->type, &value))
            return false;
    return true;
}

// `column` is NULL for a property that is passed over.
static bool read_scalar(ply_reader *reader, const ply_property *property, file_column *column) {
    double value = 0;
    if (!read_value(reader, property, property->type, &value))
        return false;
    if (!column || column->role == ROLE_DROPPED)
        return true;
    if (!isfinite((float)value))
        return fail_at_value(reader, property, "is not a finite 32-bit number");

    // Some ASCII files have fractions where their header promises integers.
    column->has_fractions = column->has_fractions || value != floor(value);
    column->values[reader->item] = value;
    return true;
}

static void skip_blank_lines(span *rest) {
    while (!span_is_empty(*rest) && (unsigned char)*rest->start <= ' ')
        rest->start++;
}

// In ASCII each item has a line to itself.
static bool read_item(ply_reader *reader, file_column *columns) {
    const ply_element *element = reader->element;
    bool is_ascii = reader->encoding == PLY_ASCII;
    if (is_ascii)
        skip_blank_lines(&reader->rest);

    for (int i = 0; i < element->properties.count; i++) {
        const ply_property *property = &element->properties.items[i];
        if (property->length_type ? !skip_list(reader, property)
                                  : !read_scalar(reader, property, columns ? columns++ : NULL))
            return false;
    }

    span extra = is_ascii ? mote_ply_word(&reader->rest) : span_of("");
    return span_is_empty(extra) ||
           FAIL_AT(reader->cloud->error, location_in(reader->cloud, extra.start),
                   "this %.*s has more values than the header gives it",
                   SPAN_ARGUMENTS(element->name));
}

static bool add_column(parsed_cloud *cloud, const ply_property *property) {
    const ply_type *type = property->type;
    file_column *column = &cloud->columns[cloud->column_count++];
    column->label = property->name;
    column->has_fractions = type->kind == PLY_REAL;
    column->full_scale = type->size == 1 ? UINT8_MAX : 0;
    column->values = NEW_ARRAY(&cloud->work, double, cloud->row_count);
    return column->values != NULL;
}

static bool make_columns(parsed_cloud *cloud, const ply_element *vertices) {
    source_location where = location_in(cloud, vertices->name.start);
    if (vertices->count > MAX_POINTS) {
        mote_report(cloud->error, MOTE_ERROR_LIMIT, where, "a file may have at most %d points",
                    MAX_POINTS);
        return false;
    }

    cloud->row_count = (int)vertices->count;
    cloud->columns = NEW_ARRAY(&cloud->work, file_column, vertices->properties.count);
    if (!cloud->columns)
        return false;

    for (int i = 0; i < vertices->properties.count; i++) {
        const ply_property *property = &vertices->properties.items[i];
        if (property->length_type)
            mote_warn(cloud->work.context, location_in(cloud, property->name.start),
                      "\"%.*s\" is a list, and is skipped", SPAN_ARGUMENTS(property->name));
        else if (!add_column(cloud, property))
            return false;
    }

    return mote_name_columns(cloud->columns, cloud->column_count) ||
           FAIL_AT(cloud->error, where, "the vertices have no position: they need x and y");
}

static const ply_element *find_vertices(const ply_header *header) {
    for (int i = 0; i < header->elements.count; i++)
        if (span_is(header->elements.items[i].name, "vertex"))
            return &header->elements.items[i];
    return NULL;
}

// Faces and the like are read too, though not kept: that is the only way to detect a wrong count.
static bool read_body(parsed_cloud *cloud, const ply_header *header, const ply_element *vertices) {
    ply_reader reader = {.cloud = cloud, .encoding = header->encoding, .rest = header->body};
    for (int i = 0; i < header->elements.count; i++) {
        reader.element = &header->elements.items[i];
        for (reader.item = 0; reader.item < reader.element->count; reader.item++)
            if (!read_item(&reader, reader.element == vertices ? cloud->columns : NULL))
                return false;
    }

    skip_blank_lines(&reader.rest);
    if (!span_is_empty(reader.rest))
        mote_warn(cloud->work.context, location_in(cloud, vertices->name.start),
                  "the file holds more than its header counts; the last %zu bytes are skipped",
                  (size_t)(reader.rest.end - reader.rest.start));
    return true;
}

static bool find_text(parsed_cloud *cloud, file_contents file) {
    if (!mote_decode_text_if_marked(&cloud->work, &file, cloud->error))
        return false;

    cloud->text = (source){.name = file.path, .text = file.bytes, .length = file.size};
    return true;
}

bool mote_read_ply(parsed_cloud *cloud, const file_contents *file) {
    ply_header header;
    if (!find_text(cloud, *file) || !mote_read_ply_header(cloud, &header))
        return false;

    const ply_element *vertices = find_vertices(&header);
    if (!vertices)
        return FAIL_AT(cloud->error, location_in(cloud, cloud->text.text),
                       "the file has no points: its header has no \"element vertex\"");
    return make_columns(cloud, vertices) && read_body(cloud, &header, vertices);
}

bool mote_check_ply(const mote_context *context, const file_contents *file, mote_error *error) {
    parsed_cloud cloud = {.work = {.context = context, .error = error}, .error = error};
    bool is_whole = mote_read_ply(&cloud, file);
    mote_arena_release(&cloud.work);
    return is_whole;
}
