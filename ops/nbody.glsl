/// Pulls every point toward every other, by their masses.
/// @lists forces
/// @solver nbody
/// @key from name Another system, whose points do the pulling instead and are not pulled back.

/// Newton's G.
/// @unit m^3/(kg s^2)
uniform float constant = 1.0;

#include "parts/nbody.glsl"

void main() {
    accel += field;
}
