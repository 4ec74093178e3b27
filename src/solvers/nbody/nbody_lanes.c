// Sums the field of a list of bodies or clusters. Each lane is a probe, so no sum crosses lanes.
//
// A square root and a division in one loop make a chain too long for the CPU to overlap with the
// next. In a loop each, they keep the divider busy, which is the limit here.
#include "base/simd/lanes.h"
#include "solvers/nbody/nbody_sweep.h"

#define BATCH 64 // bodies

typedef struct separation {
    vfloat offset[3];
    vfloat distance; // softened; for a body, its cube
} separation;

FORCE_INLINE separation separate(const vfloat probe[3], const body *from, vfloat softening,
                                 bool is_cubed) {
    vfloat x = vf_sub(vf_set(from->position[0]), probe[0]);
    vfloat y = vf_sub(vf_set(from->position[1]), probe[1]);
    vfloat z = vf_sub(vf_set(from->position[2]), probe[2]);
    vfloat softened = vf_add(vf_mul_add(x, x, softening), vf_mul_add(y, y, vf_mul(z, z)));
    return (separation){{x, y, z},
                        is_cubed ? vf_mul(softened, vf_sqrt(softened)) : vf_sqrt(softened)};
}

FORCE_INLINE void add_body(const body *from, const separation *apart, vfloat sum[3]) {
    vfloat pull = vf_div(vf_set(from->strength), apart->distance);
    UNROLL
    for (int k = 0; k < 3; k++)
        sum[k] = vf_mul_add(apart->offset[k], pull, sum[k]);
}

// Plummer's law to second order in the cluster's size. With d the offset, r the distance and S the
// spread, the pull is in proportion to d - (S d + d trace(S) / 2) / r^2 + 2.5 d (d . S d) / r^4.
FORCE_INLINE void add_cluster(const cluster *from, const separation *apart, vfloat sum[3]) {
    const float *spread = from->spread;
    const vfloat *d = apart->offset;
    vfloat inverse = vf_div(vf_set(1), apart->distance);
    vfloat inverse_square = vf_mul(inverse, inverse);
    const vfloat near[3] = {vf_mul(d[0], inverse_square), vf_mul(d[1], inverse_square),
                            vf_mul(d[2], inverse_square)};

    vfloat skew[3];
    UNROLL
    for (int k = 0; k < 3; k++) {
        int next = (k + 1) % 3;
        int last = (k + 2) % 3;
        skew[k] = vf_mul_add(vf_set(spread[k]), near[k],
                             vf_mul_add(vf_set(spread[3 + k]), near[next],
                                        vf_mul(vf_set(spread[3 + last]), near[last])));
    }

    vfloat along = vf_mul_add(skew[0], d[0], vf_mul_add(skew[1], d[1], vf_mul(skew[2], d[2])));
    vfloat excess =
        vf_mul_add(along, vf_set(2.5f), vf_set(-0.5f * (spread[0] + spread[1] + spread[2])));
    vfloat gain = vf_mul_add(excess, inverse_square, vf_set(1));
    vfloat pull = vf_mul(vf_mul(vf_set(from->monopole.strength), inverse), inverse_square);
    UNROLL
    for (int k = 0; k < 3; k++)
        sum[k] = vf_mul_add(vf_sub(vf_mul(d[k], gain), skew[k]), pull, sum[k]);
}

FORCE_INLINE void sweep(probe_group *group, const body *bodies, const cluster *clusters,
                        bool are_bodies, int count, float softening_squared) {
    for (int lane = 0; lane < group->count; lane += LANE_COUNT) {
        const vfloat probe[3] = {vf_load(group->position[0] + lane),
                                 vf_load(group->position[1] + lane),
                                 vf_load(group->position[2] + lane)};
        vfloat sum[3] = {vf_set(0), vf_set(0), vf_set(0)};

        for (int first = 0; first < count; first += BATCH) {
            separation apart[BATCH];
            int batch = MIN(BATCH, count - first);
            for (int i = 0; i < batch; i++)
                apart[i] =
                    separate(probe, are_bodies ? &bodies[first + i] : &clusters[first + i].monopole,
                             vf_set(softening_squared), are_bodies);

            for (int i = 0; i < batch; i++) {
                if (are_bodies)
                    add_body(&bodies[first + i], &apart[i], sum);
                else
                    add_cluster(&clusters[first + i], &apart[i], sum);
            }
        }

        UNROLL
        for (int k = 0; k < 3; k++)
            vf_store(group->field[k] + lane, vf_add(vf_load(group->field[k] + lane), sum[k]));
    }
}

static void add_bodies(probe_group *group, const body *bodies, int count, float softening_squared) {
    sweep(group, bodies, NULL, true, count, softening_squared);
}

static void add_clusters(probe_group *group, const cluster *clusters, int count,
                         float softening_squared) {
    sweep(group, NULL, clusters, false, count, softening_squared);
}

const nbody_sweeps LANES_NAME(mote_nbody_sweeps) = {add_bodies, add_clusters};
