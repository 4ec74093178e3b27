// A solid's triangles.
#include "instance.glsl"

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 own_normal;
layout(location = 2) in vec3 own_color;
layout(location = 3) in vec4 origin;
layout(location = 4) in vec4 rotation;
layout(location = 5) in vec3 tint;
layout(location = 6) in vec3 velocity;

centroid out vec3 color;
centroid out vec4 normal; // and the depth

void main() {
    vec3 at = through_lens(from_eye(position, origin, rotation, velocity));
    color = own_color * tint;
    normal = vec4(view_vector(rotate(rotation, own_normal)), at.z);

    // A corner that has died is NaN. This puts all but a sliver of its triangles past the near plane.
    float depth = perspective != 0 ? depth_scale : window_depth(at.z);
    gl_Position = dot(at, at) < FARTHEST * FARTHEST ? tile_position(clip_of(at), depth, divisor_at(at.z))
                                                    : clip_position(vec2(0.0), 1e20, 1.0);
}
#else
centroid in vec3 color;
centroid in vec4 normal;

out vec4 result;

void main() {
    if (!is_in_tile())
        discard;
    result = stored(color, gl_FrontFacing ? normal.xyz : -normal.xyz, normal.w);
}
#endif
