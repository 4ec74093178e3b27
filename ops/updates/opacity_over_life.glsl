/// Multiplies particles' opacity by a curve of their age, from birth to death.
/// @lists init update
/// @tables opacity_base

/// A list of evenly spaced numbers, or [[t, number], ...] with t from 0 to 1.
/// @curve @default [1, 0]
uniform sampler1D curve;

/// Multiplies the curve.
uniform float scale = 1.0;

/// @result
uniform float base; // at birth, or as an earlier operator left it

void main() {
    Cd.a = base * scale * texture(curve, age / life).x;
}
