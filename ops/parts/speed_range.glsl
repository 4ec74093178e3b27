// For size, colour, opacity and spin that follow the speed.

/// The speeds that map to the start and the end of the curve or gradient.
/// @unit m/s
uniform vec2 range = vec2(0.0, 1.0);

float partOfRange() {
    return (length(vel) - range.x) * (1.0 / (range.y - range.x));
}
