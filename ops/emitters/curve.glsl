/// Emits along a curve, uniformly by length. Normals face in all directions perpendicular to the
/// curve.
/// @lists emit
/// @tables curve
/// @key points list The curve's control points, as [[x, y, z], ...], relative to `position`.

#include "parts/curve.glsl"

/// Thickens the curve into a solid tube of this radius.
/// @unit m @min 0
uniform float radius = 0.0;

/// Spawns at this many evenly spaced positions in turn, from end to end. 0 spawns anywhere along
/// the length.
uniform uint steps = 0u;

/// If not 0, all particles spawn from one spot, which travels along the curve at this speed and
/// then starts again.
/// @unit m/s
uniform float travel_speed = 0.0;

/// The initial speed along the curve's tangent.
/// @unit m/s
uniform float tangent_speed = 0.0;

#include "parts/pattern.glsl"
#include "parts/shape.glsl"

void main() {
    vec3 u = pick(uvec3(steps, 0u, 0u), 1);
    float part = closed ? aroundLoop(u.x, steps) : endToEnd(u.x, steps);
    if (travel_speed != 0.0)
        part = phase(travel_speed / curveLength);

    vec3 heading;
    vec3 at = curvePoint(part, heading);
    vec3 outward = around(heading, u.y);
    mat3 turn = orientation(rotation);
    vel += tangent_speed * (turn * heading);
    emitAt(turn * (at + radius * sqrt(u.z) * outward), turn * outward);
}
