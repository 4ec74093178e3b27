// Loads meshes, height maps and distance grids into the effect's table of shapes.
#include "effect/assets/shape_files.h"

#include "collide/distance_grid.h"
#include "effect/planning.h"

#include <math.h>

// A piece of the table starts at a multiple of a tree's width.
typedef struct piece {
    const void *words;
    int count;
    int offset;
} piece;

// A file, and all else that its shape depends on.
typedef struct request {
    int kind;
    file_reference file;
    int resolution;
    baked_use use;
    float bounds[2][3];
} request;

typedef struct loaded_shape {
    request asked;
    shape_data shape;
} loaded_shape;

typedef struct shape_store {
    int table;
    int word_count;
    LIST(piece) pieces;
    LIST(loaded_shape) loaded;
} shape_store;

int mote_shape_table(compiler *c) {
    if (c->shapes)
        return c->shapes->table;

    shape_store *store = NEW(c->scratch, shape_store);
    if (!store || (store->table = mote_add_table(c, (table_source){.words = store})) < 0)
        return -1;

    c->shapes = store;
    return store->table;
}

bool mote_gather_shapes(compiler *c) {
    const shape_store *store = c->shapes;
    if (!store)
        return true;

    uint32_t *words = NEW_ARRAY(c->memory, uint32_t, MAX(store->word_count, 1));
    if (!words)
        return false;

    for (const piece *each = store->pieces.items; each < store->pieces.items + store->pieces.count;
         each++)
        memcpy(words + each->offset, each->words, (size_t)each->count * sizeof *words);
    c->effect->tables.items[store->table - FIRST_TABLE] =
        (table_source){.words = words, .count = MAX(store->word_count, 1)};
    return true;
}

// The words must last until they are gathered. With an `offset` to set, they start a new
// shape.
static bool append(compiler *c, const request *asked, const void *words, int count, int *offset) {
    shape_store *store = c->shapes;
    int start = offset ? ROUND_UP(store->word_count, TREE_WIDTH) : store->word_count;
    if (count > INT32_MAX - TREE_WIDTH - start)
        return FAIL_LIMIT(c->error, asked->file.name->where,
                          "with this file, the scene's colliders take more than 8 GB");

    if (offset)
        *offset = start;
    store->word_count = start + count;
    return PUSH(c->scratch, store->pieces, (piece){words, count, start});
}

// Meshes

static const tree_triangle *read_triangles(compiler *c, arena *memory, const file_reference *file,
                                           int *count) {
    mesh_geometry read;
    const tree_triangle *triangles = mote_read_mesh_asset(c, memory, file, &read)
                                         ? mote_list_triangles(memory, &read, count)
                                         : NULL;
    if (!triangles || (*count > 0 && *count <= MAX_BVH_TRIANGLES))
        return triangles;

    (void)FAIL_AT(c->error, file->name->where,
                  "\"%s\" has %d triangles with an area, and a surface needs from 1 to %d",
                  node_text(file->name), *count, MAX_BVH_TRIANGLES);
    return NULL;
}

static bool add_tree(compiler *c, arena *memory, const request *asked,
                     const tree_triangle *triangles, int count, shape_data *shape) {
    bvh tree;
    return mote_build_bvh(c->scratch, memory, triangles, count, &tree) &&
           append(c, asked, tree.words, tree.word_count, &shape->tree);
}

static bool read_mesh(compiler *c, arena *memory, const request *asked, shape_data *shape) {
    int count = 0;
    const tree_triangle *triangles = read_triangles(c, memory, &asked->file, &count);
    return triangles && add_tree(c, memory, asked, triangles, count, shape);
}

// Fields

static bool add_field(compiler *c, const request *asked, const texels *grid,
                      const float steepest[2], shape_data *shape) {
    uint32_t *header = NEW_ARRAY(c->scratch, uint32_t, FIELD_TEXELS);
    if (!header)
        return false;

    memcpy(header + FIELD_SIZE, grid->size, sizeof grid->size);
    memcpy(header + FIELD_MIN, grid->bounds, sizeof grid->bounds);
    memcpy(header + FIELD_STEEPEST, steepest, 2 * sizeof *steepest);
    memcpy(shape->drawn_bounds, grid->bounds, sizeof grid->bounds);
    return append(c, asked, header, FIELD_TEXELS, &shape->field) &&
           append(c, asked, grid->channels[0], texel_count(grid), NULL);
}

static bool read_height_map(compiler *c, const request *asked, shape_data *shape) {
    const node *file = asked->file.name;
    texels image;
    if (!mote_read_texture_asset(c, c->scratch, file, &image))
        return false;
    if (image.size[2] > 1)
        return FAIL_AT(c->error, file->where, "\"%s\" is %d cells deep, and so is no height field",
                       node_text(file), image.size[2]);

    float steepest[2];
    image.bounds[1][1] = mote_measure_heights(image.channels[0], image.size, steepest);
    if (!add_field(c, asked, &image, steepest, shape))
        return false;

    return mote_add_replaceable(c, file,
                                (replaceable){.kind = REPLACEABLE_HEIGHTS,
                                              .size = {image.size[0], image.size[1]},
                                              .tables = {c->shapes->table},
                                              .offset = shape->field});
}

float mote_measure_heights(const float *heights, const int size[2], float steepest[2]) {
    int width = size[0];
    float highest = heights[0];
    steepest[0] = steepest[1] = 0;
    for (int i = 0; i < width * size[1]; i++) {
        highest = fmaxf(highest, heights[i]);
        if (i % width > 0)
            steepest[0] = fmaxf(steepest[0], fabsf(heights[i] - heights[i - 1]));
        if (i >= width)
            steepest[1] = fmaxf(steepest[1], fabsf(heights[i] - heights[i - width]));
    }
    return highest;
}

static bool read_grid(compiler *c, const request *asked, shape_data *shape) {
    const node *file = asked->file.name;
    bool has_bounds = asked->bounds[1][0] > asked->bounds[0][0];
    texels grid;
    if (!mote_read_texture_asset(c, c->scratch, file, &grid) ||
        !mote_import_field(c, &asked->file, true, &grid))
        return false;
    if (!grid.has_bounds && !has_bounds)
        return FAIL_AT(c->error, file->where, "\"%s\" does not say where it lies; give `bounds`",
                       node_text(file));

    if (has_bounds)
        memcpy(grid.bounds, asked->bounds, sizeof grid.bounds);
    return add_field(c, asked, &grid, (float[2]){0}, shape);
}

// 1 if the triangles face out of the volume that they enclose, and -1 if they face in.
static float winding_of(const tree_triangle *triangles, int count) {
    double volume = 0;
    for (int i = 0; i < count; i++) {
        mote_vec3 arms[3];
        for (int k = 0; k < 3; k++)
            arms[k] = mote_vec3_sub(triangles[i].corners[k], triangles[0].corners[0]);
        volume += mote_vec3_dot(arms[0], mote_vec3_cross(arms[1], arms[2]));
    }
    return volume < 0 ? -1.0f : 1.0f;
}

// The triangles let out a point that the grid pushes from within the solid. If the grid has no
// inside at all, the mesh may be open, and so both their sides stop points.
static bool bake(compiler *c, arena *memory, const request *asked, shape_data *shape) {
    int count = 0;
    int inside = 0;
    texels grid;
    bool contains = asked->use == BAKED_AS_CONTAINER;
    const tree_triangle *triangles = read_triangles(c, memory, &asked->file, &count);
    if (!triangles ||
        !mote_bake_distances(c->scratch, memory, triangles, count, asked->resolution, &grid,
                             &inside) ||
        !add_field(c, asked, &grid, (float[2]){0}, shape))
        return false;
    if (contains && inside == 0)
        return FAIL_AT(c->error, asked->file.name->where,
                       "\"%s\" encloses no cell, as it is open or thin; use collide_mesh, or a "
                       "higher `resolution`",
                       node_text(asked->file.name));
    if (asked->use == BAKED_TO_ATTRACT || !mote_has_thin_parts(&grid, contains))
        return true;

    shape->side = inside == 0 ? 0 : winding_of(triangles, count) * (contains ? -1.0f : 1.0f);
    return add_tree(c, memory, asked, triangles, count, shape);
}

// Sharing

static bool same_request(const request *a, const request *b) {
    bool is_same = a->kind == b->kind && a->resolution == b->resolution && a->use == b->use &&
                   a->file.tool == b->file.tool && !a->file.options == !b->file.options;
    for (int k = 0; k < 6; k++)
        is_same &= a->bounds[k / 3][k % 3] == b->bounds[k / 3][k % 3] &&
                   a->file.origin[k % 3] == b->file.origin[k % 3];
    return is_same && a->file.name->where.source == b->file.name->where.source &&
           same_text(node_text(a->file.name), node_text(b->file.name));
}

static bool copy_digest(compiler *c, const node *to, const node *from) {
    const node_digest *found = c->node_digests.items;
    while (found->node != from)
        found++;
    return mote_record_digest(c, to, found->digest);
}

static bool read_shape(compiler *c, const request *asked, shape_data *shape) {
    if (asked->kind == SHAPE_HEIGHT_MAP)
        return read_height_map(c, asked, shape);
    if (asked->kind == SHAPE_GRID && asked->resolution == 0)
        return read_grid(c, asked, shape);

    arena memory = {.context = c->scratch->context, .error = c->error};
    bool is_read = (asked->kind == SHAPE_MESH ? read_mesh : bake)(c, &memory, asked, shape);
    mote_arena_release(&memory);
    return is_read;
}

static bool load(compiler *c, request asked, shape_data *shape) {
    if (mote_shape_table(c) < 0)
        return false;

    for (int i = 0; i < c->shapes->loaded.count; i++) {
        const loaded_shape *known = &c->shapes->loaded.items[i];
        if (same_request(&known->asked, &asked)) {
            *shape = known->shape;
            return copy_digest(c, asked.file.name, known->asked.file.name);
        }
    }

    *shape = (shape_data){.kind = asked.kind, .field = NO_DATA, .tree = NO_DATA};
    return read_shape(c, &asked, shape) &&
           PUSH(c->scratch, c->shapes->loaded, (loaded_shape){asked, *shape});
}

bool mote_load_mesh_shape(compiler *c, const file_reference *file, shape_data *shape) {
    return load(c, (request){.kind = SHAPE_MESH, .file = *file}, shape);
}

bool mote_load_height_map(compiler *c, const node *file, shape_data *shape) {
    return load(c, (request){.kind = SHAPE_HEIGHT_MAP, .file.name = file}, shape);
}

bool mote_load_distance_grid(compiler *c, const file_reference *file, const node *bounds,
                             shape_data *shape) {
    request asked = {.kind = SHAPE_GRID, .file = *file};
    return (!bounds || mote_read_bounds(bounds, asked.bounds, c->error)) && load(c, asked, shape);
}

bool mote_bake_distance_grid(compiler *c, const file_reference *file, int resolution, baked_use use,
                             shape_data *shape) {
    return load(c,
                (request){.kind = SHAPE_GRID, .file = *file, .resolution = resolution, .use = use},
                shape);
}
