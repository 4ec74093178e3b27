/// Keeps particles outside a capsule along its local y axis, or inside with `container`.
/// @lists update
/// @tables collider

/// The radius of the tube and of its two end caps.
/// @unit m @above 0
uniform float radius = 0.5;

/// The distance between the centres of the end caps.
/// @unit m @min 0
uniform float height = 1.0;

#include "parts/container.glsl"
#include "parts/posed_collider.glsl"
