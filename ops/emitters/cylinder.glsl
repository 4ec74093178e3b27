/// Emits from a cylinder around `direction`, centred on `position`.
/// @lists emit

/// The cylinder's radius.
/// @unit m @min 0
uniform float radius = 1.0;

/// The cylinder's whole length.
/// @unit m @min 0
uniform float height = 1.0;

/// Where particles spawn: in the volume, on the whole surface, or on the side without the end caps.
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

    // On the surface u.y runs from the middle of one end to that of the other, by area.
    float end_share = from == SURFACE ? 0.5 * radius / max(radius + height, 1e-30) : 0.0;
    float from_end = min(u.y, 1.0 - u.y);
    vec3 offset, normal;
    if (from_end < end_share) {
        normal = u.y < 0.5 ? -axis : axis;
        offset = 0.5 * height * normal + radius * sqrt(from_end / end_share) * outward;
    } else {
        normal = outward;
        offset = height * (u.y - 0.5) / max(1.0 - 2.0 * end_share, 1e-30) * axis +
                 (from == VOLUME ? radius * sqrt(u.z) : radius) * outward;
    }
    emitAt(offset, normal);
}
