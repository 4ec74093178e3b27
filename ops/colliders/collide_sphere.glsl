/// Keeps particles outside a sphere, or inside with `container`.
/// @lists update
/// @tables collider

/// The sphere's radius.
/// @unit m @above 0
uniform float radius = 1.0;

#include "parts/container.glsl"
#include "parts/posed_collider.glsl"
