/// Emits from a single point.
/// @lists emit

#include "parts/emitter.glsl"

void main() {
    P = position;
    launch();
}
