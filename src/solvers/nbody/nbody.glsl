/// N-body gravity: pulls every particle toward every other, by their masses.
/// @lists forces
/// @solver nbody
/// @key from name Another system whose particles attract instead, and are not pulled back.

/// The gravitational constant, G.
/// @unit m^3/(kg s^2)
uniform float constant = 1.0;

#include "parts/nbody.glsl"

void main() {
    accel += field;
}
