// What a particle does on contact. A collider's file declares only its parameters: the code of all
// of them is parts/collide.glsl.

/// What a particle does when it hits the collider.
/// @choices bounce stick kill
uniform int response = 0;

/// Restitution: the fraction of the speed into the surface that a particle rebounds with.
/// @min 0 @max 1
uniform float bounce = 0.5;

/// The friction coefficient: the most sliding speed lost for each unit of speed change along the
/// normal. For `grains` the default is their own `friction`.
/// @min 0
uniform float friction = 0.0;

/// A particle's collision radius: how far its centre stays from the surface. For `grains` the
/// default is their `radius`, and for a `fluid` half of its `spacing`.
/// @unit m @min 0
uniform float point_radius = 0.0;

void main() {}
