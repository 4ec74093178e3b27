// Labels the columns of an XYZ or PTS file that has no header. After the position, programs write
// an intensity, a colour and a normal in various orders, and only the values tell which is which.
#include "io/points/point_formats.h"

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
        if (square > 0 && fabs(square - 1) > 0.05)
            return false;
        has_any |= square > 0;
    }
    return has_any;
}

// Whole numbers up to 255 or 65535, or fractions up to 1.
static bool holds_colors(const parsed_cloud *cloud, const file_column *three) {
    bool are_whole = true;
    double peak = 0;
    for (int k = 0; k < 3; k++) {
        for (int row = 0; row < cloud->row_count; row++) {
            double value = three[k].values[row];
            if (value < 0)
                return false;
            are_whole &= value == floor(value);
            peak = MAX(peak, value);
        }
    }
    return peak <= (are_whole ? UINT16_MAX : 1);
}

// The search is from the right, because in "intensity red green blue" the first three fit too.
static void claim(parsed_cloud *cloud, const char *const names[3], column_role role,
                  bool (*holds)(const parsed_cloud *cloud, const file_column *three)) {
    for (int first = cloud->column_count - 3; first >= 3; first--) {
        if (!is_free(cloud, first, 3) || !holds(cloud, &cloud->columns[first]))
            continue;

        for (int k = 0; k < 3; k++) {
            file_column *column = &cloud->columns[first + k];
            snprintf(column->name, sizeof column->name, "%s", names[k]);
            column->role = role;
        }
        return;
    }
}

void mote_label_scan_columns(parsed_cloud *cloud) {
    claim(cloud, (const char *const[]){"N.x", "N.y", "N.z"}, ROLE_BUILT_IN, holds_normals);
    claim(cloud, (const char *const[]){"Cd.r", "Cd.g", "Cd.b"}, ROLE_SRGB, holds_colors);

    for (int i = 3; i < cloud->column_count; i++) {
        file_column *column = &cloud->columns[i];
        if (column->role != ROLE_USER)
            continue;

        if (i == 3 && !is_free(cloud, 4, 1)) {
            snprintf(column->name, sizeof column->name, "intensity");
            continue;
        }
        snprintf(column->name, sizeof column->name, "column_%d", i + 1);
        mote_warn(cloud->work.context, location_in(cloud, cloud->text.text),
                  "column %d is no colour or normal, and becomes the attribute %s; to name the "
                  "columns, put a line such as \"x y z heat\" above them",
                  i + 1, column->name);
    }
}
