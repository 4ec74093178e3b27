/// Simulates the particles as grains that collide with friction and pile up like sand. It raises
/// the system's substeps as far as stability needs.
/// @lists forces
/// @solver grains

/// The radius of every grain.
/// @unit m @min 1e-6 @max 1e6
uniform float radius = 0.025;

/// The friction coefficient between two grains.
/// @min 0 @max 1e6
uniform float friction = 0.5;

/// The highest speed at which grains are expected to collide. Higher is stiffer, and takes more
/// substeps. If left out, it is raised as far as the weight of the heap needs.
/// @unit m/s @min 1e-6 @max 1e6
uniform float max_speed = 5.0;

#include "parts/neighbours.glsl"

/// @result
uniform vec3 push;

void main() {
    accel += push;
}
