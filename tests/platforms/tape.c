// Records scenes on a tape, and plays them back. Every platform of ours is little-endian.
#include "tape.h"

#include "data/map_rows.h"

#include <stdlib.h>

#define ENDS_WITH(type, pointer)                                             \
    _Static_assert(sizeof(type) == offsetof(type, pointer) + sizeof(void *), \
                   "pass the new fields of " #type " on the tape too")
ENDS_WITH(asset_reader, mesh);
ENDS_WITH(placed_mesh, corners);

static FILE *tape;
static const asset_reader *files; // NULL when playing
static source scene_source = {.text = ""};

void tape_start(FILE *stream, const asset_reader *recorded_files) {
    tape = stream;
    files = recorded_files;
}

static void insist(bool is_sound) {
    if (!is_sound) {
        fprintf(stderr, "the tape is cut off, or memory or the disk is full\n");
        exit(1);
    }
}

static void pass_bytes(void *bytes, size_t size) {
    insist((files ? fwrite(bytes, 1, size, tape) : fread(bytes, 1, size, tape)) == size);
}

#define PASS(value) pass_bytes(&(value), sizeof(value))

// Gives `items` back when recording, and new ones when playing.
static void *room_for(arena *memory, const void *items, size_t count, size_t size) {
    void *room = files ? (void *)items : mote_arena_allocate(memory, count + 1, size);
    insist(room || count == 0);
    return room;
}

// As room_for, with the contents. NULL stays NULL.
static void *pass_array(arena *memory, const void *items, size_t count, size_t size) {
    bool exists = items != NULL;
    PASS(exists);
    void *passed = exists ? room_for(memory, items, count, size) : NULL;
    if (passed)
        pass_bytes(passed, count * size);
    return passed;
}

static const char *pass_text(arena *memory, const char *text) {
    uint32_t length = text ? (uint32_t)strlen(text) : 0;
    PASS(length);
    return pass_array(memory, text, length, 1);
}

static void pass_source(arena *memory, source *text) {
    text->name = pass_text(memory, text->name);
    text->text = pass_text(memory, text->text);
    text->length = text->text ? strlen(text->text) : 0;
}

static node *pass_node(arena *memory, node *recorded) {
    node *each = room_for(memory, recorded, 1, sizeof *each);
    PASS(each->kind);
    PASS(each->is_quoted);
    PASS(each->entries.count);
    pass_source(memory, &each->scalar);
    if (!files)
        each->where = (source_location){&scene_source, 0};

    entry *entries = room_for(memory, each->entries.items, each->entries.count, sizeof *entries);
    each->entries.items = entries;
    for (int i = 0; i < each->entries.count; i++) {
        if (each->kind == NODE_MAP)
            entries[i].key = pass_node(memory, entries[i].key);
        entries[i].value = pass_node(memory, entries[i].value);
    }
    return each;
}

static const source *pass_text_file(arena *memory, const char *name, source_location where) {
    const source *read = files ? files->text(memory, name, where) : NULL;
    if (files && !read)
        return NULL;

    source *text = room_for(memory, read, 1, sizeof *text);
    pass_source(memory, text);
    return text;
}

static bool pass_points(arena *memory, const char *name, source_location where, table *points) {
    if (files && !files->points(memory, name, where, points))
        return false;

    PASS(points->column_count);
    PASS(points->row_count);
    points->columns = room_for(memory, points->columns, points->column_count, sizeof(table_column));
    for (int i = 0; i < points->column_count; i++) {
        table_column *column = &points->columns[i];
        PASS(column->type);
        column->name = pass_text(memory, column->name);
        column->values = pass_array(memory, column->values, points->row_count, 4);
    }
    return true;
}

static bool pass_map(map_draft *draft, const char *name, source_location where) {
    if (files && !files->map(draft, name, where))
        return false;

    PASS(draft->width);
    PASS(draft->height);
    draft->costs = pass_array(draft->memory, draft->costs, (size_t)draft->width * draft->height, 4);
    return true;
}

static bool pass_texture(arena *memory, const char *name, source_location where, texels *grid) {
    if (files && !files->texture(memory, name, where, grid))
        return false;

    PASS(grid->size);
    PASS(grid->has_bounds);
    PASS(grid->bounds);
    for (int i = 0; i < COUNT_OF(grid->channels); i++)
        grid->channels[i] = pass_array(memory, grid->channels[i], texel_count(grid), 4);
    return true;
}

static bool pass_mesh(arena *memory, const char *name, source_location where, placed_mesh *read) {
    if (files && !files->mesh(memory, name, where, read))
        return false;

    mesh *parts = &read->parts;
    PASS(parts->point_count);
    PASS(parts->line_count);
    PASS(parts->triangle_count);
    parts->lines = pass_array(memory, parts->lines, parts->line_count, 8);
    parts->triangles = pass_array(memory, parts->triangles, parts->triangle_count, 12);
    for (int axis = 0; axis < 3; axis++)
        read->position[axis] = pass_array(memory, read->position[axis], parts->point_count, 4);
    read->corners =
        pass_array(memory, read->corners, parts->triangle_count, 3 * sizeof(corner_look));
    return true;
}

mote_effect *tape_compile(mote_context *context, arena *memory, node *scene, const char **name) {
    static const asset_reader assets = {
        .text = pass_text_file,
        .points = pass_points,
        .map = pass_map,
        .texture = pass_texture,
        .mesh = pass_mesh,
    };

    scene_source.name = *name = pass_text(memory, *name);
    return mote_effect_compile(context, memory, pass_node(memory, scene), &assets, true);
}
