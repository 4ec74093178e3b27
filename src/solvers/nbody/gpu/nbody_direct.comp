// Adds the pull of one slice of the bodies to each probe, a tile at a time through shared memory, as
// in Nyland, Harris and Prins, "Fast N-Body Simulation with CUDA", 2007.
#include "nbody.glsl"

shared vec4 tile[GROUP_SIZE];

// The bodies that pad a tile have no strength.
vec3 pull_of_tile(vec3 probe, float softness, uint count) {
    vec3 sum = vec3(0.0);
    for (uint first = 0u; first < count; first += 8u)
        for (uint i = 0u; i < 8u; i++)
            sum += pull_of(tile[first + i], probe, softness);
    return sum;
}

void sum_pairs(uint lane) {
    uint row;
    bool has_row = thread_row(wanted, row);
    uint start = pass_index * BODIES_PER_DISPATCH;
    uint end = group_uniform(min(start + BODIES_PER_DISPATCH, body_count()));
    vec3 probe = has_row ? probe_in_row(row) : vec3(0.0);
    float softness = softening_squared();

    vec3 sum = vec3(0.0);
    for (uint first = start; first < end; first += GROUP_SIZE) {
        tile[lane] = first + lane < end ? body_in_row(first + lane) : vec4(0.0);
        group_barrier();
        sum += pull_of_tile(probe, softness, min(end - first, GROUP_SIZE));
        group_barrier();
    }

    if (has_row && (start == 0u || start < end)) {
        vec3 so_far = start == 0u ? vec3(0.0) : load_vec3(field, row);
        store_vec3(field, row, is_finite(probe) ? so_far + field_of(sum) : vec3(0.0));
    }
}

void main() {
    sum_pairs(gl_LocalInvocationIndex);
}
