// Fills a triangle, with a lane for each sample of a pixel.
#include "render/software/raster.h"

#include "base/simd/lanes.h"

FORCE_INLINE vfloat mix(const vfloat weights[3], float a, float b, float c) {
    return vf_mul_add(weights[2], vf_set(c),
                      vf_mul_add(weights[1], vf_set(b), vf_mul(weights[0], vf_set(a))));
}

FORCE_INLINE void fill_samples(const triangle *face, vfloat weights[3], vint is_inside,
                               pixel_samples *samples, int first) {
    vfloat scale = vf_div(vf_set(1), vf_add(vf_add(weights[0], weights[1]), weights[2]));
    UNROLL
    for (int k = 0; k < 3; k++)
        weights[k] = vf_mul(weights[k], scale);

    const mote_vec3 *lights = face->lights;
    vfloat values[4] = {mix(weights, face->depths[0], face->depths[1], face->depths[2]),
                        mix(weights, lights[0].x, lights[1].x, lights[2].x),
                        mix(weights, lights[0].y, lights[1].y, lights[2].y),
                        mix(weights, lights[0].z, lights[1].z, lights[2].z)};
    vint wins =
        vi_and(vf_less(vf_set(0), values[0]), vf_less(values[0], vf_load(samples->depth + first)));
    wins = vi_and(wins, is_inside);

    UNROLL
    for (int k = 0; k < 4; k++) {
        float *stored = (k == 0 ? samples->depth : samples->light[k - 1]) + first;
        vf_store(stored, vf_select(wins, values[k], vf_load(stored)));
    }
}

// Two triangles get exactly opposite values for the edge that they share, so they leave no crack.
void LANES_NAME(mote_fill_triangle)(const sample_band *rows, const triangle *shared) {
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

                vint is_inside =
                    vf_less_equal(vf_set(0), vf_min(vf_min(weights[0], weights[1]), weights[2]));
                if (vi_lane_bits(is_inside))
                    fill_samples(&face, weights, is_inside, touch(rows, x, y), first);
            }
        }
    }
}
