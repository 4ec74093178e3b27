/// Sets points' opacity by their age, from birth to death.
/// @lists init update

/// Numbers spaced evenly, or as [[t, number], ...] with t from 0 to 1.
/// @curve @default [1, 0]
uniform sampler1D curve;

/// Multiplies the curve.
uniform float scale = 1.0;

void main() {
    Cd.a = scale * texture(curve, age / life).x;
}
