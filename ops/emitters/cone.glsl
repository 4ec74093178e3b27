/// Emits from a cone, with its tip at `position`, that opens toward `direction`.
/// @lists emit

/// The radius of the cone's base.
/// @unit m @min 0
uniform float radius = 1.0;

/// The distance from the tip to the base.
/// @unit m @min 0
uniform float height = 1.0;

/// Where particles spawn: in the volume, on the whole surface, or on the side without the base.
/// @choices volume surface side
uniform int from = 0;

/// Spawns on a grid, with this many positions around the axis, along it and outward. A 0 leaves
/// that coordinate continuous.
/// @max 1000
uniform uvec3 steps = uvec3(0u);

#include "parts/pattern.glsl"
#include "parts/shape.glsl"

const int VOLUME = 0, SURFACE = 1;

void main() {
    vec3 u = pick(steps, from == VOLUME ? 3 : 2);
    vec3 axis = normalize(direction);
    vec3 outward = around(axis, u.x);

    // On the surface u.y runs from the tip to the middle of the wide end, by area.
    float slant = length(vec2(radius, height));
    float side_share = from == SURFACE && slant > 0.0 ? slant / (slant + radius) : 1.0;
    float along = from == VOLUME ? pow(u.y, 1.0 / 3.0) : sqrt(min(u.y / side_share, 1.0));
    float across = from == VOLUME ? along * sqrt(u.z) : along;
    vec3 normal = normalize(height * outward - radius * axis);
    if (from == SURFACE && u.y > side_share) {
        across = sqrt((1.0 - u.y) / (1.0 - side_share));
        normal = axis;
    }
    emitAt(height * along * axis + radius * across * outward, normal);
}
