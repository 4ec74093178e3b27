// The positions to show: a blend of the last two, moved into world space for a local system.
#include "quaternion.glsl"

uniform uint rows;
uniform uvec3 before, after, shown;
uniform float blend;
uniform vec3 position;
uniform vec4 rotation;
uniform uint to_world;

void main() {
    uint row;
    if (!thread_row(rows, row))
        return;

    vec3 at = load_vec3(after, row);
    if (blend < 1.0) {
        vec3 from = load_vec3(before, row);
        at = from + (at - from) * blend;
    }
    store_vec3(shown, row, to_world != 0u ? rotate_vector(rotation, at) + position : at);
}
