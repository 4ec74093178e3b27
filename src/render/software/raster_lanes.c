// Fills triangles and spheres: with a lane for each sample of a pixel, or for each texel along a
// row of a shadow map.
#include "render/software/raster.h"

#include "render/software/texel_lookup.h"

FORCE_INLINE vfloat mix(const vfloat weights[3], float a, float b, float c) {
    return vf_mul_add(weights[2], vf_set(c),
                      vf_mul_add(weights[1], vf_set(b), vf_mul(weights[0], vf_set(a))));
}

FORCE_INLINE void store_where(vint wins, float *stored, vfloat value) {
    vf_store(stored, vf_select(wins, value, vf_load(stored)));
}

FORCE_INLINE void store_vector(vint wins, float stored[3][MSAA_SAMPLES], int first, vfloat x,
                               vfloat y, vfloat z) {
    store_where(wins, stored[0] + first, x);
    store_where(wins, stored[1] + first, y);
    store_where(wins, stored[2] + first, z);
}

// Returns the lanes in which it is the nearest.
FORCE_INLINE vint store_depth(const sample_band *rows, pixel_samples *samples, int first,
                              vint is_inside, vfloat depth) {
    vint wins = vi_and(vf_less(vf_set(0), depth), vf_less(depth, vf_load(samples->depth + first)));
    wins = vi_and(wins, is_inside);
    if (vi_lane_bits(wins)) {
        store_where(wins, samples->depth + first, depth);
        store_where(wins, samples->solid + first, vf_set(rows->solid));
    }
    return wins;
}

FORCE_INLINE vfloat columns_from(int x) {
    return vf_from_int(vi_add(vi_lane_numbers(), vi_set((uint32_t)x)));
}

// It may rewrite texels past the box, which belong to the same band.
FORCE_INLINE void store_heights(const sample_band *rows, const pixel_box *box, int x, int y,
                                vint is_inside, vfloat depth) {
    float *stored = rows->heights + (ptrdiff_t)y * rows->stride + x;
    vint counts = vi_and(vf_less(vf_set(0), depth),
                         vf_less_equal(columns_from(x), vf_set((float)box->right)));
    vfloat height = vf_keep(vi_and(counts, is_inside), vf_sub(vf_set(rows->end), depth));
    vf_store(stored, vf_max(height, vf_load(stored)));
}

// Triangles

FORCE_INLINE vint is_within(const vfloat weights[3]) {
    return vf_less_equal(vf_set(0), vf_min(vf_min(weights[0], weights[1]), weights[2]));
}

// Also makes the weights add up to 1.
FORCE_INLINE vfloat depth_on(const triangle *face, vfloat weights[3]) {
    vfloat scale = vf_div(vf_set(1), vf_add(vf_add(weights[0], weights[1]), weights[2]));
    UNROLL
    for (int k = 0; k < 3; k++)
        weights[k] = vf_mul(weights[k], scale);
    return mix(weights, face->depths[0], face->depths[1], face->depths[2]);
}

FORCE_INLINE void store_mixed(vint wins, float stored[3][MSAA_SAMPLES], int first,
                              const vfloat weights[3], const mote_vec3 corners[3]) {
    store_vector(wins, stored, first, mix(weights, corners[0].x, corners[1].x, corners[2].x),
                 mix(weights, corners[0].y, corners[1].y, corners[2].y),
                 mix(weights, corners[0].z, corners[1].z, corners[2].z));
}

// Gives the colour of a triangle's texture, and returns the lanes that have no hole.
static vint look_up_skin(const triangle *face, const vfloat weights[3], vfloat color[3]) {
    const mote_vec2 *uvs = face->uvs;
    vfloat u = mix(weights, uvs[0].x, uvs[1].x, uvs[2].x);
    vfloat v = mix(weights, uvs[0].y, uvs[1].y, uvs[2].y);
    vfloat sum[4] = {vf_set(0), vf_set(0), vf_set(0), vf_set(0)};
    for (int i = 0; i < 2; i++)
        add_texels(&face->skin->levels[i], vf_sub(u, vf_floor(u)), vf_sub(v, vf_floor(v)), sum);

    vfloat gain = vf_div(vf_set(face->skin->peak), sum[3]);
    for (int k = 0; k < 3; k++)
        color[k] = vf_mul(sum[face->skin->levels[0].planes[1] ? k : 0], gain);
    return vf_less_equal(vf_set(0.5f), sum[3]);
}

FORCE_INLINE void fill_samples(const sample_band *rows, const triangle *face, vfloat weights[3],
                               vint is_inside, pixel_samples *samples, int first) {
    vfloat depth = depth_on(face, weights), texel[3];
    if (face->skin)
        is_inside = vi_and(is_inside, look_up_skin(face, weights, texel));
    vint wins = store_depth(rows, samples, first, is_inside, depth);
    if (!vi_lane_bits(wins))
        return;

    store_mixed(wins, samples->color, first, weights, face->colors);
    store_mixed(wins, samples->normal, first, weights, face->normals);
    for (int k = 0; face->skin && rows->shows_textures && k < 3; k++)
        store_where(wins, samples->color[k] + first,
                    vf_mul(vf_load(samples->color[k] + first), texel[k]));
}

// Two triangles get exactly opposite values for the edge that they share, so they leave no crack.
static void fill_triangle(const sample_band *rows, const triangle *shared) {
    const triangle face = *shared; // which the stores cannot alias
    const edge_function *edges = face.edges;

    for (int first = 0; first < MSAA_SAMPLES; first += LANE_COUNT) {
        vfloat offsets[3];
        UNROLL
        for (int k = 0; k < 3; k++)
            offsets[k] = vf_mul_add(
                vf_load(mote_sample_offsets[0] + first), vf_set((float)edges[k].x),
                vf_mul(vf_load(mote_sample_offsets[1] + first), vf_set((float)edges[k].y)));

        for (int y = face.box.top; y <= face.box.bottom; y++) {
            for (int x = face.box.left; x <= face.box.right; x++) {
                vfloat weights[3];
                UNROLL
                for (int k = 0; k < 3; k++)
                    weights[k] = vf_add(
                        offsets[k],
                        vf_set((float)(edges[k].x * x + (edges[k].y * y + edges[k].constant))));

                vint is_inside = is_within(weights);
                if (vi_lane_bits(is_inside))
                    fill_samples(rows, &face, weights, is_inside, touch(rows, x, y), first);
            }
        }
    }
}

// The weights start anew at each multiple of MAX_LANES, wherever the triangle does, for that
// reason.
static void cast_triangle(const sample_band *rows, const triangle *face) {
    const edge_function *edges = face->edges;
    for (int y = face->box.top; y <= face->box.bottom; y++) {
        for (int x = face->box.left & -LANE_COUNT; x <= face->box.right; x += LANE_COUNT) {
            int start = x & -MAX_LANES;
            vfloat weights[3];
            UNROLL
            for (int k = 0; k < 3; k++)
                weights[k] = vf_mul_add(
                    columns_from(x - start), vf_set((float)edges[k].x),
                    vf_set((float)(edges[k].x * start + (edges[k].y * y + edges[k].constant))));

            vint is_inside = vi_and(is_within(weights),
                                    vf_less_equal(vf_set((float)face->box.left), columns_from(x)));
            if (!vi_lane_bits(is_inside))
                continue;

            vfloat depth = depth_on(face, weights), texel[3];
            if (face->skin)
                is_inside = vi_and(is_inside, look_up_skin(face, weights, texel));
            store_heights(rows, &face->box, x, y, is_inside, depth);
        }
    }
}

// Spheres

// Where rays meet a sphere, from its centre and in the camera's frame.
typedef struct sphere_hit {
    vint is_inside;
    vfloat x, y, z;
} sphere_hit;

// Each ray starts in the plane of the sphere's centre, so a tiny, distant sphere loses no
// precision.
FORCE_INLINE sphere_hit hit_sphere(const sample_band *rows, const sphere *ball, vfloat x,
                                   vfloat y) {
    vfloat lean = vf_set(rows->perspective ? 1 / rows->pixels_per_metre : 0);
    vfloat way_x = vf_mul(vf_sub(x, vf_set(rows->centre.x)), lean);
    vfloat way_y = vf_mul(vf_sub(vf_set(rows->centre.y), y), lean);
    vfloat start_x = vf_mul(vf_sub(x, vf_set(ball->centre.x)), vf_set(ball->pixel));
    vfloat start_y = vf_mul(vf_sub(vf_set(ball->centre.y), y), vf_set(ball->pixel));

    vfloat a = vf_mul_add(way_x, way_x, vf_mul_add(way_y, way_y, vf_set(1)));
    vfloat b = vf_mul_add(start_x, way_x, vf_mul(start_y, way_y));
    vfloat c = vf_mul_add(start_x, start_x,
                          vf_mul_add(start_y, start_y, vf_set(-ball->radius * ball->radius)));
    vfloat square = vf_sub(vf_mul(b, b), vf_mul(a, c));
    vfloat z = vf_div(vf_neg(vf_add(b, vf_sqrt(vf_abs(square)))), a);
    return (sphere_hit){vf_less(vf_set(0), square), vf_mul_add(z, way_x, start_x),
                        vf_mul_add(z, way_y, start_y), z};
}

static void fill_sphere(const sample_band *shared_rows, const sphere *shared) {
    const sample_band rows = *shared_rows;
    const sphere ball = *shared;
    vfloat front = vf_set(ball.depth - ball.radius), per_radius = vf_set(1 / ball.radius);

    for (int first = 0; first < MSAA_SAMPLES; first += LANE_COUNT) {
        for (int y = ball.box.top; y <= ball.box.bottom; y++) {
            for (int x = ball.box.left; x <= ball.box.right; x++) {
                pixel_samples *samples = touch(&rows, x, y);
                vint may_win = vf_less(front, vf_load(samples->depth + first));
                if (!vi_lane_bits(may_win))
                    continue;

                sphere_hit hit = hit_sphere(
                    &rows, &ball, vf_add(vf_set((float)x), vf_load(mote_sample_offsets[0] + first)),
                    vf_add(vf_set((float)y), vf_load(mote_sample_offsets[1] + first)));
                vint wins = store_depth(&rows, samples, first, vi_and(may_win, hit.is_inside),
                                        vf_add(hit.z, vf_set(ball.depth)));
                if (!vi_lane_bits(wins))
                    continue;

                store_vector(wins, samples->color, first, vf_set(ball.color.x),
                             vf_set(ball.color.y), vf_set(ball.color.z));
                store_vector(wins, samples->normal, first, vf_mul(hit.x, per_radius),
                             vf_mul(hit.y, per_radius), vf_mul(hit.z, per_radius));
            }
        }
    }
}

static void cast_sphere(const sample_band *rows, const sphere *ball) {
    for (int y = ball->box.top; y <= ball->box.bottom; y++) {
        for (int x = ball->box.left; x <= ball->box.right; x += LANE_COUNT) {
            sphere_hit hit = hit_sphere(rows, ball, columns_from(x), vf_set((float)y));
            store_heights(rows, &ball->box, x, y, hit.is_inside,
                          vf_add(hit.z, vf_set(ball->depth)));
        }
    }
}

const raster_fills LANES_NAME(mote_sample_fills) = {fill_triangle, fill_sphere};
const raster_fills LANES_NAME(mote_shadow_fills) = {cast_triangle, cast_sphere};
