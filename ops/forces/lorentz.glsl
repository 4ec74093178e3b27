/// Moves charged particles through electric and magnetic fields. A magnetic field turns them, and
/// never speeds them up.
/// @lists forces

/// Each particle's charge.
/// @unit C
uniform float charge = 1.0;

/// The electric field, E. An expression of `P` can give it any shape.
/// @unit V/m
uniform vec3 electric = vec3(0.0);

/// The magnetic field, B.
/// @unit T
uniform vec3 magnetic = vec3(0.0);

void main() {
    force += charge * electric;
    gyration -= (charge / mass) * magnetic;
}
