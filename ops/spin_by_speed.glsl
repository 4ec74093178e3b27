/// Turns points' sprites, at a rate that goes by how fast they move.
/// @lists update

#include "parts/speed_range.glsl"

/// Numbers spaced evenly, or as [[t, number], ...] with t from 0 to 1.
/// @curve @default [0, 1]
uniform sampler1D curve;

/// The rate where the curve is 1. `between` gives each point one of its own.
/// @unit degrees/s
uniform float rate = 90.0;

void main() {
    angle += rate * dt * texture(curve, partOfRange()).x;
}
