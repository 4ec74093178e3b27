/// Slows particles down: speed falls as e^(-rate t), at any step rate.
/// @lists forces

/// How fast speed is lost.
/// @unit 1/s @min 0
uniform float rate = 1.0;

void main() {
    damping += rate;
}
