/// Steers prey away from the predators that they see.
/// @lists forces
/// @solver flee
/// @key from name The name of the predators' system.

#include "parts/sight.glsl"

/// The prey's highest acceleration. It fades to 0 as a predator nears the edge of their sight.
/// @unit m/s^2 @min 0 @max 1e9
uniform float strength = 20.0;

void main() {
    accel += push;
}
