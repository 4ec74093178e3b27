// What the shaders of the N-body solver share. A body is a vec4: its position and its strength.
// solvers/nbody/gpu/nbody.c defines the constants.
#include "finite.glsl"

uniform float constant, softening, theta;
uniform uvec3 P, field;
uniform uint wanted, body_rows;
uniform uvec3 body_P;
uniform uint charge, bounds, pass_index;
uniform uint keys, order, first_order, long_keys;
uniform uint bodies, summaries, nodes, cut_short;

// Bits that grow as the float does, for atomic_max.
uint ordered(float value) {
    uint bits = floatBitsToUint(value);
    return int(bits) < 0 ? ~bits : bits | 0x80000000u;
}

// `bounds` holds the greatest position, the greatest negated one and the greatest strength.
float bound(uint index) {
    uint bits = load(bounds, index);
    return uintBitsToFloat(int(bits) < 0 ? bits & 0x7fffffffu : ~bits);
}

uint body_count() {
    return extent_count(body_rows);
}

// A body that is not finite pulls nothing.
vec4 body_in_row(uint row) {
    vec4 body = vec4(load_vec3(body_P, row), charge == NO_ARRAY ? 1.0 : load_float(charge, row));
    return is_finite(body.xyz) && is_finite(body.w) ? body : vec4(0.0);
}

vec4 load_vec4(uint array, uint first) {
    return vec4(load_float(array, first), load_float(array, first + 1u),
                load_float(array, first + 2u), load_float(array, first + 3u));
}

void store_vec4(uint array, uint first, vec4 value) {
    for (uint k = 0u; k < 4u; k++)
        store_float(array, first + k, value[k]);
}

// The softening is at least enough to keep every pull finite. So a body needs no test to keep it
// from pulling itself.
float softening_squared() {
    float magnitude = log2(max(bound(6u), 1.0)) + log2(max(float(body_count()), 1.0));
    float least = max(softening, exp2(max(ceil((magnitude - 126.0) / 3.0), -41.0)));
    return least * least;
}

vec3 pull(vec3 offset, float softened_square, float strength) {
    float inverse = inversesqrt(softened_square);
    return offset * (strength * inverse * (inverse * inverse));
}

vec3 pull_of(vec4 body, vec3 probe, float softness) {
    vec3 d = body.xyz - probe;
    return pull(d, d.x * d.x + (d.y * d.y + (d.z * d.z + softness)), body.w);
}
