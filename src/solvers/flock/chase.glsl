/// Steers predators toward the centre of the prey that they see.
/// @lists forces
/// @solver chase
/// @key prey name The name of the prey's system.

#include "parts/sight.glsl"

/// The predators' acceleration toward the prey.
/// @unit m/s^2 @min 0 @max 1e6
uniform float strength = 10.0;

void main() {
    accel += push;
}
