/// Makes points a liquid. It adds the attribute `density`, which is 1 at rest, and gives the system
/// the substeps that it needs.
/// @lists forces
/// @solver fluid

/// The distance between points at rest. Give a `lattice` emitter the same.
/// @unit m @min 1e-6 @max 1e6
uniform float spacing = 0.05;

/// Higher is stiffer, and takes more substeps. Ten times the root of the depth times gravity
/// squeezes the bottom by 1%.
/// @unit m/s @min 1e-6 @max 1e6
uniform float sound_speed = 30.0;

/// How thick it is: 0 for water, and about 0.1 for syrup.
/// @unit m^2/s @min 0 @max 1e6
uniform float viscosity = 0.0;

/// How hard neighbours pull at each other, which gathers spray into drops.
/// @unit m/s^2 @min 0 @max 1e9
uniform float cohesion = 0.0;

/// The lowest corner of a box that holds it.
/// @unit m
uniform vec3 tank_min = vec3(-1e30);

/// The highest corner. For an open top, make it high.
/// @unit m
uniform vec3 tank_max = vec3(1e30);

#include "parts/neighbours.glsl"

/// @result
uniform vec3 push;

void main() {
    accel += push;
}
