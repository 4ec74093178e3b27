// Picks the format of a point file, and checks what goes into it.
#include "io/points/points.h"

#include "base/ascii.h"
#include "base/simd/float_mode.h"
#include "io/os/asset.h"
#include "io/os/path.h"
#include "io/points/point_formats.h"

#define MAX_POINT_FILE_SIZE (4096 * MEBIBYTE)

typedef struct point_format {
    const char *extension;
    bool (*read)(parsed_cloud *cloud, const file_contents *file);
    void (*write)(output *file, ordered_table rows);
} point_format;

static const point_format formats[] = {
    {".csv", mote_read_csv, mote_write_csv},
    {".ply", mote_read_ply, mote_write_ply},
    {".geo", NULL, mote_write_geo},
    {".pcache", NULL, mote_write_pcache},
};

#define UNKNOWN_FORMAT "cannot %s \"%s\": a point file's name must end in %s"

static const point_format *find_format(const char *path) {
    for (int i = 0; i < COUNT_OF(formats); i++)
        if (mote_path_has_extension(path, formats[i].extension))
            return &formats[i];
    return NULL;
}

bool mote_read_points(arena *memory, const char *path, table *points, mote_error *error) {
    const point_format *format = find_format(path);
    if (!format || !format->read)
        return FAIL(error, MOTE_ERROR_INPUT, UNKNOWN_FORMAT, "read", path, ".csv or .ply");

    parsed_cloud cloud = {.work = {.context = memory->context, .error = error}, .error = error};
    file_contents file;
    float_mode host_mode = float_mode_enter();
    bool is_read = mote_read_asset(&cloud.work, path, MAX_POINT_FILE_SIZE, &file, error) &&
                   format->read(&cloud, &file) && mote_make_table(&cloud, memory, points);

    float_mode_leave(host_mode);
    mote_arena_release(&cloud.work);
    return is_read;
}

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
    const point_format *format = find_format(path);
    if (!format)
        return FAIL(error, MOTE_ERROR_ARGUMENT, UNKNOWN_FORMAT, "write", path,
                    ".csv, .ply, .geo or .pcache");

    output file;
    if (!check_table(points, order, error) || !mote_output_open(&file, context, path, error))
        return false;

    format->write(&file, (ordered_table){points, order});
    return mote_output_commit(&file, error);
}
