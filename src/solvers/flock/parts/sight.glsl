// What all operators that steer by other points share.

/// How far a particle sees.
/// @unit m @min 1e-6 @max 1e6
uniform float radius = 1.0;

/// A particle's whole field of view, centred on its velocity.
/// @unit degrees @min 0 @max 360
uniform float field_of_view = 270.0;

#include "parts/neighbours.glsl"

/// @result
uniform vec3 push;
