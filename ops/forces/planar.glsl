/// Pulls particles toward a plane from both sides, or pushes them away.
/// @lists forces

/// Any point on the plane.
/// @unit m
uniform vec3 position = vec3(0.0);

/// The plane's normal. Its length does not matter.
/// @direction
uniform vec3 normal = vec3(0.0, 1.0, 0.0);

/// The force, before any falloff. Positive attracts, and negative repels.
/// @unit N
uniform float strength = 1.0;

#include "parts/falloff.glsl"

void main() {
    vec3 up = normalize(normal);
    force += attraction(strength, up * dot(position - P, up));
}
