/// Emits along a straight line. Its normals point every way at right angles to it.
/// @lists emit

/// One end, measured from `position`.
/// @unit m
uniform vec3 from = vec3(-0.5, 0.0, 0.0);

/// The other end.
/// @unit m
uniform vec3 to = vec3(0.5, 0.0, 0.0);

/// Points take so many evenly spaced places in turn, from end to end. 0 leaves them free.
uniform uint steps = 0u;

#include "parts/pattern.glsl"
#include "parts/shape.glsl"

void main() {
    vec3 u = pick(uvec3(steps, 0u, 0u), 1);
    emitAt(mix(from, to, endToEnd(u.x, steps)), around(normalize(to - from), u.y));
}
