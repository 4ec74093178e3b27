// Reads the files that affect the simulation, and records a digest of each one's contents.
#include "base/checksum.h"
#include "data/map_rows.h"
#include "effect/assets/assets.h"
#include "effect/planning.h"

static uint64_t add_words(uint64_t digest, const void *words, size_t count) {
    return mote_checksum(digest, words, words ? count * sizeof(uint32_t) : 0);
}

const source *mote_read_glsl_asset(compiler *c, const node *file) {
    const source *text = c->assets->text(c->memory, node_text(file), file->where);
    return text && mote_record_digest(c, file, mote_digest_glsl(text->text)) ? text : NULL;
}

bool mote_read_points_asset(compiler *c, arena *memory, const file_reference *file,
                            const char *const *declared, table *points) {
    if (!c->assets->points(memory, node_text(file->name), file->name->where, file->origin, declared,
                           points))
        return false;

    uint64_t digest = 1;
    for (int i = 0; i < points->column_count; i++) {
        const table_column *column = &points->columns[i];
        digest = mote_checksum(digest, column->name, strlen(column->name));
        digest = add_words(digest, column->values, (size_t)points->row_count);
    }
    mote_import_points(file, points);
    return mote_record_digest(c, file->name, digest);
}

bool mote_read_map_asset(compiler *c, const node *file, map_draft *draft) {
    return c->assets->map(draft, node_text(file), file->where) &&
           mote_record_digest(c, file,
                              add_words((uint64_t)draft->width, draft->costs,
                                        (size_t)draft->width * (size_t)draft->height));
}

bool mote_read_texture_asset(compiler *c, arena *memory, const node *file, texels *grid) {
    return c->assets->texture(memory, node_text(file), file->where, grid) &&
           mote_digest_texels(c, file, grid);
}

bool mote_digest_texels(compiler *c, const node *file, const texels *grid) {
    uint64_t digest = add_words(1, grid->size, 3);
    for (int k = 0; k < 4; k++)
        digest = add_words(digest, grid->channels[k], (size_t)texel_count(grid));
    return mote_record_digest(c, file, add_words(digest, grid->bounds, grid->has_bounds ? 6 : 0));
}

// The digest leaves out normals and colours, which matter only to particles yet to be born.
bool mote_read_mesh_asset(compiler *c, arena *memory, const file_reference *file,
                          mesh_geometry *read) {
    if (!c->assets->mesh(memory, node_text(file->name), file->name->where, file->origin, read))
        return false;

    uint64_t digest = add_words(1, read->parts.lines, 2 * (size_t)read->parts.line_count);
    digest = add_words(digest, read->parts.triangles, 3 * (size_t)read->parts.triangle_count);
    for (int k = 0; k < 3; k++)
        digest = add_words(digest, read->position[k], (size_t)read->parts.point_count);

    mote_import_mesh(file, read);
    c->effect->rereads_files = true;
    return mote_record_digest(c, file->name, digest);
}

bool mote_digest_rows(compiler *c, const node *file, const key_rows *rows) {
    size_t count = (size_t)rows->row_count * (size_t)rows->column_count;
    return mote_record_digest(c, file, count ? add_words(1, rows->values, count) : 0);
}
