// Bilinear filtering, with a lane for each place. For files of lanes.
#pragma once

#include "base/simd/lanes.h"
#include "render/software/mipmap.h"

// Finds the first of the two texels around a coordinate from 0 to 1, clamped to the edge. Returns
// the weight of the second.
FORCE_INLINE vfloat split_texels(vfloat at, float size, vint *first) {
    at = vf_clamp(vf_mul_add(at, vf_set(size), vf_set(-0.5f)), vf_set(0), vf_set(size - 1));
    *first = vf_to_int(at);
    return vf_sub(at, vf_from_int(*first));
}

FORCE_INLINE void add_plane(const texel_patch *plane, const int32_t *starts,
                            const vfloat weights[4], vfloat *low, vfloat *high) {
    vfloat corners[4];
    vf_gather_quads((const float *)plane, starts, corners);
    UNROLL
    for (int i = 0; i < 4; i++) {
        vint pair = vf_bits(corners[i]);
        *low = vf_mul_add(vf_from_int(vi_and(pair, vi_set(0xffff))), weights[i], *low);
        *high = vf_mul_add(vf_from_int(vi_shift_right(pair, 16)), weights[i], *high);
    }
}

FORCE_INLINE void add_floats(const texel_tap *tap, vint column, vint row, const vfloat weights[4],
                             vfloat sum[4]) {
    vint width = vi_set((int)tap->width);
    vint columns[2] = {column, vi_min(vi_add(column, vi_set(1)), vi_sub(width, vi_set(1)))};
    vint rows[2] = {vi_mul(row, width),
                    vi_mul(vi_min(vi_add(row, vi_set(1)), vi_set((int)tap->height - 1)), width)};
    UNROLL
    for (int i = 0; i < 4; i++) {
        int32_t starts[LANE_COUNT];
        vfloat channels[4];
        vi_store(starts, vi_shift_left(vi_add(rows[i / 2], columns[i % 2]), 2));
        vf_gather_quads((const float *)tap->texels, starts, channels);
        UNROLL
        for (int k = 0; k < 4; k++)
            sum[k] = vf_mul_add(channels[k], weights[i], sum[k]);
    }
}

FORCE_INLINE void add_texels(const texel_tap *tap, vfloat u, vfloat v, vfloat sum[4]) {
    vint column, row;
    vfloat right = split_texels(u, tap->width, &column);
    vfloat left = vf_sub(vf_set(1), right);
    vfloat upper = vf_mul(split_texels(v, tap->height, &row), vf_set(tap->weight));
    vfloat lower = vf_sub(vf_set(tap->weight), upper);
    vfloat weights[4] = {vf_mul(lower, left), vf_mul(lower, right), vf_mul(upper, left),
                         vf_mul(upper, right)};
    if (tap->texels) {
        add_floats(tap, column, row, weights, sum);
        return;
    }

    int32_t starts[LANE_COUNT];
    vi_store(starts, vi_shift_left(vi_add(vi_mul(row, vi_set((int)tap->width)), column), 2));
    add_plane(tap->planes[0], starts, weights, &sum[0], &sum[3]);
    if (tap->planes[1])
        add_plane(tap->planes[1], starts, weights, &sum[1], &sum[2]);
}
