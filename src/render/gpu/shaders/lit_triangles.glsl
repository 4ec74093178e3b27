// A solid's triangles, lit at their corners as in render/software/mesh_pass.c.
#include "instance.glsl"

uniform vec3 light_from;
uniform vec3 light_color;
uniform vec3 sky;
uniform vec3 ambient;

#ifdef VERTEX
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec3 own_color;
layout(location = 3) in vec4 origin;
layout(location = 4) in vec4 rotation;
layout(location = 5) in vec3 tint;
layout(location = 6) in vec3 velocity;

centroid out vec3 front;
centroid out vec3 back;

vec3 shade(vec3 color, vec3 n, vec3 to_eye) {
    float facing = dot(n, light_from);
    float direct = facing > 0.0 ? facing * (0.3 + 0.7 * facing) : -0.12 * facing;
    float sheen = pow(max(dot(n, unit_or_zero(light_from + to_eye)), 1e-3), 32.0);
    return color * (ambient * (1.0 + 0.6 * dot(n, sky)) + light_color * direct) +
           (0.03 + 0.44 * color) * light_color * sheen;
}

void main() {
    vec3 way = from_eye(position, origin, rotation, velocity);
    vec3 to_eye = perspective != 0 ? unit_or_zero(-way) : -eye_forward;
    vec3 n = rotate(rotation, normal);
    front = shade(own_color * tint, n, to_eye);
    back = shade(own_color * tint, -n, to_eye);

    // A corner that has died is NaN. This puts all but a sliver of its triangles past the near plane.
    vec3 at = through_lens(way);
    float depth = perspective != 0 ? depth_scale : window_depth(at.z);
    gl_Position = dot(at, at) < FARTHEST * FARTHEST ? clip_position(clip_of(at), depth, divisor_at(at.z))
                                                    : clip_position(vec2(0.0), 1e20, 1.0);
}
#else
centroid in vec3 front;
centroid in vec3 back;

out vec4 light;

void main() {
    light = stored(gl_FrontFacing ? front : back);
}
#endif
