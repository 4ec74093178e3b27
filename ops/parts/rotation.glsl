// The `rotation` parameter, for operators that can be rotated.

/// The rotation about x, then y, then z.
/// @unit degrees
uniform vec3 rotation = vec3(0.0);

#include "parts/orientation.glsl"
