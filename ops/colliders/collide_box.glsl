/// Keeps particles outside a box, or inside with `container`.
/// @lists update
/// @tables collide_convex

/// The box's whole width, height and depth.
/// @unit m @above 0
uniform vec3 size = vec3(1.0);

#include "parts/convex_collider.glsl"

vec4 surface(vec3 p) {
    return container ? boxFace(p, size) : boxSurface(p, size);
}

vec4 outline(vec3 unit) {
    return vec4(0.5 * size * unit, 0.0);
}
