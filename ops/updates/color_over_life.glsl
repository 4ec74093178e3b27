/// Colours particles by their age, from birth to death.
/// @lists init update

/// A list of evenly spaced colours, or [[t, colour], ...] with t from 0 to 1.
/// @default ["#ffffff", "#ffffff00"]
uniform sampler1D gradient;

void main() {
    Cd = texture(gradient, age / life);
}
