/// Colours points by how fast they move.
/// @lists init update

#include "parts/speed_range.glsl"

/// Colours spaced evenly, or as [[t, colour], ...] with t from 0 to 1.
/// @default ["#3366ff", "#ff4d1a"]
uniform sampler1D gradient;

void main() {
    Cd = texture(gradient, partOfRange());
}
