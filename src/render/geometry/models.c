// Meshes with vertex normals: built-in shapes, and the triangles of files and colliders.
#include "render/geometry/models.h"

#define CREASE_COSINE 0.75f // faces that differ by more than 41 degrees

// Past this many faces at one point, as at the hub of a fan, only the nearest in order are
// smoothed.
#define MAX_NEIGHBOURS 64

#define MAX_SIDES 16
#define MAX_RINGS 7
#define MAX_LATHE_CORNERS (6 * MAX_RINGS * MAX_SIDES)

// A solid of revolution about y. Its two poles lie on the axis.
typedef struct lathe {
    int sides;
    int rings;
    float radii[MAX_RINGS];
    float heights[MAX_RINGS]; // from the bottom up
} lathe;

static const lathe lathes[] = {
    [MODEL_CUBE] = {4, 2, {0.70710678f, 0.70710678f}, {-0.5f, 0.5f}},
    [MODEL_SPHERE] = {16,
                      7,
                      {0.191342f, 0.353553f, 0.46194f, 0.5f, 0.46194f, 0.353553f, 0.191342f},
                      {-0.46194f, -0.353553f, -0.191342f, 0, 0.191342f, 0.353553f, 0.46194f}},
    [MODEL_CONE] = {12, 1, {0.25f}, {-0.5f}},
    [MODEL_CYLINDER] = {16, 2, {0.5f, 0.5f}, {-0.5f, 0.5f}},
    [MODEL_SHARD] = {3, 1, {0.36f}, {-0.18f}},
};

static mote_vec3 point_of(const mesh_geometry *from, uint32_t point) {
    return mote_vec3_make(from->position[0][point], from->position[1][point],
                          from->position[2][point]);
}

// The corners of the triangles, listed by their point.
typedef struct fans {
    int *starts;
    int *corners;
    mote_vec3 *normals; // of each triangle
    float *angles;      // at each corner
} fans;

static bool list_fans(arena *scratch, const mesh_geometry *from, fans *out) {
    const uint32_t *points = from->parts.triangles;
    int count = 3 * from->parts.triangle_count;
    *out = (fans){NEW_ARRAY(scratch, int, from->parts.point_count + 2),
                  NEW_ARRAY(scratch, int, count + 1), NEW_ARRAY(scratch, mote_vec3, count / 3 + 1),
                  NEW_ARRAY(scratch, float, count + 1)};
    if (!out->starts || !out->corners || !out->normals || !out->angles)
        return false;

    for (int i = 0; i < count; i++) {
        int first = i - i % 3;
        mote_vec3 at = point_of(from, points[i]);
        mote_vec3 next = mote_vec3_sub(point_of(from, points[first + (i + 1) % 3]), at);
        mote_vec3 last = mote_vec3_sub(point_of(from, points[first + (i + 2) % 3]), at);
        next = mote_vec3_normalize(next);
        last = mote_vec3_normalize(last);
        out->normals[i / 3] = mote_vec3_normalize(mote_vec3_cross(next, last));
        out->angles[i] = mote_vec3_angle_between(next, last);
        out->starts[points[i] + 2]++;
    }

    for (int point = 0; point < from->parts.point_count; point++)
        out->starts[point + 2] += out->starts[point + 1];
    for (int i = 0; i < count; i++)
        out->corners[out->starts[points[i] + 1]++] = i;
    return true;
}

// Weighted by angle, so that the way a face was cut into triangles does not show.
static mote_vec3 smooth_normal(const fans *around, int corner, int first, int end) {
    mote_vec3 face = around->normals[around->corners[corner] / 3];
    mote_vec3 sum = {0};
    for (int i = MAX(first, corner - MAX_NEIGHBOURS); i < MIN(end, corner + MAX_NEIGHBOURS); i++) {
        mote_vec3 other = around->normals[around->corners[i] / 3];
        if (mote_vec3_dot(face, other) > CREASE_COSINE)
            sum = mote_vec3_add_scaled(sum, other, around->angles[around->corners[i]]);
    }
    return mote_vec3_normalize(sum);
}

// Corners of a point that get the same normal share a vertex; if `uvs` is not NULL, only those that
// have the same of those too. Returns the number of vertices.
static int make_vertices(const mesh_geometry *from, const fans *around, mote_vertex *vertices,
                         mote_vec2 *uvs, uint32_t *indices) {
    int count = 0;
    for (int point = 0; point < from->parts.point_count; point++) {
        int first = around->starts[point];
        int end = around->starts[point + 1];
        int first_vertex = count;

        for (int i = first; i < end; i++) {
            mote_vec3 normal = smooth_normal(around, i, first, end);
            int corner = around->corners[i];
            mote_vec2 uv =
                uvs ? mote_vec2_make(from->uvs[0][corner], from->uvs[1][corner]) : (mote_vec2){0};
            int found = MAX(first_vertex, count - MAX_NEIGHBOURS);
            while (found < count && (mote_vec3_distance(vertices[found].normal, normal) > 1e-4f ||
                                     (uvs && mote_vec2_distance(uvs[found], uv) > 1e-6f)))
                found++;
            if (found == count && uvs)
                uvs[count] = uv;
            if (found == count)
                vertices[count++] = (mote_vertex){point_of(from, point), normal, {1, 1, 1}};
            indices[corner] = (uint32_t)found;
        }
    }
    return count;
}

// Returns the vertices, or NULL if memory runs out.
static mote_vertex *build_vertices(arena *memory, arena *scratch, const mesh_geometry *from,
                                   mote_solid *out, mote_vec2 *uvs) {
    out->index_count = 3 * from->parts.triangle_count;
    uint32_t *indices = NEW_ARRAY(memory, uint32_t, out->index_count + 1);
    mote_vertex *found = NEW_ARRAY(scratch, mote_vertex, out->index_count + 1);
    mote_vertex *kept = NULL;

    fans around;
    if (indices && found && list_fans(scratch, from, &around)) {
        out->vertex_count = make_vertices(from, &around, found, uvs, indices);
        kept = NEW_ARRAY(memory, mote_vertex, out->vertex_count + 1);
    }
    if (kept)
        memcpy(kept, found, (size_t)out->vertex_count * sizeof *kept);

    out->indices = indices;
    out->vertices = kept;
    return kept;
}

bool mote_make_smooth_mesh(arena *memory, arena *scratch, const mesh_geometry *from,
                           mote_solid *out) {
    return build_vertices(memory, scratch, from, out, NULL) != NULL;
}

// A flat face has the whole texture, upright. Otherwise the texture is wrapped round once, with its
// middle toward +z.
static void map_triangle(const lathe *shape, const mote_vec3 at[3], float *us, float *vs) {
    mote_vec3 normal = mote_vec3_normalize(
        mote_vec3_cross(mote_vec3_sub(at[1], at[0]), mote_vec3_sub(at[2], at[0])));
    float turn = mote_atan2(normal.x, normal.z) / (2 * MOTE_PI);
    for (int k = 0; k < 3; k++) {
        float own =
            at[k].x == 0 && at[k].z == 0 ? turn : mote_atan2(at[k].x, at[k].z) / (2 * MOTE_PI);
        us[k] = 0.5f + own - roundf(own - turn);
        vs[k] =
            0.5f + (shape == &lathes[MODEL_SPHERE] ? mote_asin(2 * at[k].y) / MOTE_PI : at[k].y);
        if (fabsf(normal.y) > 0.999f) {
            us[k] = 0.5f + at[k].x;
            vs[k] = 0.5f - normal.y * at[k].z;
        } else if (shape == &lathes[MODEL_CUBE]) {
            us[k] = 0.5f + at[k].x * normal.z - at[k].z * normal.x;
        }
    }
}

static mote_vertex *turn_lathe(arena *memory, arena *scratch, const lathe *shape, mote_solid *out,
                               mote_vec2 *uvs) {
    // Points 0 and 1 are the poles, and the rings follow.
    float position[3][2 + MAX_RINGS * MAX_SIDES] = {{0}, {-0.5f, 0.5f}, {0}};
    uint32_t triangles[2 * MAX_RINGS * MAX_SIDES][3];
    int count = 0;

    for (int i = 0; i < shape->rings * shape->sides; i++) {
        int ring = i / shape->sides;
        float angle = 2 * MOTE_PI * ((float)(i % shape->sides) + 0.5f) / (float)shape->sides;
        uint32_t point = 2 + i;
        position[0][point] = shape->radii[ring] * mote_sin(angle);
        position[1][point] = shape->heights[ring];
        position[2][point] = shape->radii[ring] * mote_cos(angle);

        uint32_t next = 2 + ring * shape->sides + (i + 1) % shape->sides;
        uint32_t above = ring + 1 < shape->rings ? point + shape->sides : 1;
        uint32_t below_next = ring > 0 ? next - shape->sides : 0;
        memcpy(triangles[count++], (uint32_t[]){point, next, above}, sizeof *triangles);
        memcpy(triangles[count++], (uint32_t[]){next, point, below_next}, sizeof *triangles);
    }

    mesh_geometry turned = {.parts = {.point_count = 2 + shape->rings * shape->sides,
                                      .triangle_count = count,
                                      .triangles = (const uint32_t *)triangles},
                            .position = {position[0], position[1], position[2]}};
    float corner_uvs[2][MAX_LATHE_CORNERS];
    for (int i = 0; uvs && i < count; i++) {
        const mote_vec3 at[3] = {point_of(&turned, triangles[i][0]),
                                 point_of(&turned, triangles[i][1]),
                                 point_of(&turned, triangles[i][2])};
        map_triangle(shape, at, corner_uvs[0] + 3 * i, corner_uvs[1] + 3 * i);
    }
    turned.uvs[0] = corner_uvs[0];
    turned.uvs[1] = corner_uvs[1];
    out->is_closed = true;
    return build_vertices(memory, scratch, &turned, out, uvs);
}

static void fit_unit_box(mote_vertex *vertices, int count) {
    mote_vec3 low = vertices[0].position, high = low;
    for (int i = 0; i < count; i++) {
        low = mote_vec3_min(low, vertices[i].position);
        high = mote_vec3_max(high, vertices[i].position);
    }

    mote_vec3 sides = mote_vec3_sub(high, low);
    mote_vec3 centre = mote_vec3_lerp(low, high, 0.5f);
    float longest = MAX(MAX(sides.x, sides.y), MAX(sides.z, 1e-30f));
    for (int i = 0; i < count; i++)
        vertices[i].position =
            mote_vec3_scale(mote_vec3_sub(vertices[i].position, centre), 1 / longest);
}

static void scale_about_pivot(const point_style *style, mote_vertex *vertices, int count) {
    const float *by = style->scale;
    mote_vec3 scale = {by[0], by[1], by[2]},
              pivot = {style->pivot[0], style->pivot[1], style->pivot[2]};
    bool is_even = by[0] == by[1] && by[1] == by[2];
    for (mote_vertex *each = vertices; each < vertices + count; each++) {
        each->position = mote_vec3_mul(mote_vec3_sub(each->position, pivot), scale);
        if (!is_even)
            each->normal = mote_vec3_normalize(
                mote_vec3_mul(each->normal, (mote_vec3){1 / by[0], 1 / by[1], 1 / by[2]}));
    }
}

static bool make_model(arena *memory, arena *scratch, const point_style *style, mote_solid *out,
                       mote_vec2 **uvs) {
    bool is_file = style->model == MODEL_FROM_FILE;
    int corners = is_file ? 3 * style->model_file.parts.triangle_count : MAX_LATHE_CORNERS;
    *uvs = NULL;
    if (style->shape == SHAPE_FROM_FILE && !(*uvs = NEW_ARRAY(memory, mote_vec2, corners)))
        return false;

    mote_vertex *vertices = is_file ? build_vertices(memory, scratch, &style->model_file, out, *uvs)
                                    : turn_lathe(memory, scratch, &lathes[style->model], out, *uvs);
    if (vertices && is_file)
        fit_unit_box(vertices, out->vertex_count);
    if (vertices)
        scale_about_pivot(style, vertices, out->vertex_count);
    return vertices != NULL;
}

bool mote_make_model(arena *memory, const point_style *style, mote_solid *out, mote_vec2 **uvs) {
    arena scratch = {.context = memory->context};
    bool is_made = make_model(memory, &scratch, style, out, uvs);
    mote_arena_release(&scratch);
    return is_made;
}
