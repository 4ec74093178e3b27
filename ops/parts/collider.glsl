// The parameters of every collider that a scene places.

#include "parts/response.glsl"

/// A jump in `position` that is faster than this is a teleport, and does not push the particles in
/// its path. If you give it, any faster motion is one too.
/// @unit m/s @min 0
uniform float max_speed = 200.0;
