/// Emits along a straight line. Normals face in all directions perpendicular to the line.
/// @lists emit

/// One end of the line, relative to `position`.
/// @unit m
uniform vec3 from = vec3(-0.5, 0.0, 0.0);

/// The line's other end, relative to `position`.
/// @unit m
uniform vec3 to = vec3(0.5, 0.0, 0.0);

/// Spawns at this many evenly spaced positions in turn, from end to end. 0 spawns anywhere along
/// the length.
uniform uint steps = 0u;

#include "parts/pattern.glsl"
#include "parts/shape.glsl"

void main() {
    vec3 u = pick(uvec3(steps, 0u, 0u), 1);
    emitAt(mix(from, to, endToEnd(u.x, steps)), around(normalize(to - from), u.y));
}
