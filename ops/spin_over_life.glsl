/// Turns points' sprites, at a rate that goes by their age, from birth to death.
/// @lists update

/// Numbers spaced evenly, or as [[t, number], ...] with t from 0 to 1.
/// @curve @default [1]
uniform sampler1D curve;

/// The rate where the curve is 1. `between` gives each point one of its own.
/// @unit degrees/s
uniform float rate = 90.0;

void main() {
    angle += rate * dt * texture(curve, (age - 0.5 * dt) / life).x;
}
