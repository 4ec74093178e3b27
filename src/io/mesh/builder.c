// Turns the faces that a format's reader lists into a welded mesh of lines and triangles.
//
// Points are numbered in the order in which triangles first use them. A cloth's snapshot depends on
// that order, and so on the order of faces and the way they are split: none of those may change.
#include "io/mesh/builder.h"

#include "io/mesh/triangulate.h"
#include "io/points/precision.h"

struct mesh_builder {
    mesh_reader *reader;
    mesh_vertex *corners; // of the current face
    int corner_count;
    bool is_reversed;
    triangulation *split;
    bool is_filling;

    // From measuring.
    uint64_t line_count, triangle_count;
    bool has_normals, has_colors, has_uvs;
    precision_meter meter;
    bool is_far;

    // Formats split a vertex wherever normals or texture coordinates differ, which would tear a
    // cloth. So corners are welded by position.
    float (*points)[3]; // not in an arena, so that only what is used is touched
    uint32_t *slots;    // a hash table of point numbers + 1
    size_t slot_count;
    uint32_t *known; // point numbers + 1, by the numbers of vertices
    uint32_t most_number;
    uint32_t *lines, *triangles;
};

bool mote_check_mesh_size(const mesh_reader *reader, uint64_t elements) {
    return elements <= MAX_MESH_ELEMENTS ||
           FAIL(reader->error, MOTE_ERROR_LIMIT, "\"%s\" has more than %d vertices or faces",
                reader->file.path, MAX_MESH_ELEMENTS);
}

mesh_vertex *mote_begin_face(mesh_builder *builder, uint64_t corner_count) {
    if (corner_count > MAX_CORNERS) {
        (void)FAIL(builder->reader->error, MOTE_ERROR_LIMIT,
                   "\"%s\" has a face of more than %d corners", builder->reader->file.path,
                   MAX_CORNERS);
        return NULL;
    }

    builder->corner_count = (int)corner_count;
    builder->is_reversed = false;
    return builder->corners;
}

void mote_reverse_face(mesh_builder *builder) {
    builder->is_reversed = true;
}

// Measuring

static bool differs_from(const float *values, int count, float plain) {
    for (int k = 0; k < count; k++)
        if (values[k] != plain)
            return true;
    return false;
}

static bool measure_face(mesh_builder *b) {
    for (const mesh_vertex *corner = b->corners; corner < b->corners + b->corner_count; corner++) {
        const double *at = corner->position;
        if (!isfinite((float)at[0]) || !isfinite((float)at[1]) || !isfinite((float)at[2]))
            return FAIL_MESH(b->reader, "a vertex is not finite");

        widen_bounds(&b->meter, at);
        b->most_number = MAX(b->most_number, corner->number);
        b->has_normals = b->has_normals || differs_from(corner->normal, 3, 0);
        b->has_colors = b->has_colors || differs_from(corner->color, 4, 1);
        b->has_uvs = b->has_uvs || differs_from(corner->uv, 2, 0);
    }

    b->line_count += b->corner_count == 2;
    b->triangle_count += b->corner_count - 2;
    return mote_check_mesh_size(b->reader, MAX(b->line_count, b->triangle_count));
}

// Filling

static uint32_t find_point(mesh_builder *b, const mesh_vertex *corner) {
    float at[3];
    uint64_t hash = 0;
    for (int k = 0; k < 3; k++) {
        at[k] = (float)corner->position[k] + 0.0f; // so -0 is 0
        hash = mix_hash(hash, bits_of_float(at[k]));
    }
    if (b->is_far)
        mote_meter_rounding(&b->meter, corner->position);

    size_t slot = hash % b->slot_count;
    for (; b->slots[slot]; slot = (slot + 1) % b->slot_count) {
        const float *other = b->points[b->slots[slot] - 1];
        if (other[0] == at[0] && other[1] == at[1] && other[2] == at[2])
            return b->slots[slot] - 1;
    }

    int *count = &b->reader->result->parts.point_count;
    memcpy(b->points[*count], at, sizeof at);
    b->slots[slot] = (uint32_t)++ * count;
    return b->slots[slot] - 1;
}

static uint32_t weld(mesh_builder *b, const mesh_vertex *corner) {
    uint32_t *known = &b->known[corner->number];
    if (!corner->number || !*known)
        *known = find_point(b, corner) + 1;
    return *known - 1;
}

// Exporters write NaN where they had no normal or texture coordinate.
static void store(float *const *channels, int count, size_t corner, const float *values) {
    for (int k = 0; channels[0] && k < count; k++)
        channels[k][corner] = isfinite(values[k]) ? values[k] : 0;
}

static void fill_face(mesh_builder *b) {
    mesh_geometry *result = b->reader->result;
    if (b->corner_count == 2) {
        uint32_t *ends = b->lines + 2 * (size_t)result->parts.line_count++;
        ends[0] = weld(b, &b->corners[0]);
        ends[1] = weld(b, &b->corners[1]);
        return;
    }

    mote_triangulate(b->corners, b->corner_count, b->split);
    size_t first = 3 * (size_t)result->parts.triangle_count;
    for (int i = 0; i < 3 * (b->corner_count - 2); i++) {
        size_t at = first + (size_t)(b->is_reversed ? 3 * (i / 3) + 2 - i % 3 : i);
        const mesh_vertex *corner = &b->corners[b->split->corners[i]];
        const float *given = corner->normal;
        mote_vec3 normal = mote_vec3_normalize(mote_vec3_make(given[0], given[1], given[2]));

        b->triangles[at] = weld(b, corner);
        store(result->normals, 3, at, (float[]){normal.x, normal.y, normal.z});
        store(result->colors, 4, at, corner->color);
        store(result->uvs, 2, at, corner->uv);
    }
    result->parts.triangle_count += b->corner_count - 2;
}

bool mote_add_face(mesh_builder *builder) {
    if (builder->corner_count < 2)
        return true;

    for (int i = 0; i < builder->corner_count; i++)
        for (int k = 0; k < 3; k++)
            builder->corners[i].position[k] -= builder->reader->origin[k];
    if (!builder->is_filling)
        return measure_face(builder);

    fill_face(builder);
    return true;
}

static bool add_channels(arena *memory, float **channels, int count, size_t length) {
    for (int k = 0; k < count; k++)
        if (!(channels[k] = NEW_ARRAY(memory, float, length)))
            return false;
    return true;
}

static bool start_filling(mesh_builder *b, size_t position_count) {
    arena *memory = b->reader->memory;
    mesh_geometry *result = b->reader->result;
    size_t corner_count = 3 * (size_t)b->triangle_count;

    b->is_filling = true;
    b->is_far = mote_is_far_from_origin(&b->meter);
    b->slot_count = 2 * position_count;
    b->slots = NEW_ARRAY(b->reader->work, uint32_t, b->slot_count);
    b->known = NEW_ARRAY(b->reader->work, uint32_t, (size_t)b->most_number + 1);
    b->points = mote_allocate(memory->context, position_count, sizeof *b->points);
    b->lines = NEW_ARRAY(memory, uint32_t, 2 * (size_t)b->line_count);
    b->triangles = NEW_ARRAY(memory, uint32_t, corner_count);

    *result = (mesh_geometry){.parts = {.lines = b->lines, .triangles = b->triangles}};
    return (b->slots && b->known && b->points && b->lines && b->triangles &&
            add_channels(memory, result->normals, b->has_normals ? 3 : 0, corner_count) &&
            add_channels(memory, result->colors, b->has_colors ? 4 : 0, corner_count) &&
            add_channels(memory, result->uvs, b->has_uvs ? 2 : 0, corner_count)) ||
           FAIL_MEMORY(b->reader->error);
}

static bool keep_points(mesh_builder *b) {
    const mesh_reader *reader = b->reader;
    int count = reader->result->parts.point_count;
    b->meter.count = (uint64_t)count;
    if (!mote_check_mesh_size(reader, (uint64_t)count) ||
        !mote_check_precision(&b->meter, reader->origin, reader->file.path, reader->error))
        return false;
    if (!add_channels(reader->memory, reader->result->position, 3, (size_t)count))
        return FAIL_MEMORY(reader->error);

    for (int k = 0; k < 3; k++)
        for (int i = 0; i < count; i++)
            reader->result->position[k][i] = b->points[i][k];
    return true;
}

bool mote_build_mesh(mesh_reader *reader, face_lister *list_faces, void *format,
                     uint64_t position_count) {
    mesh_builder builder = {.reader = reader,
                            .corners = NEW_ARRAY(reader->work, mesh_vertex, MAX_CORNERS),
                            .split = NEW(reader->work, triangulation)};
    if (!builder.corners || !builder.split || !list_faces(&builder, format))
        return false;
    if (builder.line_count + builder.triangle_count == 0)
        return FAIL(reader->error, MOTE_ERROR_INPUT, "\"%s\" has no faces and no lines%s",
                    reader->file.path,
                    reader->cloud.row_count ? "; `points` emits a cloud of points" : "");

    bool is_built = start_filling(&builder, (size_t)MIN(position_count, builder.meter.count)) &&
                    list_faces(&builder, format) && keep_points(&builder);
    mote_release(reader->memory->context, builder.points);
    return is_built;
}
