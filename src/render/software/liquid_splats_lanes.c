// Rasterises a liquid's splats, as gpu/shaders/liquid_quads.glsl does.
#include "render/software/liquid_splats.h"

#include "base/simd/lanes.h"

#include <math.h>

FORCE_INLINE void keep_nearest(float *const rows[4], int x, vfloat inside, const vfloat amount[4]) {
    vfloat zero = vf_set(0), old = vf_load(rows[0] + x);
    vfloat depth = vf_sub(amount[0], vf_mul(amount[1], vf_sqrt(inside)));
    vint wins = vi_and(vf_less(zero, inside), vi_or(vf_equal(old, zero), vf_less(depth, old)));
    vf_store(rows[0] + x, vf_select(wins, depth, old));
    vf_store(rows[1] + x, vf_select(wins, vf_set(1), vf_load(rows[1] + x)));
    vf_store(rows[2] + x, vf_select(wins, amount[2], vf_load(rows[2] + x)));
}

FORCE_INLINE void draw_splat(const splat_batch *batch, int index, int top, int end,
                             liquid_splat kind) {
    const int channels = kind == SPLAT_SPHERES ? 3 : kind == SPLAT_BODY ? 4 : 2;
    const planar_image target = *batch->target;
    float *const *place = batch->places.channels;
    float x = place[0][index], y = place[1][index], radius = place[2][index];
    int left = MAX((int)(x - radius), 0) / LANE_COUNT * LANE_COUNT;
    int right = MIN((int)(x + radius), target.width - 1);
    int last = MIN((int)(y + radius), end - 1);
    float per_pixel = 1 / radius;

    vfloat amount[4];
    UNROLL
    for (int k = 0; k < 4; k++)
        amount[k] = vf_set(batch->amounts.channels[k][index]);

    for (int row = MAX((int)(y - radius), top); row <= last; row++) {
        float down = ((float)row - y) * per_pixel;
        vfloat room = vf_set(1 - down * down);
        float *rows[4];
        UNROLL
        for (int k = 0; k < channels; k++)
            rows[k] = planar_row(&target, k, row);

        for (int column = left; column <= right; column += LANE_COUNT) {
            vfloat columns = vf_from_int(vi_add(vi_lane_numbers(), vi_set((uint32_t)column)));
            vfloat across = vf_mul(vf_sub(columns, vf_set(x)), vf_set(per_pixel));
            vfloat inside = vf_sub(room, vf_mul(across, across));
            if (kind == SPLAT_SPRAY) {
                vfloat aside = vf_mul_add(across, amount[2], vf_mul(vf_set(down), amount[3]));
                inside = vf_sub(inside, vf_mul(aside, aside));
            }
            inside = vf_keep(vf_less(vf_set(1e-4f), inside), inside); // the same in any lanes
            if (kind == SPLAT_SPHERES)
                keep_nearest(rows, column, inside, amount);

            UNROLL
            for (int k = 0; k < channels && kind != SPLAT_SPHERES; k++)
                vf_store(rows[k] + column,
                         vf_mul_add(vf_mul(inside, inside), amount[k], vf_load(rows[k] + column)));
        }
    }
}

void LANES_NAME(mote_rasterise_splats)(const splat_batch *batch, int top, int end) {
    for (int first = 0; first < batch->count; first += LANE_COUNT) {
        vfloat y = vf_load(batch->places.channels[1] + first);
        vfloat radius = vf_load(batch->places.channels[2] + first);
        vint touches = vi_and(vf_less_equal(vf_set((float)top), vf_add(y, radius)),
                              vf_less(vf_sub(y, radius), vf_set((float)end)));

        for (uint32_t bits = vi_lane_bits(vi_and(touches, vf_less(vf_set(0), radius))); bits;
             bits &= bits - 1) {
            int index = first + lowest_bit(bits);
            if (batch->kind == SPLAT_SPHERES)
                draw_splat(batch, index, top, end, SPLAT_SPHERES);
            else if (batch->kind == SPLAT_BODY)
                draw_splat(batch, index, top, end, SPLAT_BODY);
            else // foam is as a drop that is not stretched
                draw_splat(batch, index, top, end, SPLAT_SPRAY);
        }
    }
}
