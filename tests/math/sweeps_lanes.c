// The lane functions of src/math over arrays, on each instruction set.
#include "math/sweeps.h"

#include "math/elementary.h"
#include "math/hash.h"

void LANES_NAME(sweep_function)(int function, const float *a, const float *b, float *out,
                                int count) {
    for (int i = 0; i < count; i += LANE_COUNT) {
        vfloat x = vf_load(a + i);
        vfloat y = vf_load(b + i);
        vfloat results[FUNCTION_COUNT] = {
            vf_sin(x),  vf_cos(x),      vf_tan(x),    vf_asin(x),
            vf_acos(x), vf_exp(x),      vf_exp2(x),   vf_log(x),
            vf_log2(x), vf_atan2(x, y), vf_pow(x, y), vf_from_bits(vi_hash(vf_bits(x))),
        };
        vf_store(out + i, results[function]);
    }
}
