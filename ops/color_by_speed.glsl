/// Colours points by how fast they move.
/// @lists init update

/// The speeds at the two ends of the gradient.
/// @unit m/s
uniform vec2 range = vec2(0.0, 1.0);

/// Colours spaced evenly, or as [[t, colour], ...] with t from 0 to 1.
/// @default ["#3366ff", "#ff4d1a"]
uniform sampler1D gradient;

void main() {
    Cd = texture(gradient, (length(vel) - range.x) * (1.0 / (range.y - range.x)));
}
