/// Simulates the particles as a liquid. It adds the attributes `density`, which is 1 at rest, and
/// `birth_density`, and raises the system's substeps as far as stability needs.
/// @lists forces
/// @solver fluid

/// The distance between particles at rest. Give a `lattice` emitter the same spacing.
/// @unit m @min 1e-6 @max 1e6
uniform float spacing = 0.05;

/// The speed of sound in the liquid. Higher is less compressible, and takes more substeps. At 10 *
/// sqrt(depth * gravity) the bottom is compressed by 1%. If left out, it is raised for deep water.
/// @unit m/s @min 1e-6 @max 1e6
uniform float sound_speed = 30.0;

/// The kinematic viscosity: 0 for water, and about 0.1 for syrup.
/// @unit m^2/s @min 0 @max 1e6
uniform float viscosity = 0.0;

/// How hard neighbours pull at each other, which gathers spray into drops.
/// @unit m/s^2 @min 0 @max 1e9
uniform float cohesion = 0.0;

/// The minimum corner of a box that contains the liquid.
/// @unit m
uniform vec3 tank_min = vec3(-1e30);

/// The maximum corner of the box that contains the liquid. For an open top, make its y large.
/// @unit m
uniform vec3 tank_max = vec3(1e30);

#include "parts/neighbours.glsl"

/// @result
uniform vec3 push;

void main() {
    accel += push;
}
