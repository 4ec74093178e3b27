/// Pushes like charges apart, and pulls unlike ones together.
/// @lists forces
/// @solver coulomb

/// Each particle's charge.
/// @unit C
uniform float charge = 1.0;

/// Coulomb's constant, k.
/// @unit N m^2/C^2
uniform float constant = 1.0;

#include "parts/nbody.glsl"

void main() {
    force -= charge * field;
}
