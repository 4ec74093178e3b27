// The positions to show: a blend of the last two, and for a local system carried into the world.
#include "turns.glsl"

uniform uint rows;
uniform uvec3 before, after, shown;
uniform float blend;
uniform vec3 position;
uniform vec4 rotation;
uniform uint is_carried;

void main() {
    uint row;
    if (!own_row(rows, row))
        return;

    vec3 at = load_vec3(after, row);
    if (blend < 1.0) {
        vec3 from = load_vec3(before, row);
        at = from + (at - from) * blend;
    }
    store_vec3(shown, row, is_carried != 0u ? turned(rotation, at) + position : at);
}
