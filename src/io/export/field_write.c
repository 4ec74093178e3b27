// Writes an attribute of a grid as a field for a game engine: Unreal's .fga, or Unity's .vf.
#include "io/export/export.h"

#include "data/grid.h"
#include "sim/sim.h"

#define MOST_VF_CELLS 65535 // along an axis

static mote_vec3 to_tool(tool_space space, const float v[3]) {
    return mote_axes_convert_vec3(MOTE_AXES_OPENGL, space.axes, mote_vec3_make(v[0], v[1], v[2]));
}

static void set_row(const table *values, int row, mote_vec3 v) {
    const float parts[3] = {v.x, v.y, v.z};
    for (int k = 0; k < values->column_count; k++)
        ((float *)values->columns[k].values)[row] = parts[k];
}

static bool make_table(arena *memory, int columns, int rows, table *made) {
    table_column *all = NEW_ARRAY(memory, table_column, columns);
    float *values = NEW_ARRAY(memory, float, (size_t)columns *rows);
    for (int k = 0; all && values && k < columns; k++)
        all[k] = (table_column){"value", SCALAR_FLOAT, values + (size_t)k * rows};
    *made = (table){all, columns, rows};
    return all && values;
}

// Returns how many components the attribute has, or 0 unless it is a float, a vec2 or a vec3.
static int find_components(const system_state *state, const char *name, const float *columns[3]) {
    const mote_system_info *info = &state->system->info;
    size_t length = strlen(name);
    int count = 0;
    for (int i = 0; i < info->column_count; i++) {
        const char *own = info->columns[i];
        if (strncmp(own, name, length) != 0 || (own[length] && own[length] != '.'))
            continue;
        if (count == 3 || info->column_types[i] != MOTE_SCALAR_FLOAT)
            return 0;
        columns[count++] = state->columns[i];
    }
    return count;
}

// Fills `values` in the tool's order of cells, and `cells` with its counts. Returns whether any is
// not 0.
static bool convert_cells(const mote_grid_info *grid, const float *const columns[3],
                          tool_space space, const table *values, int cells[3]) {
    mote_vec3 numbers = to_tool(space, (const float[]){1, 2, 3});
    const int axes[3] = {(int)numbers.x, (int)numbers.y, (int)numbers.z}; // below 0 if reversed
    const int strides[3] = {1, grid->cells[0], grid->cells[0] * grid->cells[1]};
    for (int k = 0; k < 3; k++)
        cells[k] = grid->cells[MAX(axes[k], -axes[k]) - 1];

    bool has_value = false;
    for (int to = 0; to < values->row_count; to++) {
        int from = 0;
        for (int k = 0, rest = to; k < 3; rest /= cells[k++])
            from += axes[k] > 0 ? strides[axes[k] - 1] * (rest % cells[k])
                                : strides[-axes[k] - 1] * (cells[k] - 1 - rest % cells[k]);

        float own[3] = {0};
        for (int k = 0; k < 3 && columns[k]; k++) {
            own[k] = columns[k][from];
            has_value |= own[k] != 0;
        }
        set_row(values, to,
                columns[1] ? mote_vec3_scale(to_tool(space, own), space.scale)
                           : mote_vec3_make(own[0], 0, 0));
    }
    return has_value;
}

// `header` has room for the two corners.
static void write_fga(output *file, const mote_grid_info *grid, tool_space space,
                      const int cells[3], const table *header, const table *values) {
    mote_vec3 middle = mote_vec3_scale(to_tool(space, grid->position), space.scale);
    mote_vec3 reach = mote_vec3_scale(to_tool(space, grid->size), space.scale / 2);
    reach = mote_vec3_max(reach, mote_vec3_negate(reach));
    set_row(header, 0, mote_vec3_sub(middle, reach));
    set_row(header, 1, mote_vec3_add(middle, reach));

    mote_output_print(file, "%d,%d,%d,\n", cells[0], cells[1], cells[2]);
    mote_write_listed_rows(file, (ordered_table){header, NULL}, "");
    mote_output_text(file, ",\n");
    mote_write_listed_rows(file, (ordered_table){values, NULL}, "");
    mote_output_text(file, ",\n");
}

static void write_vf(output *file, const int cells[3], const table *values) {
    mote_output_text(file, values->column_count > 1 ? "VF_V" : "VF_F");
    for (int k = 0; k < 3; k++)
        mote_output_write(file, (const uint8_t[]){(uint8_t)cells[k], (uint8_t)(cells[k] >> 8)}, 2);
    mote_write_binary_rows(file, (ordered_table){values, NULL});
}

bool mote_write_field(arena *memory, const mote_sim *sim, int system, const mote_export_desc *desc,
                      const char *path, bool is_fga) {
    mote_error *error = memory->error;
    const mote_system_info *info = &sim->effect->systems[system].info;
    const mote_grid_info *grid = info->grid;
    const char *name = desc->attribute ? desc->attribute : "vel";
    if (!grid)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "\"%s\" holds a grid, and \"%s\" is not one", path,
                    info->name);
    if (!is_fga && MAX(MAX(grid->cells[0], grid->cells[1]), grid->cells[2]) > MOST_VF_CELLS)
        return FAIL(error, MOTE_ERROR_LIMIT, "a .vf file has at most %d cells along an axis",
                    MOST_VF_CELLS);
    if (!fetch_particles(sim, error))
        return false;

    const float *columns[3] = {0};
    int components = find_components(&sim->systems[system], name, columns);
    if (components < 1 + is_fga)
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "\"%s\" has no attribute \"%s\" that is a %svec2 or a vec3", info->name, name,
                    is_fga ? "" : "float, a ");

    table values, header;
    int cells[3];
    tool_space space = tool_space_of(desc->tool ? desc->tool
                                     : is_fga   ? MOTE_TOOL_UNREAL
                                                : MOTE_TOOL_UNITY);
    if (!make_table(memory, components > 1 ? 3 : 1, cell_count(grid), &values) ||
        !make_table(memory, 3, 2, &header))
        return false;
    if (!convert_cells(grid, columns, space, &values, cells) && !desc->attribute)
        mote_warn(
            memory->context, sim->effect->systems[system].where,
            "this grid's vel is 0 everywhere; name the attribute to export, if it is another");

    output file;
    if (!mote_output_open(&file, memory->context, path, error))
        return false;

    if (is_fga)
        write_fga(&file, grid, space, cells, &header, &values);
    else
        write_vf(&file, cells, &values);
    return mote_output_commit(&file, error);
}
