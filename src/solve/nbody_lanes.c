// Sums the field of a list of bodies. Each lane is a place, so no sum crosses lanes.
#include "base/lanes.h"
#include "solve/nbody_sweep.h"

void LANES_NAME(mote_nbody_sweep)(probe_group *group, const body *bodies, int count,
                                  float softening_squared) {
    const vfloat zero = vf_set(0.0f);
    const vfloat softening = vf_set(softening_squared);

    for (int lane = 0; lane < group->count; lane += LANE_COUNT) {
        vfloat x = vf_load(group->position[0] + lane);
        vfloat y = vf_load(group->position[1] + lane);
        vfloat z = vf_load(group->position[2] + lane);
        vfloat sum[3] = {zero, zero, zero};

        for (const body *from = bodies; from < bodies + count; from++) {
            vfloat dx = vf_sub(vf_set(from->position[0]), x);
            vfloat dy = vf_sub(vf_set(from->position[1]), y);
            vfloat dz = vf_sub(vf_set(from->position[2]), z);
            vfloat squared = vf_mul_add(dz, dz, vf_mul_add(dy, dy, vf_mul(dx, dx)));
            vfloat softened = vf_add(squared, softening);

            vfloat pull = vf_div(vf_set(from->strength), vf_mul(softened, vf_sqrt(softened)));
            pull = vf_keep(vf_less(zero, squared), pull);
            sum[0] = vf_mul_add(dx, pull, sum[0]);
            sum[1] = vf_mul_add(dy, pull, sum[1]);
            sum[2] = vf_mul_add(dz, pull, sum[2]);
        }

        UNROLL
        for (int k = 0; k < 3; k++)
            vf_store(group->field[k] + lane, vf_add(vf_load(group->field[k] + lane), sum[k]));
    }
}
