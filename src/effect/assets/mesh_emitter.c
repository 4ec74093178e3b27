// Builds the tables of ops/emitters/mesh.glsl: the triangles, weighted by area, or the rods that
// fill them, weighted by length.
#include "data/rods.h"
#include "effect/assets/shape_tables.h"
#include "effect/planning.h"

#include <math.h>

// Models often have a few cracks, whose lines are left out. More than this fraction is a hole.
#define MAX_OPEN_FRACTION 0.02

typedef struct emitting_mesh {
    compiler *compiler;
    const operator_plan *op;
    const node *file;
    mesh_geometry geometry;
    float bounds[6]; // the least corner of the triangles, and the greatest
} emitting_mesh;

static float coordinate(const mesh_geometry *geometry, int corner, int axis) {
    return geometry->position[axis][geometry->parts.triangles[corner]];
}

static void find_bounds(emitting_mesh *m) {
    for (int axis = 0; axis < 3; axis++) {
        m->bounds[axis] = INFINITY;
        m->bounds[3 + axis] = -INFINITY;
        for (int i = 0; i < 3 * m->geometry.parts.triangle_count; i++) {
            m->bounds[axis] = MIN(m->bounds[axis], coordinate(&m->geometry, i, axis));
            m->bounds[3 + axis] = MAX(m->bounds[3 + axis], coordinate(&m->geometry, i, axis));
        }
    }
}

// Returns twice the triangle's area. It uses doubles, as a file's units may be anything.
static double measure_triangle(const mesh_geometry *geometry, int triangle, float normal[3]) {
    double edges[2][3];
    for (int edge = 0; edge < 2; edge++)
        for (int k = 0; k < 3; k++)
            edges[edge][k] = (double)coordinate(geometry, 3 * triangle + 1 + edge, k) -
                             coordinate(geometry, 3 * triangle, k);

    double cross[3];
    for (int k = 0; k < 3; k++)
        cross[k] = edges[0][(k + 1) % 3] * edges[1][(k + 2) % 3] -
                   edges[0][(k + 2) % 3] * edges[1][(k + 1) % 3];

    double length = sqrt(cross[0] * cross[0] + cross[1] * cross[1] + cross[2] * cross[2]);
    for (int k = 0; k < 3; k++)
        normal[k] = length > 0 ? (float)(cross[k] / length) : 0.0f;
    return length;
}

static bool set_texture(const emitting_mesh *m, const node *file) {
    compiler *c = m->compiler;
    int count = 3 * m->geometry.parts.triangle_count;
    if (!m->geometry.uvs[0])
        return FAIL_AT(c->error, file->where, "\"%s\" has no texture coordinates",
                       node_text(m->file));

    texels uvs;
    texels paint;
    if (!mote_new_texel_row(c, count, 2, &uvs) || !mote_read_picture(c, c->memory, file, &paint))
        return false;

    for (int k = 0; k < 2; k++)
        memcpy(uvs.channels[k], m->geometry.uvs[k], count * sizeof(float));
    return mote_set_uniform_texels(c, m->op, "uvs", &uvs) &&
           mote_set_uniform_texels(c, m->op, "paint", &paint) &&
           mote_set_uniform_constant(c, m->op, "isPainted", &(uint32_t){UINT32_MAX});
}

static bool set_colors(const emitting_mesh *m) {
    const node *texture = mote_node_get(m->op->parameters, "texture");
    if (texture)
        return set_texture(m, texture);

    // A table's index is clamped, so one white texel serves a mesh with no colours.
    float *const *given = m->geometry.colors;
    int count = given[0] ? 3 * m->geometry.parts.triangle_count : 1;
    texels colors;
    if (!mote_new_texel_row(m->compiler, count, 4, &colors))
        return false;

    for (int k = 0; k < 4; k++)
        for (int i = 0; i < count; i++)
            colors.channels[k][i] = given[k] ? given[k][i] : 1;
    return mote_set_uniform_texels(m->compiler, m->op, "colors", &colors);
}

static bool set_surface(const emitting_mesh *m) {
    compiler *c = m->compiler;
    int count = m->geometry.parts.triangle_count;
    double *areas = NEW_ARRAY(c->scratch, double, count);
    texels corners;
    texels normals;
    if (!areas || !mote_new_texel_row(c, 3 * count, 3, &corners) ||
        !mote_new_texel_row(c, 3 * count, 3, &normals))
        return false;

    bool has_area = false;
    for (int triangle = 0; triangle < count; triangle++) {
        float flat[3];
        areas[triangle] = measure_triangle(&m->geometry, triangle, flat);
        has_area |= areas[triangle] > 0;
        for (int i = 3 * triangle; i < 3 * triangle + 3; i++) {
            float *const *own = m->geometry.normals;
            bool has_own = own[0] && (own[0][i] != 0 || own[1][i] != 0 || own[2][i] != 0);
            for (int k = 0; k < 3; k++) {
                corners.channels[k][i] = coordinate(&m->geometry, i, k);
                normals.channels[k][i] = has_own ? own[k][i] : flat[k];
            }
        }
    }

    if (!has_area)
        return FAIL_AT(c->error, m->file->where, "\"%s\" has no triangle with any area",
                       node_text(m->file));
    return mote_set_uniform_texels(c, m->op, "corners", &corners) &&
           mote_set_uniform_texels(c, m->op, "normals", &normals) &&
           mote_set_alias_table(c, m->op, areas, count);
}

static bool set_rods(const emitting_mesh *m, const rod_bundle *inside) {
    compiler *c = m->compiler;
    int count = inside->rods.count;
    double *lengths = NEW_ARRAY(c->scratch, double, count);
    texels rods;
    texels ends;
    if (!lengths || !mote_new_texel_row(c, count, 4, &rods) ||
        !mote_new_texel_row(c, count, 2, &ends))
        return false;

    for (int i = 0; i < count; i++) {
        const rod *from = &inside->rods.items[i];
        lengths[i] = (double)from->ends[1] - from->ends[0];
        rods.channels[0][i] = from->x;
        rods.channels[1][i] = from->z;
        for (int k = 0; k < 2; k++) {
            rods.channels[2 + k][i] = from->ends[k];
            ends.channels[k][i] = (float)from->triangles[k];
        }
    }
    return mote_set_uniform_texels(c, m->op, "rods", &rods) &&
           mote_set_uniform_texels(c, m->op, "rodEnds", &ends) &&
           mote_set_uniform_constant(c, m->op, "rodWidth", inside->width) &&
           mote_set_alias_table(c, m->op, lengths, count);
}

static bool set_volume(const emitting_mesh *m) {
    compiler *c = m->compiler;
    rod_bundle inside;
    if (!mote_fill_with_rods(c->scratch, &m->geometry, m->bounds, &inside))
        return false;
    if (inside.rods.count == 0 || inside.open_lines > MAX_OPEN_FRACTION * inside.lines)
        return FAIL_AT(
            c->error, m->file->where,
            "\"%s\" is not closed, so it has no volume; mend it, or emit from its surface",
            node_text(m->file));
    if (inside.rods.count > MAX_ALIAS_ROWS)
        return FAIL_AT(c->error, m->file->where, "\"%s\" has too many layers to fill",
                       node_text(m->file));
    return set_rods(m, &inside);
}

static bool add_replaceable(const emitting_mesh *m) {
    replaceable surface = {.kind = REPLACEABLE_SURFACE, .size = {m->geometry.parts.triangle_count}};
    mote_list_uniform_tables(m->compiler, m->op, "corners", 3, surface.tables);
    mote_list_uniform_tables(m->compiler, m->op, "normals", 3, surface.tables + 3);
    mote_list_uniform_tables(m->compiler, m->op, "aliasTable", 2, surface.tables + 6);
    return mote_add_replaceable(m->compiler, m->file, surface);
}

// The shader names the tables of every way to emit, though all but one fold away.
static bool set_placeholders(compiler *c, const operator_plan *op) {
    static const char *const names[] = {"corners", "normals", "colors", "uvs",
                                        "paint",   "rods",    "rodEnds"};
    static const float zeros[2] = {0};
    for (int i = 0; i < COUNT_OF(names); i++)
        if (!mote_set_uniform_floats(c, op, names[i], zeros, 1))
            return false;
    return mote_set_uniform_constant(c, op, "rodWidth", zeros) &&
           mote_set_uniform_constant(c, op, "isPainted", zeros);
}

bool mote_make_mesh_emitter(system_plan *plan, operator_plan *op) {
    compiler *c = plan->compiler;
    file_reference file;
    emitting_mesh m = {.compiler = c, .op = op};
    if (!mote_required_file(c, op, &file) ||
        !mote_read_mesh_asset(c, c->scratch, &file, &m.geometry))
        return false;

    m.file = file.name;
    int count = m.geometry.parts.triangle_count;
    if (count == 0 || count > MAX_ALIAS_ROWS)
        return FAIL_AT(c->error, m.file->where, "\"%s\" has %d triangles, and needs 1 to %d",
                       node_text(m.file), count, MAX_ALIAS_ROWS);

    find_bounds(&m);
    bool is_volume = mote_bound_value(c, op, "from")->bits != 0;
    return set_placeholders(c, op) && mote_set_uniform_constant(c, op, "bounds", m.bounds) &&
           set_colors(&m) && (is_volume ? set_volume(&m) : set_surface(&m) && add_replaceable(&m));
}
