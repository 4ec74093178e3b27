// Resamples a row from one level of the framebuffer to the next, with the filter [1 3 3 1].
#include "render/software/resample.h"

#include "base/simd/lanes.h"

FORCE_INLINE vfloat three_to_one(vfloat near, vfloat far) {
    return vf_mul_add(near, vf_set(3), far);
}

// The margins hold parts of sprites, which would come and go in the glow, so all that is outside
// `fine` counts as dark.
static void downsample(const framebuffer_level *fine, const framebuffer_level *coarse, int y,
                       float *scratch) {
    static const float taps[4] = {1.0f / 64, 3.0f / 64, 3.0f / 64, 1.0f / 64};
    const float *rows[4];
    vfloat weights[4];
    for (int i = 0; i < 4; i++) {
        int row = 2 * y - 2 + i;
        bool inside = row >= 0 && row < fine->height;
        rows[i] = framebuffer_row(fine, inside ? row : 0);
        weights[i] = vf_set(inside ? taps[i] : 0);
    }

    int width = fine->width;
    int coarse_width = ROUND_UP(coarse->width, FRAMEBUFFER_MARGIN);
    float *sums = scratch + FRAMEBUFFER_MARGIN;
    sums[-2] = sums[-1] = 0;

    for (int channel = 0; channel < 3; channel++) {
        int start = channel * fine->stride;
        for (int x = 0; x < width; x += LANE_COUNT) {
            vfloat sum = vf_mul(vf_load(rows[0] + start + x), weights[0]);
            sum = vf_mul_add(vf_load(rows[1] + start + x), weights[1], sum);
            sum = vf_mul_add(vf_load(rows[2] + start + x), weights[2], sum);
            vf_store(sums + x, vf_mul_add(vf_load(rows[3] + start + x), weights[3], sum));
        }
        memset(sums + width, 0, (2 * coarse_width - width) * sizeof *sums);

        float *out = framebuffer_row(coarse, y) + channel * coarse->stride;
        for (int x = 0; x < coarse_width; x += LANE_COUNT) {
            const float *at = sums + 2 * x;
            vfloat left[2] = {vf_load(at - 2), vf_load(at - 2 + LANE_COUNT)};
            vfloat right[2] = {vf_load(at), vf_load(at + LANE_COUNT)};
            vfloat inner = vf_add(vf_odds(left[0], left[1]), vf_evens(right[0], right[1]));
            vfloat outer = vf_add(vf_evens(left[0], left[1]), vf_odds(right[0], right[1]));
            vf_store(out + x, three_to_one(inner, outer));
        }
    }
}

static void upsample(const framebuffer_level *fine, const framebuffer_level *coarse, int y,
                     float keep) {
    int width = fine->width;
    vfloat kept = vf_set(keep);

    for (int channel = 0; channel < 3; channel++) {
        const float *near = framebuffer_row(coarse, y / 2 + y % 2) + channel * coarse->stride;
        const float *far = framebuffer_row(coarse, y / 2 + 1 - y % 2) + channel * coarse->stride;
        float *out = framebuffer_row(fine, y) + channel * fine->stride;

        for (int x = 0; 2 * x < width; x += LANE_COUNT) {
            vfloat left = three_to_one(vf_load(near + x), vf_load(far + x));
            vfloat right = three_to_one(vf_load(near + x + 1), vf_load(far + x + 1));
            vfloat evens = vf_mul(three_to_one(left, right), vf_set(1.0f / 16));
            vfloat odds = vf_mul(three_to_one(right, left), vf_set(1.0f / 16));

            float *low = out + 2 * x;
            float *high = low + LANE_COUNT;
            vf_store(low, vf_mul_add(vf_load(low), kept, vf_zip_low(evens, odds)));
            vf_store(high, vf_mul_add(vf_load(high), kept, vf_zip_high(evens, odds)));
        }
    }
}

const resampler LANES_NAME(mote_resampler) = {downsample, upsample};
