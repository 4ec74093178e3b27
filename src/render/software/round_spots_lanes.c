// The quick way for cards that are small, round soft spots: finding their bands, and
// blending them.
#include "render/software/blend.h"

#include "base/simd/lanes.h"

// The bands of the pixels that a spot reaches.
FORCE_INLINE vint range_of(const vfloat spot[4], const framebuffer_level *level) {
    vfloat top = vf_max(vf_add(vf_sub(spot[1], spot[2]), vf_set(1)), vf_set(0));
    vfloat bottom = vf_min(vf_add(spot[1], spot[2]), vf_set((float)level->height - 1));
    vint shows = vi_and(vf_less(vf_neg(spot[2]), spot[0]),
                        vf_less(vf_sub(spot[0], spot[2]), vf_set((float)level->width - 1)));
    shows = vi_and(shows, vf_less_equal(vf_floor(top), bottom));

    vint first = vf_to_int(vf_mul(top, vf_set(1.0f / CARD_BAND)));
    vint last = vf_to_int(vf_mul(bottom, vf_set(1.0f / CARD_BAND)));
    vint count = vi_add(vi_sub(last, first), vi_set(1));
    return vi_and(shows, vi_or(vi_shift_left(count, BAND_BITS), first));
}

static void find_ranges(const framebuffer_level *level, const round_spot *spots, int count,
                        band_range *ranges) {
    for (int i = 0; i < count; i += LANE_COUNT) {
        vfloat spot[4];
        vf_gather_quads(&spots[i].x, spot_starts, spot);
        vi_store(ranges + i,
                 vi_select(vf_less(vf_set(0), spot[2]), range_of(spot, level), vi_set(NOT_A_SPOT)));
    }
}

// Lanes past the spot add exactly 0, so the width of the vectors changes no bit.
SPECIALIZED void blend_rows(const round_spot *spot, float depth, float hardness, int first_run,
                            const card_band *band, bool has_depths) {
    int left = MAX((int)(spot->x - spot->radius + 1), 0);
    int right = MIN((int)(spot->x + spot->radius), band->width - 1);
    int top = MAX((int)(spot->y - spot->radius + 1), band->top);
    int bottom = MIN((int)(spot->y + spot->radius), band->top + band->height - 1);
    const ptrdiff_t stride = band->stride, pitch = band->pitch;
    const vfloat one = vf_set(1), zero = vf_set(0), inverse = vf_set(1 / spot->radius);
    const vfloat color[4] = {vf_set(spot->color[0]), vf_set(spot->color[1]), vf_set(spot->color[2]),
                             vf_set(spot->color[3])};
    const vfloat first_dy = vf_set((float)top - spot->y);

    for (int x = left; x <= right; x += LANE_COUNT) {
        vint columns = vi_add(vi_lane_numbers(), vi_set(x));
        vfloat dx = vf_mul(vf_sub(vf_from_int(columns), vf_set(spot->x)), inverse);
        vfloat falloff = vf_keep(vi_less(columns, vi_set(right + 1)), vf_sub(one, vf_mul(dx, dx)));
        float *row = band->rows + (top - band->top) * pitch + x;
        vfloat dy = first_dy;

        for (int y = top; y <= bottom; y++, row += pitch, dy = vf_add(dy, one)) {
            vfloat down = vf_mul(dy, inverse);
            vfloat weight = vf_max(vf_sub(falloff, vf_mul(down, down)), zero);
            vfloat through = vf_load(row + 3 * stride);
            weight = vf_mul(weight, weight);
            weight = vf_mul(vf_mul(weight, weight), through);
            if (has_depths) {
                vfloat gap = vf_sub(vf_load(band->depths + y * stride + x), vf_set(depth));
                weight =
                    vf_mul(weight, vf_clamp(vf_mul_add(gap, vf_set(hardness), one), zero, one));
            }

            float *light = row + first_run * stride;
            UNROLL
            for (int k = 0; k < 3; k++, light += stride)
                vf_store(light, vf_mul_add(weight, color[k], vf_load(light)));
            through = vf_sub(through, vf_mul(weight, color[3]));
            vf_store(row + 3 * stride, vf_keep(vf_less(vf_set(OPAQUE), through), through));
        }
    }
}

static void blend(const round_spot *spot, float depth, float hardness, int first_run,
                  const card_band *band) {
    if (band->depths)
        blend_rows(spot, depth, hardness, first_run, band, true);
    else
        blend_rows(spot, depth, hardness, first_run, band, false);
}

const spot_functions LANES_NAME(mote_spot_functions) = {find_ranges, blend};
