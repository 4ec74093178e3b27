/// Emits a particle for each point in a file, with its attributes. All spawn at time 0, or with
/// `count` or `rate` in turn.
/// @lists emit
/// @key file file A CSV, PLY, XYZ, PTS or OBJ file. A column that mote does not know becomes an attribute.

/// Scales the positions in the file.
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
