/// Sets points' opacity by how fast they move.
/// @lists init update

#include "parts/speed_range.glsl"

/// Numbers spaced evenly, or as [[t, number], ...] with t from 0 to 1.
/// @curve @default [0, 1]
uniform sampler1D curve;

/// Multiplies the curve.
uniform float scale = 1.0;

void main() {
    Cd.a = scale * texture(curve, partOfRange()).x;
}
