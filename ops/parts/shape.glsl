// What emitters with a shape share. One finds an offset from `position` and a unit normal there,
// and then calls emitAt().

#include "parts/emitter.glsl"

/// The initial speed along the shape's normal, added to `speed` and `velocity`.
/// @unit m/s
uniform float normal_speed = 0.0;

void emitAt(vec3 offset, vec3 normal) {
    P = position + offset;
    N = normal;
    if (normal_speed != 0.0)
        vel += normal_speed * normal;
    launch();
}
