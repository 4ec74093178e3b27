/// Keeps particles on one side of a plane, where they bounce, slide and come to rest.
/// @lists update
/// @tables collider

/// Any point on the plane. A changing `normal` pivots the plane here.
/// @unit m
uniform vec3 position = vec3(0.0);

/// Faces the side that particles stay on. Its length does not matter.
/// @direction
uniform vec3 normal = vec3(0.0, 1.0, 0.0);

#include "parts/collider.glsl"
