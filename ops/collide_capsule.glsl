/// Keeps points out of a capsule that lies along its own y axis, or in it.
/// @lists update
/// @tables collide_convex

/// Of the tube and its two round ends.
/// @unit m @above 0
uniform float radius = 0.5;

/// The distance between the centres of its ends.
/// @unit m @min 0
uniform float height = 1.0;

#include "parts/convex_collider.glsl"

vec4 surface(vec3 p) {
    return capsuleSurface(p, radius, height);
}

vec4 outline(vec3 unit) {
    return vec4(radius * normalize(unit) + vec3(0.0, 0.5 * height * sign(unit.y), 0.0), 0.0);
}
