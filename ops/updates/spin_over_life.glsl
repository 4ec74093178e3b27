/// Spins particles, at a rate given by a curve of their age, from birth to death.
/// @lists update

/// A list of evenly spaced numbers, or [[t, number], ...] with t from 0 to 1.
/// @curve @default [1]
uniform sampler1D curve;

/// The spin rate where the curve is 1. Use `between` to give each particle its own rate.
/// @unit degrees/s
uniform float rate = 90.0;

#include "parts/spin.glsl"

void main() {
    spin(rate * dt * texture(curve, (age - 0.5 * dt) / life).x);
}
