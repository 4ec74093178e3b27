/// Stops particles at the colliders that your program adds while the sim runs.
/// @lists update
/// @tables collider

/// A bit for each layer of your colliders that stops these particles.
uniform int layers = -1;

#include "parts/response.glsl"
