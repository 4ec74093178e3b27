// Adds the pull of one slice of the bodies to each probe, a tile at a time through shared memory, as
// in Nyland, Harris and Prins, "Fast N-Body Simulation with CUDA", 2007.
#include "nbody.glsl"

shared vec4 tile[GROUP_SIZE];

// A driver fuses nothing by itself here, since the sum is on its way to a `precise` value.
void add_pull(inout vec3 sum, vec4 body, vec3 probe, float softness) {
    vec3 d = body.xyz - probe;
    sum = fma(d, vec3(pull(fma(d.x, d.x, fma(d.y, d.y, fma(d.z, d.z, softness))), body.w)), sum);
}

// Written out, as wgpu gives each loop a counter that stops a driver from unrolling it.
void add_four(inout vec3 sum, uint first, vec3 probe, float softness) {
    add_pull(sum, tile[first], probe, softness);
    add_pull(sum, tile[first + 1u], probe, softness);
    add_pull(sum, tile[first + 2u], probe, softness);
    add_pull(sum, tile[first + 3u], probe, softness);
}

// The bodies that pad a tile have no strength.
vec3 pull_of_tile(vec3 probe, float softness, uint count) {
    vec3 sum = vec3(0.0);
    for (uint sixteen = 0u; 16u * sixteen < count; sixteen++) {
        uint first = 16u * (sixteen & 15u); // which shows that no index needs a check
        add_four(sum, first, probe, softness);
        add_four(sum, first + 4u, probe, softness);
        add_four(sum, first + 8u, probe, softness);
        add_four(sum, first + 12u, probe, softness);
    }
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
