// What the shaders of the N-body solver share. A body is a vec4: its position and its strength.
// solvers/nbody/gpu/nbody.c defines the constants.
#include "finite.glsl"

uniform float constant, softening, theta;
uniform uvec3 P, field;
uniform uint wanted, body_rows;
uniform uvec3 body_P;
uniform uint charge, survey, units, pass_index;
uniform uint keys, order, first_order, long_keys;
uniform uint bodies, summaries, nodes, cut_short;

// What `units` holds. The field's scale is the product of two, as it may not fit a float. The cube
// around the bodies is a corner and a side.
const uint LENGTH_SCALE = 0u, STRENGTH_SCALE = 1u, SOFTENING_SQUARED = 2u, FIELD_SCALES = 3u;
const uint CUBE = 5u;

uint body_count() {
    return extent_count(body_rows);
}

// A body that is not finite pulls nothing.
vec4 unscaled_body(uint row) {
    vec4 body = vec4(load_vec3(body_P, row), charge == NO_ARRAY ? 1.0 : load_float(charge, row));
    return is_finite(body.xyz) && is_finite(body.w) ? body : vec4(0.0);
}

vec3 scaled_position(vec3 position, float scale) {
    precise vec3 scaled = position * scale;
    return clamp(scaled, -FARTHEST, FARTHEST);
}

// These two are in the solver's units. A probe that is not finite stays so.
vec4 body_in_row(uint row) {
    vec4 body = unscaled_body(row);
    precise float strength = body.w * load_float(units, STRENGTH_SCALE);
    return vec4(scaled_position(body.xyz, load_float(units, LENGTH_SCALE)), strength);
}

vec3 probe_in_row(uint row) {
    vec3 probe = load_vec3(P, row);
    return is_finite(probe) ? scaled_position(probe, load_float(units, LENGTH_SCALE)) : probe;
}

// Gives a sum of pulls in the scene's units.
vec3 field_of(vec3 sum) {
    precise vec3 scaled =
        sum * load_float(units, FIELD_SCALES) * load_float(units, FIELD_SCALES + 1u);
    return scaled;
}

vec4 load_vec4(uint array, uint first) {
    return vec4(load_float(array, first), load_float(array, first + 1u),
                load_float(array, first + 2u), load_float(array, first + 3u));
}

void store_vec4(uint array, uint first, vec4 value) {
    for (uint k = 0u; k < 4u; k++)
        store_float(array, first + k, value[k]);
}

float softening_squared() {
    return load_float(units, SOFTENING_SQUARED);
}

// The pull for each unit of offset.
float pull(float softened_square, float strength) {
    float inverse = inversesqrt(softened_square);
    return strength * inverse * (inverse * inverse);
}
