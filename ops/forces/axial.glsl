/// Pulls particles toward a line, or pushes them away.
/// @lists forces

#include "parts/axis.glsl"

/// The force, before any falloff. Positive attracts, and negative repels.
/// @unit N
uniform float strength = 1.0;

#include "parts/falloff.glsl"

void main() {
    force += attraction(strength, towardAxis());
}
