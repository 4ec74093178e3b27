/// Keeps points out of a sphere, or in it.
/// @lists update
/// @tables collide_convex

/// The sphere's.
/// @unit m @above 0
uniform float radius = 1.0;

#include "parts/convex_collider.glsl"

vec4 surface(vec3 p) {
    return sphereSurface(p, radius);
}

vec4 outline(vec3 unit) {
    return vec4(radius * normalize(unit), 0.0);
}
