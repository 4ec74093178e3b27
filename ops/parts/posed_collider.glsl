// A collider that has a position and a rotation.

/// The position of the collider's origin.
/// @unit m
uniform vec3 position = vec3(0.0);

#include "parts/rotation.glsl"

#include "parts/collider.glsl"
