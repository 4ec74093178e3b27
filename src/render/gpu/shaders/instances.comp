// Makes a mote_instance of each point, as in render/geometry/solids.c.
#include "card_batch.glsl"

void main() {
    uint row = thread_index();
    if (row >= extent_count(rows))
        return;

    uint at = row * INSTANCE_WORDS;
    store_vec4(at, vec4(load_vec3(positions, row), point_size(row)));
    store_vec4(at + 4u, point_rotation(row));

    vec3 velocity = point_motion(row);
    store_vec4(at + 8u, vec4(point_color(row), velocity.x));
    store_float(results, at + 12u, velocity.y);
    store_float(results, at + 13u, velocity.z);
}
