// Turns the columns of a point file into a table.
#include "io/points/columns.h"

#include "io/points/precision.h"
#include "math/color.h"

#include <math.h>

// They clash if they are the same, or one is a scalar and the other a vector of that name.
static bool names_clash(const char *a, const char *b) {
    while (*a && *a == *b) {
        a++;
        b++;
    }
    return (!*a && (!*b || *b == '.')) || (!*b && *a == '.');
}

static bool check_name(const parsed_cloud *cloud, const file_column *column) {
    source_location where = location_in(cloud, column->label.start);
    for (const file_column *earlier = cloud->columns; earlier < column; earlier++)
        if (earlier->role != ROLE_DROPPED && names_clash(earlier->name, column->name))
            return FAIL_AT(cloud->error, where,
                           "duplicate column: \"%.*s\" and \"%.*s\" both give %s; rename one",
                           SPAN_ARGUMENTS(earlier->label), SPAN_ARGUMENTS(column->label),
                           column->name);

    if (column->is_renamed)
        mote_warn(cloud->work.context, where, "column \"%.*s\" becomes the attribute %s",
                  SPAN_ARGUMENTS(column->label), column->name);
    return true;
}

static bool is_color(const file_column *column) {
    return column->role == ROLE_SRGB || column->role == ROLE_ALPHA;
}

// Red, green and blue share one scale.
double mote_full_scale(const parsed_cloud *cloud, const file_column *channel) {
    if (channel->full_scale > 0)
        return channel->full_scale;

    double peak = 0;
    bool has_fractions = false;
    for (int i = 0; i < cloud->column_count; i++) {
        const file_column *column = &cloud->columns[i];
        for (int row = 0; column->role == channel->role && row < cloud->row_count; row++) {
            peak = MAX(peak, column->values[row]);
            has_fractions |= column->values[row] != floor(column->values[row]);
        }
    }

    return full_scale_for(peak, has_fractions);
}

static scalar_type choose_type(const parsed_cloud *cloud, const file_column *column) {
    if (column->role != ROLE_USER || column->has_fractions)
        return SCALAR_FLOAT;

    double low = 0;
    double high = 0;
    bool fits_floats = true;
    for (int row = 0; row < cloud->row_count; row++) {
        double value = column->values[row];
        low = MIN(low, value);
        high = MAX(high, value);
        fits_floats &= (float)value == value;
    }

    if (fits_floats)
        return SCALAR_FLOAT;
    if (low >= INT32_MIN && high <= INT32_MAX)
        return SCALAR_INT;
    if (low >= 0 && high <= UINT32_MAX)
        return SCALAR_UINT;

    mote_warn(cloud->work.context, location_in(cloud, column->label.start),
              "the integers of column \"%.*s\" need more than 32 bits, and are rounded to floats",
              SPAN_ARGUMENTS(column->label));
    return SCALAR_FLOAT;
}

static bool check_color_range(const parsed_cloud *cloud, const file_column *column) {
    for (int row = 0; is_color(column) && row < cloud->row_count; row++)
        if (!(column->values[row] >= 0 && column->values[row] <= UINT16_MAX))
            return FAIL_AT(cloud->error, location_in(cloud, column->label.start),
                           "column \"%.*s\" is a colour, from 0 to 1, 255 or 65535, but point %d "
                           "has %g",
                           SPAN_ARGUMENTS(column->label), row, column->values[row]);
    return true;
}

bool mote_convert_colors(const parsed_cloud *cloud) {
    double full_scales[MAX_COLUMNS];
    for (int i = 0; i < cloud->column_count; i++) {
        const file_column *column = &cloud->columns[i];
        if (!check_color_range(cloud, column))
            return false;
        full_scales[i] = is_color(column) ? mote_full_scale(cloud, column) : 0;
    }

    for (int i = 0; i < cloud->column_count; i++) {
        const file_column *column = &cloud->columns[i];
        for (int row = 0; full_scales[i] > 0 && row < cloud->row_count; row++) {
            float value = (float)(column->values[row] / full_scales[i]);
            column->values[row] = column->role == ROLE_SRGB ? mote_srgb_to_linear(value) : value;
        }
    }
    return true;
}

const file_column *mote_find_file_column(const parsed_cloud *cloud, const char *name) {
    for (int i = 0; i < cloud->column_count; i++)
        if (cloud->columns[i].role != ROLE_DROPPED && same_text(cloud->columns[i].name, name))
            return &cloud->columns[i];
    return NULL;
}

// A file with no z stays at 0, wherever the origin is.
static bool subtract_origin(const parsed_cloud *cloud, const double origin[3]) {
    const file_column *axes[] = {mote_find_file_column(cloud, "P.x"),
                                 mote_find_file_column(cloud, "P.y"),
                                 mote_find_file_column(cloud, "P.z")};
    precision_meter meter = {0};
    double position[3] = {0};
    for (int row = 0; row < cloud->row_count; row++) {
        bool is_zero = true; // as scanners write where a ray met nothing
        for (int k = 0; k < 3 && axes[k]; k++) {
            is_zero &= axes[k]->values[row] == 0;
            position[k] = axes[k]->values[row] -= origin[k];
        }
        if (!is_zero)
            widen_bounds(&meter, position);
    }

    bool is_far = meter.count > 1 && mote_is_far_from_origin(&meter);
    for (int row = 0; is_far && row < cloud->row_count; row++) {
        for (int k = 0; k < 3 && axes[k]; k++)
            position[k] = axes[k]->values[row];
        mote_meter_rounding(&meter, position);
    }
    return mote_check_precision(&meter, origin, cloud->text.name, cloud->error);
}

static bool convert(const parsed_cloud *cloud, const file_column *column, arena *memory,
                    table_column *to) {
    void *values = mote_arena_allocate(memory, cloud->row_count, sizeof(uint32_t));
    const char *name = mote_arena_text(memory, column->name, strlen(column->name));
    if (!values || !name)
        return FAIL_MEMORY(cloud->error);

    *to = (table_column){name, choose_type(cloud, column), values};
    uint32_t *words = values;
    for (int row = 0; row < cloud->row_count; row++)
        words[row] = to->type == SCALAR_FLOAT ? bits_of_float((float)column->values[row])
                                              : (uint32_t)(int64_t)column->values[row];
    return true;
}

// A column that gives both the position and a declared attribute gives that one its values as they
// are in the file.
static bool add_shared_columns(const parsed_cloud *cloud, arena *memory, table *points) {
    for (int i = 0; i < cloud->column_count; i++) {
        file_column column = cloud->columns[i];
        if (!is_position(&column) || !column.declared_name[0])
            continue;

        memcpy(column.name, column.declared_name, sizeof column.name);
        if (!convert(cloud, &column, memory, &points->columns[points->column_count++]))
            return false;
    }
    return true;
}

bool mote_make_table(const parsed_cloud *cloud, const double origin[3], arena *memory,
                     table *points) {
    *points = (table){.row_count = cloud->row_count};
    points->columns = NEW_ARRAY(memory, table_column, 2 * cloud->column_count);
    if (!points->columns)
        return FAIL_MEMORY(cloud->error);
    if (!add_shared_columns(cloud, memory, points) || !mote_convert_colors(cloud) ||
        !subtract_origin(cloud, origin))
        return false;

    for (int i = 0; i < cloud->column_count; i++) {
        const file_column *column = &cloud->columns[i];
        if (column->role == ROLE_DROPPED)
            continue;
        if (!check_name(cloud, column) ||
            !convert(cloud, column, memory, &points->columns[points->column_count++]))
            return false;
    }

    if (cloud->row_count == 0)
        mote_warn(cloud->work.context, location_in(cloud, cloud->columns->label.start),
                  "the file has no points");
    return true;
}
