// Records scenes on a tape, and plays them back. Every platform of ours is little-endian.
#include "tape.h"

#include "data/map_rows.h"

#include <stdlib.h>

#define ENDS_WITH(type, pointer)                                             \
    _Static_assert(sizeof(type) == offsetof(type, pointer) + sizeof(void *), \
                   "pass the new fields of " #type " on the tape too")
ENDS_WITH(asset_reader, lettering);
ENDS_WITH(mesh_geometry, uvs[1]);

static FILE *tape;
static const asset_reader *files; // NULL when playing
static source scene_source = {.text = ""};

void tape_start(FILE *stream, const asset_reader *recorded_files) {
    tape = stream;
    files = recorded_files;
}

static void require(bool is_sound) {
    if (!is_sound) {
        fprintf(stderr, "the tape is cut off, or memory or the disk is full\n");
        exit(1);
    }
}

static void transfer_bytes(void *bytes, size_t size) {
    require((files ? fwrite(bytes, 1, size, tape) : fread(bytes, 1, size, tape)) == size);
}

#define TRANSFER(value) transfer_bytes(&(value), sizeof(value))

// Returns `items` when recording, and new ones when playing.
static void *allocate_if_playing(arena *memory, const void *items, size_t count, size_t size) {
    void *storage = files ? (void *)items : mote_arena_allocate(memory, count + 1, size);
    require(storage || count == 0);
    return storage;
}

// As allocate_if_playing, with the contents. NULL stays NULL.
static void *transfer_array(arena *memory, const void *items, size_t count, size_t size) {
    bool exists = items != NULL;
    TRANSFER(exists);
    void *transferred = exists ? allocate_if_playing(memory, items, count, size) : NULL;
    if (transferred)
        transfer_bytes(transferred, count * size);
    return transferred;
}

static const char *transfer_text(arena *memory, const char *text) {
    uint32_t length = text ? (uint32_t)strlen(text) : 0;
    TRANSFER(length);
    return transfer_array(memory, text, length, 1);
}

static void transfer_source(arena *memory, source *text) {
    text->name = transfer_text(memory, text->name);
    text->text = transfer_text(memory, text->text);
    text->length = text->text ? strlen(text->text) : 0;
}

static node *transfer_node(arena *memory, node *recorded) {
    node *each = allocate_if_playing(memory, recorded, 1, sizeof *each);
    TRANSFER(each->kind);
    TRANSFER(each->is_quoted);
    TRANSFER(each->entries.count);
    transfer_source(memory, &each->scalar);
    if (!files)
        each->where = (source_location){&scene_source, 0};

    entry *entries =
        allocate_if_playing(memory, each->entries.items, each->entries.count, sizeof *entries);
    each->entries.items = entries;
    for (int i = 0; i < each->entries.count; i++) {
        if (each->kind == NODE_MAP)
            entries[i].key = transfer_node(memory, entries[i].key);
        entries[i].value = transfer_node(memory, entries[i].value);
    }
    return each;
}

static const source *transfer_text_file(arena *memory, const char *name, source_location where) {
    const source *read = files ? files->text(memory, name, where) : NULL;
    if (files && !read)
        return NULL;

    source *text = allocate_if_playing(memory, read, 1, sizeof *text);
    transfer_source(memory, text);
    return text;
}

static bool transfer_points(arena *memory, const char *name, source_location where,
                            const double origin[3], const char *const *declared, table *points) {
    if (files && !files->points(memory, name, where, origin, declared, points))
        return false;

    TRANSFER(points->column_count);
    TRANSFER(points->row_count);
    points->columns =
        allocate_if_playing(memory, points->columns, points->column_count, sizeof(table_column));
    for (int i = 0; i < points->column_count; i++) {
        table_column *column = &points->columns[i];
        TRANSFER(column->type);
        column->name = transfer_text(memory, column->name);
        column->values = transfer_array(memory, column->values, points->row_count, 4);
    }
    return true;
}

static bool transfer_map(map_draft *draft, const char *name, source_location where) {
    if (files && !files->map(draft, name, where))
        return false;

    TRANSFER(draft->width);
    TRANSFER(draft->height);
    draft->costs =
        transfer_array(draft->memory, draft->costs, (size_t)draft->width * draft->height, 4);
    return true;
}

static void transfer_texels(arena *memory, texels *grid) {
    TRANSFER(grid->size);
    TRANSFER(grid->has_bounds);
    TRANSFER(grid->bounds);
    TRANSFER(grid->is_linear);
    TRANSFER(grid->maker);
    for (int i = 0; i < COUNT_OF(grid->channels); i++)
        grid->channels[i] = transfer_array(memory, grid->channels[i], texel_count(grid), 4);
}

static bool transfer_texture(arena *memory, const char *name, source_location where, texels *grid) {
    if (files && !files->texture(memory, name, where, grid))
        return false;

    transfer_texels(memory, grid);
    return true;
}

static bool transfer_video(arena *memory, const char *name, source_location where, int width,
                           texels *frames, float *fps) {
    if (files && !files->video(memory, name, where, width, frames, fps))
        return false;

    transfer_texels(memory, frames);
    TRANSFER(*fps);
    return true;
}

static bool transfer_mesh(arena *memory, const char *name, source_location where,
                          const double origin[3], mesh_geometry *read) {
    if (files && !files->mesh(memory, name, where, origin, read))
        return false;

    mesh *parts = &read->parts;
    TRANSFER(parts->point_count);
    TRANSFER(parts->line_count);
    TRANSFER(parts->triangle_count);
    parts->lines = transfer_array(memory, parts->lines, parts->line_count, 8);
    parts->triangles = transfer_array(memory, parts->triangles, parts->triangle_count, 12);
    for (int axis = 0; axis < 3; axis++)
        read->position[axis] = transfer_array(memory, read->position[axis], parts->point_count, 4);

    float **const channels[] = {read->normals, read->colors, read->uvs};
    const int widths[] = {COUNT_OF(read->normals), COUNT_OF(read->colors), COUNT_OF(read->uvs)};
    for (int i = 0; i < COUNT_OF(widths); i++)
        for (int k = 0; k < widths[i]; k++)
            channels[i][k] = transfer_array(memory, channels[i][k], parts->triangle_count, 12);
    return true;
}

static void transfer_rows(arena *memory, key_rows *rows) {
    bool has_names = rows->names != NULL;
    TRANSFER(has_names);
    TRANSFER(rows->row_count);
    TRANSFER(rows->column_count);
    rows->values =
        transfer_array(memory, rows->values, (size_t)rows->row_count * rows->column_count, 4);
    if (has_names)
        rows->names = allocate_if_playing(memory, rows->names, rows->column_count, sizeof(char *));
    for (int i = 0; has_names && i < rows->column_count; i++)
        rows->names[i] = transfer_text(memory, rows->names[i]);
}

static bool transfer_keys(arena *memory, const char *name, source_location where, key_rows *rows) {
    if (files && !files->keys(memory, name, where, rows))
        return false;

    transfer_rows(memory, rows);
    return true;
}

static const char *transfer_sound(arena *memory, const char *name, source_location where,
                                  const sound_band *bands, int band_count, key_rows *levels) {
    const char *path = files ? files->sound(memory, name, where, bands, band_count, levels) : NULL;
    if (files && !path)
        return NULL;

    transfer_rows(memory, levels);
    return transfer_text(memory, path);
}

static bool transfer_lettering(arena *memory, const lettering *wanted, source_location where,
                               texels *image) {
    if (files && !files->lettering(memory, wanted, where, image))
        return false;

    transfer_texels(memory, image);
    return true;
}

mote_effect *tape_compile(mote_context *context, arena *memory, node *scene, const char **name) {
    static const asset_reader assets = {
        .text = transfer_text_file,
        .points = transfer_points,
        .map = transfer_map,
        .texture = transfer_texture,
        .video = transfer_video,
        .mesh = transfer_mesh,
        .keys = transfer_keys,
        .sound = transfer_sound,
        .lettering = transfer_lettering,
    };

    scene_source.name = *name = transfer_text(memory, *name);
    return mote_effect_compile(context, memory, transfer_node(memory, scene), &assets, true);
}
