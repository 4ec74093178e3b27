/// Emits throughout a ball.
/// @lists emit

/// The ball's radius.
/// @unit m @min 0
uniform float radius = 1.0;

#include "parts/emitter.glsl"

void main() {
    P = position + radius * pow(random(), 1.0 / 3.0) * randomDirection(vec3(0.0, 0.0, 1.0), 2.0);
    launch();
}
