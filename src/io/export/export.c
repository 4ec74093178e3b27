// Exports a system's points. The file name picks the format, and the tool picks axes and units.
#include "io/export/export.h"

#include "base/context.h"
#include "base/simd/float_mode.h"
#include "effect/selection.h"
#include "io/os/path.h"
#include "sim/sim.h"

const char *mote_tool_name(mote_tool tool) {
    return (unsigned)tool < (unsigned)COUNT_OF(tool_names) ? tool_names[tool] : NULL;
}

static const mote_export_desc default_desc = {
    .size = sizeof(mote_export_desc), .tool = MOTE_TOOL_NONE, .fps = 60};

void mote_export_desc_init(mote_export_desc *desc, size_t size) {
    write_desc(desc, size, &default_desc);
}

bool mote_read_export_desc(mote_export_desc *wanted, const mote_export_desc *given,
                           mote_error *error) {
    *wanted = default_desc;
    if (!mote_read_desc(wanted, given, error))
        return false;
    if (!mote_tool_name(wanted->tool))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "%d is not a mote_tool", (int)wanted->tool);
    if (!(wanted->fps >= 0.01 && wanted->fps <= 1e6))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a cache cannot have %g frames a second",
                    wanted->fps);
    return true;
}

// The one system that a file of points holds, or -1.
static int find_only_system(arena *memory, const mote_effect *effect,
                            const mote_export_desc *desc) {
    if (desc->system_count == 0)
        return mote_effect_find_system(effect, desc->system, memory->error);

    const bool *is_selected = select_systems(memory, effect, desc->system, desc->systems,
                                             desc->system_count, memory->error);
    int only = -1;
    for (int i = 0; is_selected && i < effect->info.system_count; i++) {
        if (is_selected[i] && only >= 0) {
            (void)FAIL(memory->error, MOTE_ERROR_ARGUMENT,
                       "only a .usda file can hold several systems");
            return -1;
        }
        only = is_selected[i] ? i : only;
    }
    return only;
}

// PLY's colours are bytes, so colours brighter than white are written as floats too. A reader takes
// these names for Cd's.
static bool add_exact_colors(arena *memory, const particle_system *system, ordered_table *rows) {
    static const char *const names[] = {"Cd_r", "Cd_g", "Cd_b", "Cd_a"};
    const table *points = rows->points;
    int red = find_column(system, "Cd.r");
    const table_column *colors = red == NO_COLUMN ? NULL : &points->columns[red];
    bool is_bright = false;
    for (int k = 0; colors && k < 3; k++)
        for (int row = 0; row < points->row_count; row++)
            is_bright |= ((const float *)colors[k].values)[row] > 1;
    if (!is_bright)
        return true;

    table *wider = NEW(memory, table);
    table_column *columns = NEW_ARRAY(memory, table_column, points->column_count + COUNT_OF(names));
    if (!wider || !columns)
        return false;

    memcpy(columns, points->columns, points->column_count * sizeof *columns);
    *wider = (table){columns, points->column_count, points->row_count};
    for (int k = 0; k < COUNT_OF(names); k++)
        if (find_column(system, names[k]) == NO_COLUMN)
            columns[wider->column_count++] =
                (table_column){names[k], SCALAR_FLOAT, colors[k].values};
    rows->points = wider;
    return true;
}

// A field's system is by default the only grid.
static int find_grid(arena *memory, const mote_effect *effect, const mote_export_desc *desc) {
    int grids = 0, found = -1;
    for (int i = 0; !desc->system && desc->system_count == 0 && i < effect->info.system_count;
         i++) {
        grids += effect->systems[i].info.grid != NULL;
        found = effect->systems[i].info.grid ? i : found;
    }
    return grids == 1 ? found : find_only_system(memory, effect, desc);
}

static bool export_field(const mote_sim *sim, const mote_export_desc *desc, const char *path,
                         mote_error *error) {
    arena memory = {.context = sim->effect->context, .error = error};
    int system = find_grid(&memory, sim->effect, desc);
    float_mode host_mode = float_mode_enter();
    bool is_written = system >= 0 && mote_write_field(&memory, sim, system, desc, path,
                                                      mote_path_has_extension(path, ".fga"));
    float_mode_leave(host_mode);
    mote_arena_release(&memory);
    return is_written;
}

bool mote_sim_export(const mote_sim *sim, const mote_export_desc *desc, const char *path,
                     mote_error *error) {
    mote_export_desc wanted;
    if (!sim || !path)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim or the path is NULL");
    if (!mote_read_export_desc(&wanted, desc, error))
        return false;
    if (mote_path_has_extension(path, ".usda"))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "\"%s\" takes frames: use mote_cache_open", path);
    if (mote_path_has_extension(path, ".fga") || mote_path_has_extension(path, ".vf"))
        return export_field(sim, &wanted, path, error);

    const export_schema *schema = mote_path_has_extension(path, ".geo")      ? &mote_houdini_schema
                                  : mote_path_has_extension(path, ".pcache") ? &mote_unity_schema
                                                                             : NULL;
    if (schema == &mote_unity_schema && wanted.tool == MOTE_TOOL_NONE)
        wanted.tool = MOTE_TOOL_UNITY;

    arena memory = {.context = sim->effect->context, .error = error};
    int system = find_only_system(&memory, sim->effect, &wanted);
    ordered_table rows;
    bool is_written =
        system >= 0 &&
        mote_gather_points(&memory, sim, system, tool_space_of(wanted.tool), schema, &rows) &&
        (!mote_path_has_extension(path, ".ply") ||
         add_exact_colors(&memory, &sim->effect->systems[system], &rows)) &&
        mote_write_points(memory.context, rows.points, rows.order, path, error);
    mote_arena_release(&memory);
    return is_written;
}
