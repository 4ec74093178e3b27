/// Makes points grains that push and rub each other, and heap up like sand. It gives the system the
/// substeps that it needs.
/// @lists forces
/// @solver grains

/// Of every grain.
/// @unit m @min 1e-6 @max 1e6
uniform float radius = 0.025;

/// Coulomb's coefficient between two grains.
/// @min 0 @max 1e6
uniform float friction = 0.5;

/// The fastest that grains meet. Higher is stiffer, and takes more substeps.
/// @unit m/s @min 1e-6 @max 1e6
uniform float max_speed = 5.0;

#include "parts/neighbours.glsl"

/// @result
uniform vec3 push;

void main() {
    accel += push;
}
