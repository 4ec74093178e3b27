// The commonest case of billboards.c, for many points at once: sprites and streaks that face a
// still pinhole camera. Their axes are square to each other and to the view, so each widens by
// itself.
#include "math/fast_sine.h"
#include "render/geometry/card_layer.h"

typedef struct vector {
    vfloat x, y, z;
} vector;

// In the plane of the picture. `length` and `width` are reaches from the middle.
typedef struct flat_shape {
    vfloat along_x, along_y; // a unit vector
    vfloat length, width;
    vfloat back; // how far its middle lies behind the point
    vfloat slope;
} flat_shape;

FORCE_INLINE vfloat times(vfloat a, float b) {
    return vf_mul(a, vf_set(b));
}

FORCE_INLINE vfloat dot(vector a, mote_vec3 b) {
    return vf_add(vf_add(times(a.x, b.x), times(a.y, b.y)), times(a.z, b.z));
}

FORCE_INLINE vfloat square_sum(vfloat a, vfloat b) {
    return vf_mul_add(a, a, vf_mul(b, b));
}

FORCE_INLINE vector load_vector(const float *const columns[3], int row) {
    return (vector){vf_load(columns[0] + row), vf_load(columns[1] + row),
                    vf_load(columns[2] + row)};
}

FORCE_INLINE vfloat load_scaled(const float *column, int row, float factor, float most) {
    return vf_clamp(column ? times(vf_load(column + row), factor) : vf_set(factor), vf_set(0),
                    vf_set(most));
}

FORCE_INLINE vector add_in_plane(vector to, const view *eye, vfloat right, vfloat up) {
    return (vector){vf_add(to.x, vf_add(times(right, eye->right.x), times(up, eye->up.x))),
                    vf_add(to.y, vf_add(times(right, eye->right.y), times(up, eye->up.y))),
                    vf_add(to.z, vf_add(times(right, eye->right.z), times(up, eye->up.z)))};
}

// Half of a streak, in the plane of the picture, with its length in z. `axes` are the camera's, in
// the space of the velocity.
FORCE_INLINE vector half_streak(const card_layer *layer, vector velocity, const mote_vec3 axes[3],
                                vector at) {
    vfloat lean = layer->lens->eye.perspective ? vf_div(dot(velocity, axes[2]), at.z) : vf_set(0);
    float seconds = layer->points.style->seconds / 2;
    vfloat x = times(vf_sub(dot(velocity, axes[0]), vf_mul(at.x, lean)), seconds);
    vfloat y = times(vf_sub(dot(velocity, axes[1]), vf_mul(at.y, lean)), seconds);
    return (vector){x, y, vf_sqrt(square_sum(x, y))};
}

FORCE_INLINE flat_shape shape_streak(const card_layer *layer, int row, const mote_vec3 axes[3],
                                     vector at, vfloat radius) {
    vector way = half_streak(layer, load_vector(layer->points.velocity, row), axes, at);
    vfloat half = way.z;
    if (layer->points.facing[0])
        way = half_streak(layer, load_vector(layer->points.facing, row), axes, at);
    vfloat inverse = vf_div(vf_set(1), way.z);
    vint moves = vf_less(vf_set(0), way.z);

    float reach = layer->image ? 1 : SPOT_REACH;
    vfloat length = vf_add(radius, half);
    return (flat_shape){vf_select(moves, vf_mul(way.x, inverse), vf_set(1)),
                        vf_keep(moves, vf_mul(way.y, inverse)),
                        times(length, reach),
                        times(radius, reach),
                        half,
                        layer->image ? vf_set(0) : vf_div(times(half, STREAK_SLOPE), length)};
}

FORCE_INLINE flat_shape shape_sprite(const card_layer *layer, int row, vfloat radius) {
    const mote_texture *image = layer->image;
    vfloat reach = times(radius, image ? 1 : SPOT_REACH);
    flat_shape shape = {vf_set(1), vf_set(0), reach, reach, vf_set(0), vf_set(0)};
    if (image)
        shape.length = times(reach, (float)image->width / (float)image->height);
    if (image && layer->points.angle) {
        vfloat angle = times(vf_load(layer->points.angle + row), MOTE_PI / 180);
        shape.along_x = vf_fast_cos(angle);
        shape.along_y = vf_fast_sin(angle);
    }
    return shape;
}

// As point_premultiplied.
FORCE_INLINE void find_color(const point_set *points, int row, vfloat gain, vfloat color[4]) {
    const sprite_set *sprites = &points->sprites;
    bool hides = points->style->is_alpha;
    vfloat alpha = vf_mul(load_scaled(sprites->color[3], row, 1, hides ? 1 : BRIGHTEST), gain);
    for (int k = 0; k < 3; k++)
        color[k] = vf_mul(load_scaled(sprites->color[k], row, sprites->tint[k], BRIGHTEST), alpha);
    color[3] = hides ? times(alpha, mote_clamp(points->style->color[3], 0, 1)) : vf_set(0);
}

FORCE_INLINE void make_cards(const card_layer *layer, int row, const mote_vec3 axes[3],
                             mote_card *cards) {
    const point_set *points = &layer->points;
    const view *eye = &layer->lens->eye;
    const vfloat zero = vf_set(0);
    const vfloat one = vf_set(1);

    vector middle = load_vector(points->sprites.position, row);
    vector offset = {vf_sub(middle.x, vf_set(eye->position.x)),
                     vf_sub(middle.y, vf_set(eye->position.y)),
                     vf_sub(middle.z, vf_set(eye->position.z))};
    vector at = {dot(offset, eye->right), dot(offset, eye->up), dot(offset, eye->forward)};
    vfloat size = load_scaled(points->sprites.scale, row, points->sprites.size, FARTHEST);
    vfloat radius = times(size, 0.5f);
    flat_shape shape = points->style->kind == STYLE_STREAKS
                           ? shape_streak(layer, row, axes, at, radius)
                           : shape_sprite(layer, row, radius);

    vfloat gain = vf_set(layer->image || points->style->is_alpha ? 1 : SPOT_PEAK);
    if (eye->perspective)
        gain = vf_mul(
            gain, vf_clamp(vf_sub(vf_div(at.z, times(size, 1.5f)), vf_set(1.0f / 3)), zero, one));
    if (points->style->is_alpha)
        gain = vf_div(gain, vf_add(one, shape.slope));

    vfloat pixel = times(eye->perspective ? at.z : one, 1 / layer->lens->pixels_per_metre);
    vfloat least = times(pixel, CARD_MIN_REACH);
    vfloat thinnest = vf_min(shape.length, shape.width);
    vfloat added = vf_max(vf_sub(vf_mul(least, least), vf_mul(thinnest, thinnest)), zero);
    vfloat length = vf_sqrt(vf_mul_add(shape.length, shape.length, added));
    vfloat width = vf_sqrt(vf_mul_add(shape.width, shape.width, added));
    vfloat area = vf_mul(length, width);
    gain = vf_mul(gain, vf_div(vf_mul(shape.length, shape.width), area));

    vfloat blur = layer->image ? vf_clamp(vf_div(pixel, times(vf_sqrt(area), 2)), zero, one) : zero;
    length = vf_mul(length, vf_add(one, blur));
    width = vf_mul(width, vf_add(one, blur));
    vector side = add_in_plane((vector){zero, zero, zero}, eye,
                               vf_neg(vf_mul(shape.along_y, width)), vf_mul(shape.along_x, width));

    vfloat color[4];
    find_color(points, row, gain, color);
    float *words = (float *)cards;
    vfloat last_alpha = zero;
    UNROLL
    for (int k = 0; k < 2; k++) {
        vfloat reach = vf_sub(k ? length : vf_neg(length), shape.back);
        vector end =
            add_in_plane(middle, eye, vf_mul(shape.along_x, reach), vf_mul(shape.along_y, reach));
        vfloat share = k ? vf_add(one, shape.slope) : vf_sub(one, shape.slope);
        last_alpha = vf_mul(color[3], share);
        vf_scatter_quads(words + 12 * k, card_starts,
                         (vfloat[]){end.x, end.y, end.z, k ? one : zero});
        vf_scatter_quads(words + 12 * k + 4, card_starts, (vfloat[]){side.x, side.y, side.z, blur});
        vf_scatter_quads(words + 12 * k + 8, card_starts,
                         (vfloat[]){vf_mul(color[0], share), vf_mul(color[1], share),
                                    vf_mul(color[2], share), last_alpha});
    }
    vf_scatter_quads(words + CARD_WORDS - 4, card_starts,
                     (vfloat[]){last_alpha, vf_from_bits(vi_set((uint32_t)layer->texture)), zero,
                                vf_max(radius, times(pixel, 2))});

    const vfloat farthest = vf_set(FARTHEST * FARTHEST);
    vint is_seen = vi_and(vf_less(zero, at.z),
                          vf_less(vf_mul_add(at.z, at.z, square_sum(at.x, at.y)), farthest));
    is_seen = vi_and(is_seen,
                     vf_less(zero, vf_add(vf_add(color[0], color[1]), vf_add(color[2], color[3]))));
    is_seen = vi_and(is_seen, vf_less(square_sum(length, width), farthest));
    vf_store(layer->depths + row, vf_keep(is_seen, at.z));
}

_Static_assert(sizeof(mote_card_end) == 12 * sizeof(float) && CARD_WORDS == 27,
               "as they are stored");

void LANES_NAME(mote_make_flat_cards)(const card_layer *layer, int first, int end,
                                      mote_card *cards) {
    const point_set *points = &layer->points;
    const view *eye = &layer->lens->eye;
    mote_vec3 axes[3] = {eye->right, eye->up, eye->forward};
    for (int k = 0; points->is_rotated && k < 3; k++)
        axes[k] = mote_vec3_mul(mote_quat_rotate(mote_quat_inverse(points->rotation), axes[k]),
                                points->scale);

    for (int row = first; row < end; row += LANE_COUNT)
        make_cards(layer, row, axes, cards + (row - first));
}
