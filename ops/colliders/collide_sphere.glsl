/// Keeps particles outside a sphere, or inside with `container`.
/// @lists update
/// @tables collide_convex

/// The sphere's radius.
/// @unit m @above 0
uniform float radius = 1.0;

#include "parts/convex_collider.glsl"

vec4 surface(vec3 p) {
    return sphereSurface(p, radius);
}

vec4 outline(vec3 unit) {
    return vec4(radius * normalize(unit), 0.0);
}
