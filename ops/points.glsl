/// Emits the points of a file, with their attributes: all at time 0, or in turn by `count` and
/// `rate`.
/// @lists emit
/// @key file file A CSV or PLY file. A column that mote does not know becomes an attribute.

/// Multiplies the file's positions.
uniform float scale = 1.0;

#include "parts/rotation.glsl"
#include "parts/emitter.glsl"

void main() {
    if (rotation != vec3(0.0)) {
        mat3 turn = orientation(rotation);
        P = turn * P;
        vel = turn * vel;
        N = turn * N;
    }
    P = position + scale * P;
    launch();
}
