/// Emits throughout a sphere, or from its surface. Its normals point away from the centre.
/// @lists emit

/// The sphere's radius.
/// @unit m @min 0
uniform float radius = 1.0;

/// Where particles spawn.
/// @choices volume surface
uniform int from = 0;

/// Spawns on a grid, with this many positions around `direction`, from pole to pole, and outward. A
/// 0 leaves that coordinate continuous.
/// @max 1000
uniform uvec3 steps = uvec3(0u);

#include "parts/pattern.glsl"
#include "parts/shape.glsl"

const int VOLUME = 0;

void main() {
    vec3 u = pick(steps, from == VOLUME ? 3 : 2);
    vec3 axis = normalize(direction);
    vec3 outward = axis * (2.0 * u.y - 1.0) + around(axis, u.x) * (2.0 * sqrt(u.y * (1.0 - u.y)));
    emitAt((from == VOLUME ? radius * pow(u.z, 1.0 / 3.0) : radius) * outward, outward);
}
