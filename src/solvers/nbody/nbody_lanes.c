// Sums the field of a list of bodies. Each lane is a probe, so no sum crosses lanes.
//
// A square root and a division in one loop make a chain too long for the CPU to overlap with the
// next. In a loop each, they keep the divider busy, which is the limit here.
#include "base/simd/lanes.h"
#include "solvers/nbody/nbody_sweep.h"

#define BATCH 64 // bodies

typedef struct separation {
    vfloat offset[3];
    vfloat cubed; // of the softened distance
} separation;

FORCE_INLINE separation separate(const vfloat probe[3], const body *from, vfloat softening) {
    vfloat x = vf_sub(vf_set(from->position[0]), probe[0]);
    vfloat y = vf_sub(vf_set(from->position[1]), probe[1]);
    vfloat z = vf_sub(vf_set(from->position[2]), probe[2]);
    vfloat softened = vf_add(vf_mul_add(x, x, softening), vf_mul_add(y, y, vf_mul(z, z)));
    return (separation){{x, y, z}, vf_mul(softened, vf_sqrt(softened))};
}

void LANES_NAME(mote_nbody_sweep)(probe_group *group, const body *bodies, int count,
                                  float softening_squared) {
    for (int lane = 0; lane < group->count; lane += LANE_COUNT) {
        const vfloat probe[3] = {vf_load(group->position[0] + lane),
                                 vf_load(group->position[1] + lane),
                                 vf_load(group->position[2] + lane)};
        vfloat sum[3] = {vf_set(0), vf_set(0), vf_set(0)};

        for (int first = 0; first < count; first += BATCH) {
            separation apart[BATCH];
            int batch = MIN(BATCH, count - first);
            for (int i = 0; i < batch; i++)
                apart[i] = separate(probe, &bodies[first + i], vf_set(softening_squared));

            for (int i = 0; i < batch; i++) {
                vfloat pull = vf_div(vf_set(bodies[first + i].strength), apart[i].cubed);
                UNROLL
                for (int k = 0; k < 3; k++)
                    sum[k] = vf_mul_add(apart[i].offset[k], pull, sum[k]);
            }
        }

        UNROLL
        for (int k = 0; k < 3; k++)
            vf_store(group->field[k] + lane, vf_add(vf_load(group->field[k] + lane), sum[k]));
    }
}
