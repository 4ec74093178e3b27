/// Emits from one spot.
/// @lists emit

#include "parts/emitter.glsl"

void main() {
    P = position;
    launch();
}
