/// Lifts hot points.
/// @lists forces

/// @unit m/s² @min 0
uniform float most = 3.0;

/// @choices slow fast
uniform int how = 0;

/// @curve @default [1, 0]
uniform sampler1D fade;

void main() {
    accel.y += most * heat * float(how + 1) * texture(fade, age).x;
}
