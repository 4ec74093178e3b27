/// Keeps points out of any shape, or in it, by its signed distance field.
/// @lists update
/// @tables collide_field
/// @key distance expression The distance from P, in its own axes, to the surface; negative inside.
/// @key file file In place of that: a closed mesh to bake, or a .vf or .fga file of distances.
/// @key resolution int The cells along a baked mesh's longest side, from 8 to 256; 64 if left out.
/// @key bounds vec3[2] The least and greatest corner of a file's grid, or of what is drawn of an expression.

/// Multiplies the shape's size.
/// @above 0
uniform float scale = 1.0;

/// The thinnest part of an expression's shape that must stop points. A smaller one is slower.
/// @unit m @above 0
uniform float thickness = 0.01;

/// Keeps points inside, rather than outside.
/// @fixed
uniform bool container = false;

/// @result
uniform vec3 drawnBounds[2];

#include "parts/distance_field.glsl"
#include "parts/marched_collider.glsl"

float field(vec3 p) {
    return container ? -signedDistance(p) : signedDistance(p);
}

float detail() {
    return hasGrid ? gridCell() : thickness;
}

float stride(float value, vec3 path) {
    return (value + 0.4 * detail()) / length(path);
}

vec4 outline(vec3 unit) {
    vec3 at = scale * mix(drawnBounds[0], drawnBounds[1], 0.5 + 0.5 * unit);
    return vec4(at, signedDistance(at));
}
