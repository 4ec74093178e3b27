/// Whirls particles around a line. Without `pull` or drag they spiral outward.
/// @lists forces

#include "parts/axis.glsl"

/// The force around the axis, before any falloff. Positive is anticlockwise when the axis is
/// pointing at you.
/// @unit N
uniform float strength = 1.0;

/// The force toward the axis.
/// @unit N
uniform float pull = 0.0;

/// The force along the axis.
/// @unit N
uniform float lift = 0.0;

#include "parts/falloff.glsl"

void main() {
    vec3 along = normalize(axis);
    vec3 inward = towardAxis();
    vec3 unit = attraction(1.0, inward);
    force += strength * cross(unit, along) + pull * unit + weakened(lift, inward) * along;
}
