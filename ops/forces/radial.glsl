/// Pulls particles toward a position, or pushes them away.
/// @lists forces

/// The position that attracts or repels.
/// @unit m
uniform vec3 position = vec3(0.0);

/// The force, before any falloff. Positive attracts, and negative repels.
/// @unit N
uniform float strength = 1.0;

#include "parts/falloff.glsl"

void main() {
    force += attraction(strength, position - P);
}
