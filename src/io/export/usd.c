// Writes systems as the Points of a USD stage, in text.
//
// USD wants all frames of an attribute together, so frames are spooled to a second file until the
// cache is finished.
#include "io/export/export.h"

#include "base/ascii.h"
#include "base/context.h"
#include "effect/selection.h"
#include "io/export/usd_camera.h"
#include "io/os/path.h"
#include "io/text/decimal.h"
#include "render/camera/rig.h"
#include "sim/sim.h"

#include <float.h>
#include <inttypes.h>

static const char *const names[][2] = {
    {"id", "ids"},          {"P", "points"},      {"vel", "velocities"},
    {"N", "normals"},       {"pscale", "widths"}, {"Cd.a", "displayOpacity"},
    {"Cd", "displayColor"}, {NULL, NULL},
};
static const export_schema usd_schema = {names, 1, false};

// What the schema of Points has. All other attributes are primvars.
static const char *const declarations[][2] = {
    {"ids", "int64[] ids"},
    {"points.x", "point3f[] points"},
    {"velocities.x", "vector3f[] velocities"},
    {"normals.x", "normal3f[] normals"},
    {"widths", "float[] widths"},
    {"displayColor.r", "color3f[] primvars:displayColor"},
};

// One attribute of one system, over time.
typedef struct track {
    int system;
    table_column first; // its values are stale; a NULL name means the extent
    int name_length;
    int size;
} track;

struct mote_cache {
    const mote_effect *effect;
    arena memory;
    output file;
    output spool;
    const bool *is_selected; // for each system
    tool_space space;
    double fps;
    bool has_failed;

    LIST(track) tracks;
    LIST(int64_t) frames;
    LIST(int64_t) ends; // in the spool, of each track of each frame
    LIST(camera_sample) cameras;
};

// USD is right-handed. Unity's importer mirrors z, and Unreal's y.
static tool_space usd_space(mote_tool tool) {
    tool_space space = tool_space_of(tool == MOTE_TOOL_UNITY ? MOTE_TOOL_NONE : tool);
    space.mirror_y = tool == MOTE_TOOL_UNREAL;
    return space;
}

mote_cache *mote_cache_open(const mote_effect *effect, const mote_export_desc *desc,
                            const char *path, mote_error *error) {
    mote_export_desc wanted;
    if (!effect || !path || !mote_path_has_extension(path, ".usda")) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "a cache needs an effect, and a name in .usda");
        return NULL;
    }
    if (!mote_read_export_desc(&wanted, desc, error))
        return NULL;

    arena memory = {.context = effect->context, .error = error};
    const bool *is_selected =
        select_systems(&memory, effect, wanted.system, wanted.systems, wanted.system_count, error);
    mote_cache *cache = is_selected ? NEW(&memory, mote_cache) : NULL;
    if (!cache) {
        mote_arena_release(&memory);
        return NULL;
    }

    *cache = (mote_cache){.effect = effect,
                          .memory = memory,
                          .is_selected = is_selected,
                          .space = usd_space(wanted.tool),
                          .fps = wanted.fps};
    if (mote_output_open(&cache->file, effect->context, path, error) &&
        mote_output_open(&cache->spool, effect->context, path, error))
        return cache;

    mote_cache_abandon(cache);
    return NULL;
}

void mote_cache_abandon(mote_cache *cache) {
    if (!cache)
        return;

    mote_output_abandon(&cache->file);
    mote_output_abandon(&cache->spool);
    mote_arena_release(&cache->memory);
}

// Frames

// USD has no vectors of unsigned integers, but a primvar may have several values for a point.
static bool is_flat(const track *current) {
    return current->size == 1 || current->first.type == SCALAR_UINT;
}

static bool spool_sample(mote_cache *cache, track current, ordered_table rows) {
    mote_write_listed_rows(&cache->spool, rows, is_flat(&current) ? "" : "()");
    if (cache->frames.count == 0) {
        if (current.first.name)
            current.first.name =
                mote_arena_text(&cache->memory, current.first.name, strlen(current.first.name));
        if ((current.name_length && !current.first.name) ||
            !PUSH(&cache->memory, cache->tracks, current))
            return false;
    }
    return PUSH(&cache->memory, cache->ends, cache->spool.size);
}

static bool spool_extent(mote_cache *cache, int system, const table *points) {
    const float *widths = NULL;
    for (int i = 0; i < points->column_count; i++)
        if (same_text(points->columns[i].name, "widths"))
            widths = points->columns[i].values;

    float ranges[3][2];
    table_column corners[3];
    for (int k = 0; k < 3; k++) {
        const float *along = points->columns[COLUMN_P + k].values;
        ranges[k][0] = FLT_MAX;
        ranges[k][1] = -FLT_MAX;
        for (int row = 0; widths && row < points->row_count; row++) {
            ranges[k][0] = MIN(ranges[k][0], along[row] - fabsf(widths[row]) / 2);
            ranges[k][1] = MAX(ranges[k][1], along[row] + fabsf(widths[row]) / 2);
        }
        corners[k] = (table_column){NULL, SCALAR_FLOAT, ranges[k]};
    }
    return spool_sample(cache, (track){system, corners[0], 0, 3},
                        (ordered_table){&(table){corners, 3, 2}, NULL});
}

static bool spool_system(mote_cache *cache, const mote_sim *sim, int system) {
    arena scratch = {.context = cache->memory.context, .error = cache->memory.error};
    ordered_table rows;
    bool is_spooled = mote_gather_points(&scratch, sim, system, cache->space, &usd_schema, &rows) &&
                      spool_extent(cache, system, rows.points);

    for (int first = 0; is_spooled && first < rows.points->column_count;) {
        track current = {.system = system, .first = rows.points->columns[first]};
        table attribute = mote_attribute_at(rows.points, first, &current.name_length);
        current.size = attribute.column_count;
        is_spooled = spool_sample(cache, current, (ordered_table){&attribute, rows.order});
        first += current.size;
    }
    mote_arena_release(&scratch);
    return is_spooled;
}

static bool check_not_failed(const mote_cache *cache, mote_error *error) {
    if (cache->spool.fault)
        return FAIL_SYSTEM(error, "write", cache->file.path, cache->spool.fault);
    return !cache->has_failed || FAIL(error, MOTE_ERROR_ARGUMENT, "the cache has failed before");
}

bool mote_cache_add(mote_cache *cache, const mote_sim *sim, int64_t frame, mote_error *error) {
    if (!cache || !sim || sim->effect != cache->effect)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a cache takes sims of the effect that opened it");
    if (cache->frames.count > 0 && frame <= cache->frames.items[cache->frames.count - 1])
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a cache's frame numbers must rise");
    if (!check_not_failed(cache, error))
        return false;

    cache->memory.error = error;
    for (int i = 0; i < cache->effect->info.system_count && !cache->has_failed; i++)
        if (cache->is_selected[i])
            cache->has_failed = !spool_system(cache, sim, i);

    cache->has_failed = cache->has_failed || !PUSH(&cache->memory, cache->frames, frame);
    return !cache->has_failed && check_not_failed(cache, error);
}

bool mote_cache_add_camera(mote_cache *cache, const mote_camera *camera, float aspect,
                           mote_error *error) {
    if (!cache || !camera || cache->frames.count == 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a cache takes a camera once it has a frame");
    if (!(aspect > 0 && isfinite(aspect)))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a camera cannot have an aspect of %g", aspect);

    camera_sample sample = {cache->frames.items[cache->frames.count - 1], .aspect = aspect};
    const camera_sample *earlier =
        cache->cameras.count > 0 ? &cache->cameras.items[cache->cameras.count - 1] : NULL;
    if (!mote_read_camera(&sample.camera, camera, error))
        return false;
    if (earlier && earlier->frame == sample.frame)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "this frame has a camera already");
    if (earlier && earlier->camera.projection != sample.camera.projection)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "a cache's camera cannot change its projection");

    cache->memory.error = error;
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a list with room has items
    return PUSH(&cache->memory, cache->cameras, sample);
}

// The stage

static void write_setting(output *file, const char *name, double value) {
    char number[DECIMAL_BUFFER_SIZE];
    *mote_put_float(number, (float)value) = 0;
    mote_output_print(file, "    %s = %s\n", name, number);
}

static void write_header(mote_cache *cache) {
    output *file = &cache->file;
    mote_output_print(file, "#usda 1.0\n(\n    defaultPrim = \"mote\"\n    upAxis = \"%s\"\n",
                      cache->space.axes == MOTE_AXES_OPENGL ? "Y" : "Z");
    write_setting(file, "metersPerUnit", 1 / cache->space.scale);
    write_setting(file, "timeCodesPerSecond", cache->fps);
    write_setting(file, "framesPerSecond", cache->fps);
    mote_output_print(file, "    startTimeCode = %" PRId64 "\n    endTimeCode = %" PRId64 "\n)\n\n",
                      cache->frames.items[0], cache->frames.items[cache->frames.count - 1]);
    mote_output_text(file, "def Xform \"mote\"\n{\n");
}

static bool is_prim_name(const char *name) {
    return ascii_is_letter(name[0]) && !*skip_identifier(name);
}

// A name that USD cannot have is replaced by the system's number, and kept as data.
static void begin_prim(output *file, const char *name, int system) {
    if (is_prim_name(name)) {
        mote_output_text(file, "    def Points \"");
        mote_output_text(file, name);
        mote_output_text(file, "\"\n    {\n");
        return;
    }

    mote_output_print(file, "    def Points \"_%d\" (customData = {string system = \"", system);
    for (; *name; name++) {
        if ((unsigned char)*name < ' ' || strchr("\"\\\x7f", *name))
            mote_output_print(file, "\\%03o", (unsigned)*name);
        else
            mote_output_write(file, name, 1);
    }
    mote_output_text(file, "\"})\n    {\n");
}

static void declare(output *file, const track *current) {
    static const char *const types[] = {
        [SCALAR_FLOAT] = "float", [SCALAR_INT] = "int", [SCALAR_UINT] = "uint"};

    mote_output_text(file, "        ");
    if (!current->first.name) {
        mote_output_text(file, "float3[] extent");
        return;
    }
    for (int i = 0; i < COUNT_OF(declarations); i++)
        if (same_text(current->first.name, declarations[i][0])) {
            mote_output_text(file, declarations[i][1]);
            return;
        }

    mote_output_print(file, "%s%.0d[] primvars:", types[current->first.type],
                      is_flat(current) ? 0 : current->size);
    mote_output_write(file, current->first.name, current->name_length);
}

static void write_track(mote_cache *cache, int number, bool interpolates) {
    output *file = &cache->file;
    const track *current = &cache->tracks.items[number];
    if (interpolates) {
        declare(file, current);
        mote_output_text(file, " (interpolation = \"vertex\"");
        if (is_flat(current) && current->size > 1)
            mote_output_print(file, "; elementSize = %d", current->size);
        mote_output_text(file, ")\n");
    }

    declare(file, current);
    mote_output_text(file, ".timeSamples = {\n");
    for (int frame = 0; frame < cache->frames.count; frame++) {
        const int64_t *end = &cache->ends.items[frame * cache->tracks.count + number];
        mote_output_print(file, "            %" PRId64 ": [", cache->frames.items[frame]);
        mote_output_copy(file, &cache->spool, end == cache->ends.items ? 0 : end[-1], *end);
        mote_output_text(file, "],\n");
    }
    mote_output_text(file, "        }\n");
}

static bool write_stage(mote_cache *cache, mote_error *error) {
    if (!check_not_failed(cache, error))
        return false;
    if (cache->frames.count == 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the cache has no frames");

    write_header(cache);
    const track *tracks = cache->tracks.items;
    for (int first = 0, i = 0; i < cache->tracks.count; first = i) {
        int system = tracks[first].system;
        begin_prim(&cache->file, cache->effect->systems[system].info.name, system);

        // The extent, ids, points and velocities come first, and take no interpolation.
        for (; i < cache->tracks.count && tracks[i].system == system; i++)
            write_track(cache, i, i > first + 3);
        mote_output_text(&cache->file, "    }\n");
    }
    mote_output_text(&cache->file, "}\n");
    if (cache->cameras.count > 0)
        mote_write_usd_camera(&cache->file, cache->space, cache->cameras.items,
                              cache->cameras.count);
    return mote_output_commit(&cache->file, error);
}

bool mote_cache_finish(mote_cache *cache, mote_error *error) {
    if (!cache)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the cache is NULL");

    bool is_written = write_stage(cache, error);
    mote_cache_abandon(cache);
    return is_written;
}
