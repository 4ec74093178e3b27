/// Sets points' `pscale` by their age, from birth to death.
/// @lists init update

/// Numbers spaced evenly, or as [[t, number], ...] with t from 0 to 1.
/// @curve @default [0, 1, 0]
uniform sampler1D curve;

/// Multiplies the curve. `between` gives each point a size of its own.
uniform float scale = 1.0;

void main() {
    pscale = scale * texture(curve, age / life).x;
}
