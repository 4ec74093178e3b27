/// Emits from a disc that faces `direction`.
/// @lists emit

/// The disc's radius.
/// @unit m @min 0
uniform float radius = 1.0;

#include "parts/emitter.glsl"

void main() {
    P = position + radius * sqrt(random()) * around(normalize(direction), random());
    launch();
}
