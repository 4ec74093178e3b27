/// Makes points fly as a flock of boids: apart, alike and together.
/// @lists forces
/// @solver flock
/// @key from name Another system, whose points they steer by instead of their own.

#include "parts/sight.glsl"

/// The push away from each neighbour at a distance d, times r / d - d / r.
/// @unit m/s^2 @min 0 @max 1e9
uniform float separation = 4.0;

/// The distance r at which that push ends.
/// @unit m @min 1e-6 @max 1e6
uniform float separation_radius = 0.5;

/// How fast a boid takes on its neighbours' mean velocity.
/// @unit 1/s @min 0 @max 1e9
uniform float alignment = 3.0;

/// The pull toward its neighbours' centre, for each metre to there.
/// @unit 1/s^2 @min 0 @max 1e9
uniform float cohesion = 2.0;

/// The most that the three rules give together.
/// @unit m/s^2 @min 0 @max 1e9
uniform float max_acceleration = 30.0;

/// The speed that boids cruise at.
/// @unit m/s @min 0
uniform float speed = 3.0;

/// How fast they return to that speed. With 0 they keep whatever speed they have.
/// @unit 1/s @min 0
uniform float effort = 2.0;

void main() {
    accel += push + effort * (speed * normalize(vel) - vel);
}
