// The targets that read data: points, meshes, maps, images and fields.
#include "targets.h"

#include "io/image/texture_read.h"
#include "io/mesh/mesh.h"
#include "io/points/points.h"
#include "mote/map_io.h"
#include "solvers/crowd/navigation/nav_grid.h"

#include <math.h>
#include <zlib.h>

static bool input_starts_with(const sandbox *box, const char *text) {
    return box->size >= strlen(text) && memcmp(box->bytes, text, strlen(text)) == 0;
}

static void expect_finite(const float *values, int count) {
    for (int i = 0; i < count; i++)
        expect(isfinite(values[i]));
}

static bool accepts_points(sandbox *box, const char *name) {
    arena memory = {.context = box->context, .error = &box->error};
    table points;
    bool is_read = mote_read_points(&memory, sandbox_name_input(box, name), NO_ORIGIN, NULL,
                                    &points, &box->error);

    for (int i = 0; is_read && i < points.column_count; i++) {
        const table_column *column = &points.columns[i];
        if (column->type == SCALAR_FLOAT)
            expect_finite(column->values, points.row_count);
        for (int k = 0; k < i; k++)
            expect(!same_text(column->name, points.columns[k].name));
    }
    mote_arena_release(&memory);
    return sandbox_accepts(box, is_read);
}

bool accepts_csv(sandbox *box) {
    return accepts_points(box, "points.csv");
}

bool accepts_xyz(sandbox *box) {
    return accepts_points(box, "points.xyz");
}

static bool accepts_mesh(sandbox *box, const char *name) {
    arena memory = {.context = box->context, .error = &box->error};
    mesh_geometry read;
    bool is_read =
        mote_read_mesh(&memory, sandbox_name_input(box, name), NO_ORIGIN, &read, &box->error);

    for (int i = 0; is_read && i < 3 * read.parts.triangle_count; i++)
        expect(read.parts.triangles[i] < (uint32_t)read.parts.point_count);
    for (int i = 0; is_read && i < 2 * read.parts.line_count; i++)
        expect(read.parts.lines[i] < (uint32_t)read.parts.point_count);
    for (int k = 0; is_read && k < 3; k++) {
        expect_finite(read.position[k], read.parts.point_count);
        expect_finite(read.normals[k], read.normals[k] ? 3 * read.parts.triangle_count : 0);
        expect_finite(read.colors[k], read.colors[k] ? 3 * read.parts.triangle_count : 0);
    }
    mote_arena_release(&memory);
    return sandbox_accepts(box, is_read);
}

bool accepts_ply(sandbox *box) {
    bool is_mesh = accepts_mesh(box, "points.ply");
    return accepts_points(box, "points.ply") || is_mesh;
}

bool accepts_obj(sandbox *box) {
    accepts_points(box, "mesh.obj");
    return accepts_mesh(box, "mesh.obj");
}

bool accepts_stl(sandbox *box) {
    return accepts_mesh(box, "mesh.stl");
}

bool accepts_gltf(sandbox *box) {
    return accepts_mesh(box, "mesh.gltf");
}

// If the input is a PNG, each chunk gets its right checksum, which no fuzzer would guess.
static bool repair_png(sandbox *box) {
    if (!input_starts_with(box, "\x89PNG"))
        return false;

    for (size_t offset = 8; offset + 12 <= box->size;) {
        uint8_t *at = box->bytes + offset;
        uint32_t size = (uint32_t)at[0] << 24 | at[1] << 16 | at[2] << 8 | at[3];
        if (size > box->size - offset - 12)
            break;

        uLong checksum = crc32(0, at + 4, size + 4);
        for (int i = 0; i < 4; i++)
            at[8 + size + i] = (uint8_t)(checksum >> (24 - 8 * i));
        offset += 12 + size;
    }
    return true;
}

static bool accepts_costs(sandbox *box, const char *name, const mote_map_key *key) {
    mote_map *map = mote_map_load(box->context, sandbox_name_input(box, name), key, 1, &box->error);
    for (int i = 0; map && i < map->width * map->height; i++)
        expect(is_cost(map->costs[i]));
    mote_map_destroy(map);
    return sandbox_accepts(box, map);
}

bool accepts_map(sandbox *box) {
    if (repair_png(box))
        return accepts_costs(box, "map.png", &(mote_map_key){"#3080ff", 3});
    return accepts_costs(box, memchr(box->bytes, 'w', box->size) ? "map.map" : "map.csv",
                         &(mote_map_key){"7", 3});
}

bool accepts_tiled(sandbox *box) {
    return accepts_costs(box, input_starts_with(box, "<") ? "map.tmx" : "map.tmj",
                         &(mote_map_key){"7", 3});
}

bool accepts_texture(sandbox *box) {
    const char *name = repair_png(box)                                                 ? "image.png"
                       : input_starts_with(box, "\xff") || input_starts_with(box, "#") ? "image.jpg"
                       : input_starts_with(box, "VF")                                  ? "field.vf"
                                                      : "field.fga";
    arena memory = {.context = box->context, .error = &box->error};
    texels grid;
    bool is_read = mote_read_texture(&memory, sandbox_name_input(box, name), &grid, &box->error);

    for (int i = 0; is_read && i < 4; i++)
        if (grid.channels[i])
            expect_finite(grid.channels[i], texel_count(&grid));
    mote_arena_release(&memory);
    return sandbox_accepts(box, is_read);
}
