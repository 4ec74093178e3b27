// Picks the format of a point file to write, and checks what goes into it.
#include "io/export/writers.h"

#include "base/ascii.h"
#include "io/os/file_type.h"

static const struct point_writer {
    file_type type;
    void (*write)(output *file, ordered_table rows);
} writers[] = {
    {{".csv", NULL}, mote_write_csv},
    {{".ply", NULL}, mote_write_ply},
    {{".geo", NULL}, mote_write_geo},
    {{".pcache", NULL}, mote_write_pcache},
};

// Such a name needs no quoting, and cannot pass for a formula in a spreadsheet.
static bool is_plain_name(const char *name) {
    const char *at = name;
    while (ascii_is_in_identifier(*at) || *at == '.')
        at++;
    return at > name && !*at;
}

static bool check_table(const table *points, const uint32_t *order, mote_error *error) {
    if (points->column_count < 1 || points->row_count < 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a table of %d columns and %d rows is not valid",
                    points->column_count, points->row_count);

    for (int i = 0; i < points->column_count; i++)
        if (!is_plain_name(points->columns[i].name))
            return FAIL(error, MOTE_ERROR_ARGUMENT, "\"%s\" is not an attribute's name",
                        points->columns[i].name);

    for (int i = 0; order && i < points->row_count; i++)
        if (order[i] >= (uint32_t)points->row_count)
            return FAIL(error, MOTE_ERROR_ARGUMENT, "the order names row %u of %d", order[i],
                        points->row_count);
    return true;
}

bool mote_write_points(const mote_context *context, const table *points, const uint32_t *order,
                       const char *path, mote_error *error) {
    const struct point_writer *format = FIND_FILE_TYPE(writers, path, "exported points", error);
    if (!format)
        return error && FAIL(error, MOTE_ERROR_ARGUMENT, "%s", error->message);

    output file;
    if (!check_table(points, order, error) || !mote_output_open(&file, context, path, error))
        return false;

    format->write(&file, (ordered_table){points, order});
    return mote_output_commit(&file, error);
}
