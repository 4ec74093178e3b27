// Blends a card behind what is in a band of rows.
#include "render/software/blend.h"

#include "math/elementary.h"
#include "render/software/raster.h"
#include "render/software/texel_lookup.h"

typedef struct fragment {
    vfloat along, across;
    vint is_inside;
    vfloat coverage; // of a face
} fragment;

FORCE_INLINE vfloat plane_at(plane_equation plane, vfloat x, float y) {
    return vf_mul_add(x, vf_set(plane.x), vf_set(plane.y * y + plane.constant));
}

FORCE_INLINE vfloat slope_at(card_slope line, vfloat along) {
    return vf_mul_add(along, vf_set(line.rise), vf_set(line.start));
}

FORCE_INLINE fragment on_flat(const card_setup *setup, vfloat x, int y) {
    vfloat right = vf_sub(x, vf_set((float)setup->box.left));
    float down = (float)(y - setup->box.top);
    vfloat scale = vf_div(vf_set(1), plane_at(setup->divisor, right, down));
    vfloat along = vf_mul(plane_at(setup->along, right, down), scale);

    return (fragment){vf_mul_add(along, vf_set(0.5f), vf_set(0.5f)),
                      vf_mul(plane_at(setup->across, right, down), scale),
                      vi_and(vf_less(vf_abs(along), vf_set(1)), vf_less(vf_set(0), scale)),
                      vf_set(1)};
}

FORCE_INLINE vfloat at_sample(vfloat value, plane_equation plane, int i) {
    return vf_add(
        value, vf_set(plane.x * mote_sample_offsets[0][i] + plane.y * mote_sample_offsets[1][i]));
}

// Neither of two faces takes a sample that is exactly on their edge. So the samples are nudged off
// the level and diagonal lines that round numbers give.
FORCE_INLINE fragment on_face(const card_setup *setup, vfloat x, int y) {
    vfloat right = vf_add(vf_sub(x, vf_set((float)setup->box.left)), vf_set(0.0107f));
    float down = (float)(y - setup->box.top) + 0.0041f;
    vfloat along = plane_at(setup->along, right, down);
    vfloat across = plane_at(setup->across, right, down);
    vfloat divisor = plane_at(setup->divisor, right, down);

    vfloat coverage = vf_set(0);
    UNROLL
    for (int i = 0; i < MSAA_SAMPLES; i++) {
        vfloat reach = at_sample(along, setup->along, i);
        vint is_inside = vi_and(vf_less(vf_abs(at_sample(across, setup->across, i)), reach),
                                vf_less(reach, at_sample(divisor, setup->divisor, i)));
        coverage = vf_add(coverage, vf_keep(is_inside, vf_set(1.0f / MSAA_SAMPLES)));
    }

    along = vf_clamp(vf_div(along, divisor), vf_set(0), vf_set(1));
    return (fragment){along, vf_clamp(vf_div(across, divisor), vf_neg(along), along),
                      vf_less(vf_set(0), coverage), coverage};
}

// The share of a card's opacity that this share of its optical depth has.
FORCE_INLINE vfloat sealed(const card_setup *setup, vfloat share) {
    vfloat through = vf_exp2(vf_mul(vf_max(share, vf_set(0)), vf_set(setup->log_transmittance)));
    return vf_div(vf_sub(vf_set(1), through), vf_set(setup->opacity));
}

// The cross product of a direction with the vector from a point to the pixel.
FORCE_INLINE vfloat edge_side(mote_vec2 direction, mote_vec2 point, vfloat x, int y) {
    return vf_sub(vf_set(direction.x * ((float)y - point.y)),
                  vf_mul(vf_set(direction.y), vf_sub(x, vf_set(point.x))));
}

// A pixel is between the ends if it is on different sides of their lines. Two cards work out the
// side of the line that they share to the same bit, so exactly one of them takes each pixel.
FORCE_INLINE fragment on_strip(const card_setup *setup, vfloat x, int y) {
    mote_vec2 spine = mote_vec2_sub(setup->middles[1], setup->middles[0]);
    float widths[2] = {mote_vec2_cross(spine, setup->sides[0]),
                       mote_vec2_cross(spine, setup->sides[1])};
    vfloat first = edge_side(setup->sides[0], setup->middles[0], x, y);
    vfloat second = edge_side(setup->sides[1], setup->middles[1], x, y);

    vfloat behind = vf_abs(vf_mul(first, vf_set(widths[1])));
    vfloat along = vf_div(behind, vf_add(behind, vf_abs(vf_mul(second, vf_set(widths[0])))));
    vfloat across = vf_div(edge_side(spine, setup->middles[0], x, y),
                           slope_at((card_slope){widths[0], widths[1] - widths[0]}, along));
    return (fragment){along, across, vi_xor(vf_less(first, vf_set(0)), vf_less(second, vf_set(0))),
                      vf_set(1)};
}

// `x` and `y` run from -1 to 1.
FORCE_INLINE vfloat soft_spot(vfloat x, vfloat y) {
    vfloat spot = vf_max(vf_sub(vf_set(1), vf_mul_add(x, x, vf_mul(y, y))), vf_set(0));
    spot = vf_mul(spot, spot);
    return vf_mul(spot, spot);
}

// A blurred texture is smaller than its card, and fades out evenly about its own edge.
typedef struct margin {
    vfloat zoom, steepness;
} margin;

FORCE_INLINE margin margin_of(vfloat blur) {
    vfloat zoom = vf_mul_add(blur, vf_set(0.5f), vf_set(0.5f));
    return (margin){zoom, vf_div(zoom, vf_max(blur, vf_set(1e-6f)))};
}

// Returns the share of the pixel that the card covers. It is in `texel` already, unless `is_ink`.
FORCE_INLINE vfloat sample_texture(const card_setup *setup, vfloat x, vfloat y, margin edge,
                                   bool is_ink, vfloat texel[4]) {
    const vfloat one = vf_set(1), half = vf_set(0.5f);
    vfloat u = vf_mul_add(x, edge.zoom, half);
    vfloat v = vf_mul_add(y, edge.zoom, half);
    if (setup->repeats) {
        u = vf_mul_add(x, half, half);
        u = vf_sub(u, vf_floor(u));
        x = vf_set(0);
    }

    vfloat sum[4] = {vf_set(0), vf_set(0), vf_set(0), vf_set(0)};
    for (int i = 0; i < setup->tap_count; i++)
        add_texels(&setup->taps[i], u, v, sum);

    vfloat covered = vf_mul(vf_min(vf_mul(vf_sub(one, vf_abs(x)), edge.steepness), one),
                            vf_min(vf_mul(vf_sub(one, vf_abs(y)), edge.steepness), one));
    vfloat fade = is_ink ? one : setup->opacity > 0 ? sealed(setup, covered) : covered;

    bool has_color = setup->taps[0].planes[1] || setup->taps[0].texels;
    UNROLL
    for (int k = 0; k < 4; k++)
        texel[k] = vf_mul(k == 3 || has_color ? sum[k] : sum[0], fade);
    return covered;
}

FORCE_INLINE vfloat depth_fade(const card_setup *setup, fragment at, const float *depths) {
    vfloat depth =
        vf_mul_add(at.across, vf_set(setup->depth_across), slope_at(setup->depth, at.along));
    vfloat shown = vf_mul_add(vf_sub(vf_load(depths), depth), vf_set(setup->hardness), vf_set(1));
    return vf_clamp(shown, vf_set(0), vf_set(1));
}

// What shows of a card in one vector of pixels. A lane that it misses gets exactly nothing, so the
// width of the vectors changes no bit.
typedef struct patch {
    vfloat along, across, weight, coverage;
    float *light;
} patch;

// Lists the patches of one column of vectors, and leaves out those where nothing shows.
FORCE_INLINE int find_patches(const card_setup *setup, const card_band *band, int x, card_form form,
                              patch found[CARD_BAND]) {
    const pixel_box box = setup->box;
    const int stride = band->stride;
    vint columns = vi_add(vi_lane_numbers(), vi_set(x));
    vint in_box = vi_less(columns, vi_set(box.right + 1));
    vfloat right = vf_from_int(columns);
    float *light = band->rows + (box.top - band->top) * band->pitch + x;

    int count = 0;
    for (int y = box.top; y <= box.bottom; y++, light += band->pitch) {
        fragment at = form == FORM_FLAT    ? on_flat(setup, right, y)
                      : form == FORM_STRIP ? on_strip(setup, right, y)
                                           : on_face(setup, right, y);
        vint is_inside = vi_and(at.is_inside, in_box);
        if (form != FORM_FACE)
            is_inside = vi_and(is_inside, vf_less(vf_abs(at.across), vf_set(1)));
        vfloat weight = vf_keep(is_inside, vf_load(light + 3 * stride));
        if (band->depths)
            weight =
                vf_mul(weight, depth_fade(setup, at, band->depths + (ptrdiff_t)y * stride + x));

        vint shows = vf_less(vf_set(0), weight);
        found[count] = (patch){vf_keep(shows, at.along), vf_keep(shows, at.across), weight,
                               at.coverage, light};
        count += vi_lane_bits(shows) != 0;
    }
    return count;
}

// A tile that multiplies has an optical depth for each colour, which its edge scales.
static bool is_tile_of_ink(const card_setup *setup, const card_band *band) {
    return band->multiplies && setup->tap_count > 0 && setup->opacity > 0;
}

FORCE_INLINE vfloat thinned_ink(vfloat absorbed, vfloat covered) {
    vfloat depth = vf_log2(vf_max(vf_sub(vf_set(1), absorbed), vf_set(OPAQUE)));
    return vf_sub(vf_set(1), vf_exp2(vf_mul(depth, vf_max(covered, vf_set(0)))));
}

FORCE_INLINE void blend_patch(const card_setup *setup, const patch *at, const vfloat texel[4],
                              vfloat covered, const card_band *band) {
    const int stride = band->stride;
    vfloat parts[4];
    UNROLL
    for (int k = 0; k < 4; k++)
        parts[k] = vf_mul(vf_mul(slope_at(setup->color[k], at->along), at->weight), texel[k]);

    float *light = at->light + setup->first_run * stride;
    if (band->multiplies) {
        for (int k = 0; k < 3; k++, light += stride) {
            vfloat absorbed = vf_clamp(vf_sub(parts[3], parts[k]), vf_set(0), vf_set(1));
            if (is_tile_of_ink(setup, band))
                absorbed = thinned_ink(absorbed, covered);
            vf_store(light,
                     vf_mul_add(vf_sub(vf_set(1), vf_load(light)), absorbed, vf_load(light)));
        }
        return;
    }

    UNROLL
    for (int k = 0; k < 3; k++, light += stride)
        vf_store(light, vf_add(vf_load(light), parts[k]));

    float *transmittance = at->light + 3 * stride;
    vfloat left = vf_sub(vf_load(transmittance), parts[3]);
    vf_store(transmittance, vf_keep(vf_less(vf_set(OPAQUE), left), left));
}

// Two short loops keep more work in flight than one long one, and neither has a branch to guess.
SPECIALIZED void blend_box(const card_setup *setup, const card_band *band, card_form form,
                           bool has_texture) {
    margin edge = margin_of(vf_set(setup->blur.start));
    for (int left = setup->box.left; left <= setup->box.right; left += LANE_COUNT) {
        patch patches[CARD_BAND];
        int count = find_patches(setup, band, left, form, patches);

        for (const patch *at = patches; at < patches + count; at++) {
            vfloat x = slope_at(setup->lengthwise, at->along);
            vfloat texel[4];
            vfloat covered = vf_set(1);
            if (has_texture && setup->blur.rise != 0)
                edge = margin_of(slope_at(setup->blur, at->along));
            if (has_texture)
                covered =
                    sample_texture(setup, x, at->across, edge, is_tile_of_ink(setup, band), texel);
            else if (form == FORM_FACE)
                texel[0] = texel[1] = texel[2] = texel[3] = sealed(setup, at->coverage);
            else
                texel[0] = texel[1] = texel[2] = texel[3] = soft_spot(x, at->across);
            blend_patch(setup, at, texel, covered, band);
        }
    }
}

void LANES_NAME(mote_blend_card)(const card_setup *setup, const card_band *band) {
    if (setup->tap_count > 0)
        blend_box(setup, band, setup->form == FORM_FLAT ? FORM_FLAT : FORM_STRIP, true);
    else if (setup->form == FORM_FLAT)
        blend_box(setup, band, FORM_FLAT, false);
    else if (setup->form == FORM_STRIP)
        blend_box(setup, band, FORM_STRIP, false);
    else
        blend_box(setup, band, FORM_FACE, false);
}
