// Labels the columns of an XYZ or PTS file that has no header. After the position, programs write
// an intensity, a colour and a normal in various orders, and only the values tell which is which.
#include "io/points/point_formats.h"

#include "io/os/path.h"

#include <stdio.h>

static bool is_free(const parsed_cloud *cloud, int first, int count) {
    for (int i = first; i < first + count; i++)
        if (i >= cloud->column_count || cloud->columns[i].role != ROLE_USER)
            return false;
    return true;
}

// A point that has no normal has zeros.
static bool holds_normals(const parsed_cloud *cloud, const file_column *three) {
    bool has_any = false;
    for (int row = 0; row < cloud->row_count; row++) {
        double square = 0;
        for (int k = 0; k < 3; k++)
            square += three[k].values[row] * three[k].values[row];
        if (square > 0 && fabs(square - 1) > 0.02)
            return false;
        has_any |= square > 0;
    }
    return has_any;
}

// Fractions up to 1, whole numbers up to 255, or such up to 65535 that pass 255 in every channel.
static bool holds_colors(const parsed_cloud *cloud, const file_column *three) {
    bool are_whole = true;
    double peaks[3] = {0};
    for (int k = 0; k < 3; k++) {
        for (int row = 0; row < cloud->row_count; row++) {
            double value = three[k].values[row];
            if (value < 0)
                return false;
            are_whole &= value == floor(value);
            peaks[k] = MAX(peaks[k], value);
        }
    }

    bool is_deep = MIN(peaks[0], MIN(peaks[1], peaks[2])) > UINT8_MAX;
    return MAX(peaks[0], MAX(peaks[1], peaks[2])) <= (!are_whole ? 1
                                                      : is_deep  ? UINT16_MAX
                                                                 : UINT8_MAX);
}

static bool is_opaque(const parsed_cloud *cloud, const file_column *column) {
    for (int row = 0; row < cloud->row_count; row++)
        if (column->values[row] != column->values[0])
            return false;
    return column->values[0] == 1 || column->values[0] == UINT8_MAX;
}

// The first of the last three free columns up to `last` that pass the test; or 0.
static int find_triple(const parsed_cloud *cloud, int last,
                       bool (*holds)(const parsed_cloud *cloud, const file_column *three)) {
    for (int first = last; first >= 3; first--)
        if (is_free(cloud, first, 3) && holds(cloud, &cloud->columns[first]))
            return first;
    return 0;
}

static void claim(file_column *columns, const char *attribute, const char *components,
                  column_role role) {
    for (int k = 0; components[k]; k++) {
        snprintf(columns[k].name, sizeof columns[k].name, "%s.%c", attribute, components[k]);
        columns[k].role = k == 3 ? ROLE_ALPHA : role;
    }
}

// Of four such columns, PTS has the intensity first. In XYZ it may be at either end.
static bool claim_colors(parsed_cloud *cloud) {
    int last = find_triple(cloud, cloud->column_count - 3, holds_colors);
    int earlier = find_triple(cloud, last - 1, holds_colors);
    bool is_pts = last == 4 && mote_path_has_extension(cloud->text.name, ".pts");
    bool has_alpha = !is_pts && earlier == last - 1 &&
                     is_opaque(cloud, &cloud->columns[last + 2]) &&
                     !find_triple(cloud, earlier - 1, holds_colors);
    if (earlier && !is_pts && !has_alpha)
        return FAIL_AT(cloud->error, location_in(cloud, cloud->text.text),
                       "the colour could start at column %d or at column %d; name the columns in a "
                       "line above them, such as \"x y z r g b intensity\"",
                       earlier + 1, last + 1);

    if (last)
        claim(&cloud->columns[has_alpha ? earlier : last], "Cd", has_alpha ? "rgba" : "rgb",
              ROLE_SRGB);
    return true;
}

bool mote_label_scan_columns(parsed_cloud *cloud) {
    int normals = find_triple(cloud, cloud->column_count - 3, holds_normals);
    if (normals)
        claim(&cloud->columns[normals], "N", "xyz", ROLE_BUILT_IN);
    if (!claim_colors(cloud))
        return false;

    int leftovers = 0;
    for (int i = 3; i < cloud->column_count; i++)
        leftovers += is_free(cloud, i, 1);

    for (int i = 3; i < cloud->column_count; i++) {
        file_column *column = &cloud->columns[i];
        if (column->role != ROLE_USER)
            continue;

        if (leftovers == 1) {
            snprintf(column->name, sizeof column->name, "intensity");
            continue;
        }
        snprintf(column->name, sizeof column->name, "column_%d", i + 1);
        mote_warn(cloud->work.context, location_in(cloud, cloud->text.text),
                  "column %d is no colour or normal, and becomes the attribute %s; to name the "
                  "columns, put a line such as \"x y z heat\" above them",
                  i + 1, column->name);
    }
    return true;
}
