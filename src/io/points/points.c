// Picks the reader of a point file.
#include "io/points/points.h"

#include "base/simd/float_mode.h"
#include "io/os/asset.h"
#include "io/os/file_type.h"
#include "io/points/point_formats.h"
#include "io/text/text.h"

#define MAX_POINT_FILE_SIZE (4096 * MEBIBYTE)

static const struct point_reader {
    file_type type;
    bool (*read)(parsed_cloud *cloud, const file_contents *file);
} readers[] = {
    {{".csv", NULL}, mote_read_csv}, {{".ply", NULL}, mote_read_ply},
    {{".xyz", NULL}, mote_read_xyz}, {{".pts", NULL}, mote_read_xyz},
    {{".obj", NULL}, mote_read_obj},
};

bool mote_find_text(parsed_cloud *cloud, file_contents file) {
    if (!mote_decode_text_if_marked(&cloud->work, &file, cloud->error))
        return false;

    cloud->text = (source){.name = file.path, .text = file.bytes, .length = file.size};
    return true;
}

bool mote_read_points(arena *memory, const char *path, const double origin[3],
                      const char *const *declared, table *points, mote_error *error) {
    const struct point_reader *format = FIND_FILE_TYPE(readers, path, "points", error);
    if (!format)
        return false;

    parsed_cloud cloud = {
        .work = {.context = memory->context, .error = error}, .error = error, .declared = declared};
    file_contents file;
    float_mode host_mode = float_mode_enter();
    bool is_read = mote_read_asset(&cloud.work, path, MAX_POINT_FILE_SIZE, &file, error) &&
                   format->read(&cloud, &file) && mote_make_table(&cloud, origin, memory, points);

    float_mode_leave(host_mode);
    mote_arena_release(&cloud.work);
    return is_read;
}
