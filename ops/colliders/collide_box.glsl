/// Keeps particles outside a box, or inside with `container`.
/// @lists update
/// @tables collider

/// The box's whole width, height and depth.
/// @unit m @above 0
uniform vec3 size = vec3(1.0);

#include "parts/container.glsl"
#include "parts/posed_collider.glsl"
