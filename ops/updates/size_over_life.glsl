/// Multiplies particles' size by a curve of their age, from birth to death.
/// @lists init update
/// @tables size_base

/// A list of evenly spaced numbers, or [[t, number], ...] with t from 0 to 1.
/// @curve @default [0, 1, 0]
uniform sampler1D curve;

/// Multiplies the curve.
uniform float scale = 1.0;

/// @result
uniform float base; // at birth, or as an earlier operator left it

void main() {
    pscale = base * scale * texture(curve, age / life).x;
}
