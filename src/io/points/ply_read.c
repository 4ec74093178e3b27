// Reads the items of a PLY file, in ASCII or either byte order, and keeps its vertices.
#include "io/points/ply_body.h"

#include "io/points/point_formats.h"

#include <float.h>

// Binary data have no lines to point at, so errors point at the property in the header.
bool mote_fail_at_ply_value(const ply_reader *reader, const ply_property *property,
                            const char *fault) {
    const char *at =
        reader->header.encoding == PLY_ASCII ? reader->word.start : property->name.start;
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
                       bool is_precise, double *value) {
    span *rest = &reader->rest;
    if (reader->header.encoding != PLY_ASCII) {
        if (rest->end - rest->start < type->size)
            return mote_fail_at_ply_value(reader, property, "is missing: the file is cut short");

        *value = decode(rest->start, type, reader->header.encoding);
        rest->start += type->size;
        return true;
    }

    reader->word = mote_ply_word(rest);
    if (span_is_empty(reader->word))
        return mote_fail_at_ply_value(reader, property,
                                      span_is_empty(*rest) ? "is missing: the file is cut short"
                                                           : "is missing");
    return mote_read_number(reader->word, is_precise, value) != NOT_A_NUMBER ||
           mote_fail_at_ply_value(reader, property, "is not a number");
}

static bool read_property(ply_reader *reader, const ply_property *property) {
    double length = 1;
    if (property->length_type &&
        !read_value(reader, property, property->length_type, false, &length))
        return false;
    if (!(length >= 0 && length <= UINT32_MAX) || length != floor(length))
        return mote_fail_at_ply_value(reader, property, "has an impossible length");

    double value = 0;
    for (uint32_t left = (uint32_t)length; left > 0; left--)
        if (!read_value(reader, property, property->type, false, &value) ||
            !PUSH(&reader->cloud->work, reader->values, value))
            return false;
    return true;
}

static bool read_into_column(ply_reader *reader, const ply_property *property,
                             file_column *column) {
    double value = 0;
    if (!read_value(reader, property, property->type, is_position(column), &value))
        return false;
    if (column->role == ROLE_DROPPED)
        return true;

    // In a Gaussian splat, the logit of a wholly opaque point is infinite.
    if (isinf(value) && same_text(column->name, "opacity") &&
        mote_find_file_column(reader->cloud, "f_dc_0"))
        value = copysign(FLT_MAX, value);
    if (!isfinite((float)value) && !reader->cloud->is_mesh)
        return mote_fail_at_ply_value(reader, property, "is not a finite 32-bit number");

    // Some ASCII files have fractions where their header promises integers.
    column->has_fractions = column->has_fractions || value != floor(value);
    column->values[reader->item] = value;
    return true;
}

static void skip_blank_lines(span *rest) {
    while (!span_is_empty(*rest) && (unsigned char)*rest->start <= ' ')
        rest->start++;
}

// In ASCII each item has a line to itself. With `columns`, its scalars go there.
static bool read_item(ply_reader *reader, file_column *columns) {
    const ply_element *element = reader->element;
    bool is_ascii = reader->header.encoding == PLY_ASCII;
    if (is_ascii)
        skip_blank_lines(&reader->rest);

    reader->values.count = 0;
    for (int i = 0; i < element->properties.count; i++) {
        const ply_property *property = &element->properties.items[i];
        if (columns && !property->length_type ? !read_into_column(reader, property, columns++)
                                              : !read_property(reader, property))
            return false;
        reader->starts[i + 1] = reader->values.count;
    }

    span extra = is_ascii ? mote_ply_word(&reader->rest) : span_of("");
    return span_is_empty(extra) ||
           FAIL_AT(reader->cloud->error, location_in(reader->cloud, extra.start),
                   "this %.*s has more values than the header gives it",
                   SPAN_ARGUMENTS(element->name));
}

bool mote_read_ply_item(ply_reader *reader) {
    return read_item(reader, NULL);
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

// Beside a colour in floats, the bytes `red` and so on are only a copy for other programs.
static void drop_color_bytes(const parsed_cloud *cloud) {
    static const char *const names[] = {"red", "green", "blue", "alpha"};
    if (!mote_find_file_column(cloud, "Cd.r"))
        return;

    for (file_column *column = cloud->columns; column < cloud->columns + cloud->column_count;
         column++) {
        bool is_spare = column->role == ROLE_USER && column->full_scale == UINT8_MAX &&
                        !column->is_literal && !column->declared_name[0];
        for (int k = 0; is_spare && k < COUNT_OF(names); k++)
            if (same_text(column->name, names[k]))
                column->role = ROLE_DROPPED;
    }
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
        if (property->length_type && !cloud->is_mesh)
            mote_warn(cloud->work.context, location_in(cloud, property->name.start),
                      "\"%.*s\" is a list, and is skipped", SPAN_ARGUMENTS(property->name));
        if (!property->length_type && !add_column(cloud, property))
            return false;
    }

    if (!mote_name_columns(cloud->columns, cloud->column_count, cloud->declared))
        return FAIL_AT(cloud->error, where, "the vertices have no position: they need x and y");

    drop_color_bytes(cloud);
    return true;
}

// Points need no faces, but only reading those too can detect a wrong count.
static bool read_body(ply_reader *reader, const ply_element *vertices) {
    reader->rest = reader->header.body;
    for (int i = 0; i < reader->header.elements.count; i++) {
        ply_element *element = &reader->header.elements.items[i];
        element->start = reader->rest.start;
        for (start_ply_element(reader, element); reader->item < element->count; reader->item++)
            if (!read_item(reader, element == vertices ? reader->cloud->columns : NULL))
                return false;
    }

    skip_blank_lines(&reader->rest);
    return true;
}

// A stray line did no harm if the data end where the rest of the header says.
static bool check_end(const ply_reader *reader, const ply_element *vertices) {
    const parsed_cloud *cloud = reader->cloud;
    span stray = reader->header.stray;
    size_t left = (size_t)(reader->rest.end - reader->rest.start);
    if (left > 0 && stray.start)
        return FAIL_AT(
            cloud->error, location_in(cloud, stray.start),
            "\"%.*s\" is no keyword of PLY, and the file holds more than the rest of its "
            "header counts",
            SPAN_ARGUMENTS(stray));
    if (left > 0)
        mote_warn(cloud->work.context, location_in(cloud, vertices->name.start),
                  "the file holds more than its header counts; the last %zu bytes are skipped",
                  left);
    return true;
}

bool mote_read_ply_vertices(ply_reader *reader, const file_contents *file) {
    parsed_cloud *cloud = reader->cloud;
    if (!mote_find_text(cloud, *file) || !mote_read_ply_header(cloud, &reader->header))
        return false;

    const ply_element *vertices = mote_find_ply_element(&reader->header, "vertex");
    if (!vertices)
        return FAIL_AT(cloud->error, location_in(cloud, cloud->text.text),
                       "the file has no points: its header has no \"element vertex\"");
    return make_columns(cloud, vertices) && read_body(reader, vertices) &&
           check_end(reader, vertices);
}

bool mote_read_ply(parsed_cloud *cloud, const file_contents *file) {
    return mote_read_ply_vertices(&(ply_reader){.cloud = cloud}, file);
}
