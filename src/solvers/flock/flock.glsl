/// Makes particles flock as boids, by separation, alignment and cohesion.
/// @lists forces
/// @solver flock
/// @key from name Another system to take the neighbours from, instead of this one.

#include "parts/sight.glsl"

/// The push away from each neighbour. At a distance d it is multiplied by r / d - d / r, where r is
/// `separation_radius`.
/// @unit m/s^2 @min 0 @max 1e9
uniform float separation = 4.0;

/// The distance at which `separation` falls to 0.
/// @unit m @min 1e-6 @max 1e6
uniform float separation_radius = 0.5;

/// How quickly a boid matches its neighbours' mean velocity.
/// @unit 1/s @min 0 @max 1e9
uniform float alignment = 3.0;

/// A boid's acceleration toward its neighbours' centre, for each metre of distance.
/// @unit 1/s^2 @min 0 @max 1e9
uniform float cohesion = 2.0;

/// The highest acceleration from separation, alignment and cohesion together.
/// @unit m/s^2 @min 0 @max 1e9
uniform float max_acceleration = 30.0;

/// The speed that boids cruise at.
/// @unit m/s @min 0
uniform float speed = 3.0;

/// How quickly boids return to `speed`. With 0 they keep whatever speed they have.
/// @unit 1/s @min 0
uniform float effort = 2.0;

void main() {
    accel += push + effort * (speed * normalize(vel) - vel);
}
