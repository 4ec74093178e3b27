/// Emits throughout a box.
/// @lists emit

/// The box's whole width, height and depth.
/// @unit m @min 0
uniform vec3 size = vec3(1.0);

#include "parts/emitter.glsl"

void main() {
    P = position + size * (vec3(random(), random(), random()) - 0.5);
    launch();
}
