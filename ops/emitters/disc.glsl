/// Emits from a disc that faces `direction`, which is also its normal.
/// @lists emit

/// The disc's radius.
/// @unit m @min 0
uniform float radius = 1.0;

/// Spawns on a grid, with this many positions around the centre and outward. A 0 leaves that
/// coordinate continuous.
/// @max 30000
uniform uvec2 steps = uvec2(0u);

#include "parts/pattern.glsl"
#include "parts/shape.glsl"

void main() {
    vec2 u = pick(uvec3(steps, 0u), 2).xy;
    vec3 axis = normalize(direction);
    emitAt(radius * sqrt(u.y) * around(axis, u.x), axis);
}
