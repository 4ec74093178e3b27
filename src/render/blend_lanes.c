// Blends one card into a band of rows, behind what is there.
#include "render/blend.h"

#include "base/lanes.h"

// What is less clear than this is opaque, so that the cards behind it cost almost nothing.
#define OPAQUE (1.0f / 4096)

typedef struct fragment {
    vfloat along, across;
    vint is_inside;
} fragment;

FORCE_INLINE vfloat ramp_at(ramp of, vfloat x, float y) {
    return vf_mul_add(x, vf_set(of.x), vf_set(of.y * y + of.constant));
}

FORCE_INLINE vfloat between(float from, float to, vfloat share) {
    return vf_mul_add(share, vf_set(to - from), vf_set(from));
}

FORCE_INLINE fragment on_flat(const placed_card *placed, vfloat x, int y) {
    vfloat right = vf_sub(x, vf_set((float)placed->box.left));
    float down = (float)(y - placed->box.top);
    vfloat scale = vf_div(vf_set(1), ramp_at(placed->divisor, right, down));
    vfloat along = vf_mul(ramp_at(placed->along, right, down), scale);

    return (fragment){vf_mul_add(along, vf_set(0.5f), vf_set(0.5f)),
                      vf_mul(ramp_at(placed->across, right, down), scale),
                      vi_and(vf_less(vf_abs(along), vf_set(1)), vf_less(vf_set(0), scale))};
}

// The cross product of a direction with the way from a point to the pixel.
FORCE_INLINE vfloat beside(mote_vec2 direction, mote_vec2 point, vfloat x, int y) {
    return vf_sub(vf_set(direction.x * ((float)y - point.y)),
                  vf_mul(vf_set(direction.y), vf_sub(x, vf_set(point.x))));
}

// A pixel is between the ends if it is on different sides of their lines. Two cards work out the
// side of the line that they share to the same bit, so exactly one of them takes each pixel.
FORCE_INLINE fragment on_strip(const placed_card *placed, vfloat x, int y) {
    mote_vec2 spine = mote_vec2_sub(placed->middles[1], placed->middles[0]);
    float widths[2] = {mote_vec2_cross(spine, placed->sides[0]),
                       mote_vec2_cross(spine, placed->sides[1])};
    vfloat first = beside(placed->sides[0], placed->middles[0], x, y);
    vfloat second = beside(placed->sides[1], placed->middles[1], x, y);

    vfloat behind = vf_abs(vf_mul(first, vf_set(widths[1])));
    vfloat along = vf_div(behind, vf_add(behind, vf_abs(vf_mul(second, vf_set(widths[0])))));
    vfloat across =
        vf_div(beside(spine, placed->middles[0], x, y), between(widths[0], widths[1], along));
    return (fragment){along, across, vi_xor(vf_less(first, vf_set(0)), vf_less(second, vf_set(0)))};
}

// The two texels around a place from 0 to 1, clamped to the edge. Gives the share of the second.
FORCE_INLINE vfloat straddle(vfloat at, int size, vint pair[2]) {
    vfloat last = vf_set((float)(size - 1));
    at = vf_clamp(vf_mul_add(at, vf_set((float)size), vf_set(-0.5f)), vf_set(0), last);
    pair[0] = vf_to_int(at);
    pair[1] = vi_min(vi_add(pair[0], vi_set(1)), vi_set(size - 1));
    return vf_sub(at, vf_from_int(pair[0]));
}

FORCE_INLINE void add_texels(const texel_tap *tap, vfloat u, vfloat v, vfloat sum[4]) {
    vint columns[2], rows[2];
    vfloat right = straddle(u, tap->width, columns);
    vfloat up = vf_mul(straddle(v, tap->height, rows), vf_set(tap->weight));
    vfloat row_weights[2] = {vf_sub(vf_set(tap->weight), up), up};
    vfloat column_weights[2] = {vf_sub(vf_set(1), right), right};

    UNROLL
    for (int i = 0; i < 4; i++) {
        int32_t starts[LANE_COUNT];
        vfloat texel[4];
        vint index = vi_add(vi_mul(rows[i / 2], vi_set(tap->width)), columns[i % 2]);
        vi_store(starts, vi_shift_left(index, 2));
        vf_gather_quads((const float *)tap->texels, starts, texel);

        vfloat weight = vf_mul(row_weights[i / 2], column_weights[i % 2]);
        UNROLL
        for (int k = 0; k < 4; k++)
            sum[k] = vf_mul_add(texel[k], weight, sum[k]);
    }
}

// `x` and `y` run from -1 to 1.
FORCE_INLINE vfloat soft_spot(vfloat x, vfloat y) {
    vfloat spot = vf_max(vf_sub(vf_set(1), vf_mul_add(x, x, vf_mul(y, y))), vf_set(0));
    spot = vf_mul(spot, spot);
    return vf_mul(spot, spot);
}

// A blurred texture is smaller than its card, and fades out evenly about its own edge.
FORCE_INLINE void sample_texture(const placed_card *placed, vfloat x, vfloat y, vfloat blur,
                                 vfloat texel[4]) {
    const vfloat one = vf_set(1), half = vf_set(0.5f);
    vfloat zoom = vf_mul_add(blur, half, half);
    vfloat steepness = vf_div(zoom, vf_max(blur, vf_set(1e-6f)));
    vfloat fade = vf_mul(vf_min(vf_mul(vf_sub(one, vf_abs(x)), steepness), one),
                         vf_min(vf_mul(vf_sub(one, vf_abs(y)), steepness), one));

    vfloat sum[4] = {vf_set(0), vf_set(0), vf_set(0), vf_set(0)};
    for (int i = 0; i < placed->tap_count; i++)
        add_texels(&placed->taps[i], vf_mul_add(x, zoom, half), vf_mul_add(y, zoom, half), sum);
    UNROLL
    for (int k = 0; k < 4; k++)
        texel[k] = vf_mul(sum[k], fade);
}

FORCE_INLINE void find_texel(const placed_card *placed, fragment at, vfloat texel[4]) {
    const mote_card_end *ends = placed->card->ends;
    vfloat x = between(2 * ends[0].u - 1, 2 * ends[1].u - 1, at.along);
    if (placed->tap_count > 0)
        sample_texture(placed, x, at.across, between(ends[0].blur, ends[1].blur, at.along), texel);
    else
        texel[0] = texel[1] = texel[2] = texel[3] = soft_spot(x, at.across);
}

FORCE_INLINE vfloat unhidden(const placed_card *placed, fragment at, const float *depths) {
    vfloat depth = vf_mul_add(at.along, vf_set(placed->depth_along), vf_set(placed->depth));
    depth = vf_mul_add(at.across, vf_set(placed->depth_across), depth);
    vfloat ahead = vf_mul(vf_sub(vf_load(depths), depth), vf_set(1 / placed->card->softness));
    return vf_clamp(vf_add(ahead, vf_set(1)), vf_set(0), vf_set(1));
}

// A lane that the card misses gets exactly nothing, so the width of the vectors changes no bit.
FORCE_INLINE void blend_pixels(const placed_card *placed, fragment at, const float *depths,
                               float *light, int stride) {
    vfloat clear = vf_load(light + 3 * stride);
    vfloat weight = vf_keep(vi_and(at.is_inside, vf_less(vf_abs(at.across), vf_set(1))), clear);
    if (depths)
        weight = vf_mul(weight, unhidden(placed, at, depths));

    vint shows = vf_less(vf_set(0), weight);
    if (!vi_lane_bits(shows))
        return;

    vfloat texel[4];
    at = (fragment){vf_keep(shows, at.along), vf_keep(shows, at.across), shows};
    find_texel(placed, at, texel);

    mote_vec4 from = placed->card->ends[0].color;
    mote_vec4 to = placed->card->ends[1].color;
    vfloat color[4] = {between(from.x, to.x, at.along), between(from.y, to.y, at.along),
                       between(from.z, to.z, at.along), between(from.w, to.w, at.along)};
    UNROLL
    for (int k = 0; k < 3; k++, light += stride)
        vf_store(light, vf_mul_add(vf_mul(color[k], texel[k]), weight, vf_load(light)));

    clear = vf_sub(clear, vf_mul(vf_mul(color[3], texel[3]), weight));
    vf_store(light, vf_keep(vf_less(vf_set(OPAQUE), clear), clear));
}

SPECIALIZED void blend_rows(const placed_card *shared, const card_band *band, bool is_flat,
                            bool has_texture) {
    // Private copies, which the stores cannot alias.
    const mote_card card = *shared->card;
    const int stride = band->stride;
    placed_card placed = *shared;
    placed.card = &card;
    placed.tap_count = has_texture ? MAX(placed.tap_count, 1) : 0;

    for (int y = placed.box.top; y <= placed.box.bottom; y++) {
        float *light = band->rows + (y - band->top) * 4 * stride;
        const float *depths = band->depths ? band->depths + (ptrdiff_t)y * stride : NULL;

        for (int x = placed.box.left; x <= placed.box.right; x += LANE_COUNT) {
            vint columns = vi_add(vi_lane_numbers(), vi_set(x));
            fragment at = is_flat ? on_flat(&placed, vf_from_int(columns), y)
                                  : on_strip(&placed, vf_from_int(columns), y);
            at.is_inside = vi_and(at.is_inside, vi_less(columns, vi_set(placed.box.right + 1)));
            blend_pixels(&placed, at, depths ? depths + x : NULL, light + x, stride);
        }
    }
}

void LANES_NAME(mote_blend_card)(const placed_card *placed, const card_band *band) {
    if (placed->tap_count > 0)
        blend_rows(placed, band, placed->is_flat, true);
    else if (placed->is_flat)
        blend_rows(placed, band, true, false);
    else
        blend_rows(placed, band, false, false);
}
