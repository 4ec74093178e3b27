/// Clamps each particle's speed, and keeps its direction.
/// @lists init update

/// The highest speed.
/// @unit m/s @min 0
uniform float speed = 10.0;

void main() {
    float actual = length(vel);
    vel *= actual > speed ? speed / actual : 1.0;
}
