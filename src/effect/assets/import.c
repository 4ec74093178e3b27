// Brings points, meshes and fields from another tool's axes and units into mote's.
#include "data/tool_space.h"
#include "effect/assets/assets.h"

#include <math.h>

static bool read_origin(const node *given, double origin[3], mote_error *error) {
    if (given->kind != NODE_LIST || given->entries.count < 2 || given->entries.count > 3)
        return mote_node_unexpected(given, "a list of x, y and z", error);

    for (int k = 0; k < given->entries.count; k++)
        if (!mote_node_number(given->entries.items[k].value, -1e30, 1e30, &origin[k], error))
            return false;
    return true;
}

bool mote_read_file_reference(compiler *c, const node *given, const char *const *allowed,
                              file_reference *file) {
    static const char *const keys[] = {"file", "tool", "origin", NULL};
    const node *options = given->kind == NODE_MAP ? given : NULL;
    const node *origin = mote_node_get(options, "origin");
    *file = (file_reference){.name = options ? mote_node_get(options, "file") : given,
                             .options = options};
    if (options && !mote_node_check_keys(options, allowed ? allowed : keys, "a file", c->error))
        return false;
    if (!file->name || file->name->kind != NODE_SCALAR)
        return mote_node_unexpected(file->name ? file->name : given, "a file's name", c->error);

    c->effect->rereads_files |= origin || mote_node_get(options, "tool");
    return mote_node_choice(mote_node_get(options, "tool"), tool_names, "tool", &file->tool,
                            c->error) &&
           (!origin || read_origin(origin, file->origin, c->error));
}

// Each of mote's axes is one of the tool's, or its opposite.
typedef struct axis_map {
    int source[3];
    float sign[3];
    float scale; // the tool's units in a metre
    bool mirrors;
} axis_map;

static axis_map map_axes(int tool) {
    tool_space space = tool_space_of((mote_tool)tool);
    mote_vec3 found = mote_axes_convert_vec3(space.axes, MOTE_AXES_OPENGL, (mote_vec3){1, 2, 3});
    const float numbers[] = {found.x, found.y, found.z};

    axis_map map = {.scale = space.scale,
                    .mirrors = mote_axes_mirror(space.axes, MOTE_AXES_OPENGL)};
    for (int k = 0; k < 3; k++) {
        map.source[k] = (int)fabsf(numbers[k]) - 1;
        map.sign[k] = numbers[k] < 0 ? -1.0f : 1.0f;
    }
    return map;
}

static void divide(float *values, size_t count, float divisor) {
    for (size_t i = 0; values && divisor != 1 && i < count; i++)
        values[i] = values[i] / divisor + 0.0f; // so that no 0 becomes -0
}

static void convert_vectors(const axis_map *map, float *components[3], size_t count, float scale) {
    float *given[] = {components[0], components[1], components[2]};
    for (int k = 0; k < 3; k++) {
        components[k] = given[map->source[k]];
        divide(components[k], count, map->sign[k] * scale);
    }
}

void mote_import_points(const file_reference *file, table *points) {
    static const char *const names[][3] = {
        {"P.x", "P.y", "P.z"}, {"vel.x", "vel.y", "vel.z"}, {"N.x", "N.y", "N.z"}};
    axis_map map = map_axes(file->tool);

    for (int i = 0; i < points->column_count; i++) {
        table_column *column = &points->columns[i];
        const char *name = column->name;
        for (int k = 0; k < 9; k++) {
            if (!same_text(name, names[k / 3][map.source[k % 3]]))
                continue;
            column->name = names[k / 3][k % 3];
            divide((float *)column->values, (size_t)points->row_count,
                   map.sign[k % 3] * (k / 3 < 2 ? map.scale : 1));
        }
    }
}

static void swap_last_corners(void *words, int triangle_count) {
    char *corner = words;
    for (int i = 0; corner && i < triangle_count; i++, corner += 3 * sizeof(float)) {
        char second[sizeof(float)];
        memcpy(second, corner + sizeof second, sizeof second);
        memcpy(corner + sizeof second, corner + 2 * sizeof second, sizeof second);
        memcpy(corner + 2 * sizeof second, second, sizeof second);
    }
}

void mote_import_mesh(const file_reference *file, mesh_geometry *geometry) {
    axis_map map = map_axes(file->tool);
    int count = geometry->parts.triangle_count;
    convert_vectors(&map, geometry->position, (size_t)geometry->parts.point_count, map.scale);
    convert_vectors(&map, geometry->normals, 3 * (size_t)count, 1);
    if (!map.mirrors)
        return;

    swap_last_corners((uint32_t *)geometry->parts.triangles, count);
    for (int k = 0; k < 4; k++) {
        swap_last_corners(k < 3 ? geometry->normals[k] : NULL, count);
        swap_last_corners(k < 2 ? geometry->uvs[k] : NULL, count);
        swap_last_corners(geometry->colors[k], count);
    }
}

// `spare` is as long as `channel`.
static void move_cells(const axis_map *map, const int size[3], float *channel, float *spare) {
    const int strides[] = {1, size[0], size[0] * size[1]};
    int count = size[0] * size[1] * size[2];
    memcpy(spare, channel, count * sizeof *spare);

    for (int to = 0; to < count; to++) {
        int from = 0;
        for (int k = 0, rest = to; k < 3; rest /= size[map->source[k]], k++) {
            int side = size[map->source[k]];
            from +=
                strides[map->source[k]] * (map->sign[k] < 0 ? side - 1 - rest % side : rest % side);
        }
        channel[to] = spare[from];
    }
}

bool mote_import_field(compiler *c, const file_reference *file, bool is_distance, texels *grid) {
    const node *origin = mote_node_get(file->options, "origin");
    const node *tool = mote_node_get(file->options, "tool");
    if (origin || (tool && grid->maker == MOTE_TOOL_NONE))
        return FAIL_AT(c->error, (origin ? origin : tool)->where, "`%s` means nothing with %s",
                       origin ? "origin" : "tool", grid->maker ? "a field" : "an image");
    if (grid->maker == MOTE_TOOL_NONE)
        return true;

    axis_map map = map_axes(tool ? file->tool : grid->maker);
    size_t count = (size_t)texel_count(grid);
    float *spare = NEW_ARRAY(c->scratch, float, count);
    if (!spare)
        return false;

    for (int k = 0; k < 3 && grid->channels[k]; k++)
        move_cells(&map, grid->size, grid->channels[k], spare);
    if (is_distance)
        divide(grid->channels[0], count, map.scale);
    else if (grid->channels[1])
        convert_vectors(&map, grid->channels, count, map.scale);

    const texels given = *grid;
    for (int k = 0; k < 3; k++) {
        grid->size[k] = given.size[map.source[k]];
        for (int end = 0; end < 2 && given.has_bounds; end++)
            grid->bounds[end][k] =
                given.bounds[end != (map.sign[k] < 0)][map.source[k]] / (map.sign[k] * map.scale);
    }
    return true;
}
