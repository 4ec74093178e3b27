/// Emits from a circle or a flat band that faces `direction`. Its normals point away from the
/// centre.
/// @lists emit

/// The distance from the centre to the middle of the band.
/// @unit m @min 0
uniform float radius = 1.0;

/// The band's width, from its inner edge to its outer edge.
/// @unit m @min 0
uniform float width = 0.0;

/// How much of the circle emits.
/// @unit degrees @min 0 @max 360
uniform float arc = 360.0;

/// Rotates the ring about its axis.
/// @unit degrees
uniform float turn = 0.0;

/// Spawns at this many evenly spaced angles in turn. 0 spawns at any angle.
uniform uint steps = 0u;

#include "parts/pattern.glsl"
#include "parts/shape.glsl"

void main() {
    vec3 u = pick(uvec3(steps, 0u, 0u), 1);
    float inner = max(radius - 0.5 * width, 0.0);
    float outer = radius + 0.5 * width;
    float along = arc < 360.0 ? endToEnd(u.x, steps) : aroundLoop(u.x, steps);

    vec3 outward = around(normalize(direction), (turn + arc * along) * (1.0 / 360.0));
    emitAt(sqrt(mix(inner * inner, outer * outer, u.y)) * outward, outward);
}
