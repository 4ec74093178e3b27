/// Colours particles by how fast they move.
/// @lists init update

#include "parts/speed_range.glsl"

/// A list of evenly spaced colours, or [[t, colour], ...] with t from 0 to 1.
/// @default ["#3366ff", "#ff4d1a"]
uniform sampler1D gradient;

void main() {
    Cd = texture(gradient, partOfRange());
}
