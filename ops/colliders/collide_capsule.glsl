/// Keeps particles outside a capsule along its local y axis, or inside with `container`.
/// @lists update
/// @tables collide_convex

/// The radius of the tube and of its two end caps.
/// @unit m @above 0
uniform float radius = 0.5;

/// The distance between the centres of the end caps.
/// @unit m @min 0
uniform float height = 1.0;

#include "parts/convex_collider.glsl"

vec4 surface(vec3 p) {
    return capsuleSurface(p, radius, height);
}

vec4 outline(vec3 unit) {
    return vec4(radius * normalize(unit) + vec3(0.0, 0.5 * height * sign(unit.y), 0.0), 0.0);
}
