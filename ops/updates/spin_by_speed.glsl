/// Spins particles, at a rate given by a curve of their speed.
/// @lists update

#include "parts/speed_range.glsl"

/// A list of evenly spaced numbers, or [[t, number], ...] with t from 0 to 1.
/// @curve @default [0, 1]
uniform sampler1D curve;

/// The spin rate where the curve is 1. Use `between` to give each particle its own rate.
/// @unit degrees/s
uniform float rate = 90.0;

#include "parts/spin.glsl"

void main() {
    spin(rate * dt * texture(curve, partOfRange()).x);
}
