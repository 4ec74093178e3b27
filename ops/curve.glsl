/// Emits along a curve, evenly by length. Its normals point every way at right angles to it.
/// @lists emit
/// @tables curve
/// @key points list The curve's points, as [[x, y, z], ...], measured from `position`.

#include "parts/curve.glsl"

/// Makes the curve a solid tube.
/// @unit m @min 0
uniform float radius = 0.0;

/// Points take so many evenly spaced places in turn, from end to end. 0 leaves them free.
uniform uint steps = 0u;

/// If not 0, all points come from one spot, which runs along the curve at this speed over and over.
/// @unit m/s
uniform float travel_speed = 0.0;

/// How fast points leave along the curve.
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
