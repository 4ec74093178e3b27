// The `region` of a force. It leaves in accel.x how much of the force acts, for effect/parse/region.c.

/// The region's shape. A `plane` covers everything below it.
/// @choices sphere box cylinder plane
uniform int shape = 0;

uniform vec3 position = vec3(0.0);

/// @min 0
uniform float radius = 1.0;

/// @min 0
uniform float height = 1.0;

/// @min 0
uniform vec3 size = vec3(1.0);

/// How far beyond the shape the force fades to nothing.
/// @min 0
uniform float falloff = 0.0;

/// @fixed
uniform bool invert = false;

#include "parts/rotation.glsl"

const int SPHERE = 0, BOX = 1, CYLINDER = 2;

// Not above 0 inside.
float distanceOutside(vec3 offset) {
    if (shape == SPHERE)
        return length(offset) - radius;

    vec3 at = offset * orientation(rotation);
    if (shape == BOX)
        return length(max(abs(at) - 0.5 * size, 0.0));
    if (shape == CYLINDER)
        return length(max(vec2(length(at.xz) - radius, abs(at.y) - 0.5 * height), 0.0));
    return at.y;
}

void main() {
    float t = clamp(distanceOutside(P - position) * (1.0 / max(falloff, 1e-20)), 0.0, 1.0);
    float faded = t * t * (3.0 - 2.0 * t);
    accel.x = invert ? faded : 1.0 - faded;
}
