// Exact spheres, as in render/software/raster_lanes.c. Each is a strip of four corners around it.
#include "instance.glsl"

#ifdef VERTEX
layout(location = 0) in vec4 origin;
layout(location = 1) in vec4 rotation;
layout(location = 2) in vec3 tint;
layout(location = 3) in vec3 velocity;

sample out vec2 pixel; // from the picture's centre, to the right and up
flat out vec4 ball;    // its centre in the camera's frame, and its radius
flat out vec3 color;

void main() {
    ball = vec4(through_lens(from_eye(vec3(0.0), origin, rotation, velocity)), origin.w / 2.0);
    color = shows_velocity != 0 ? velocity : tint;

    vec2 side = vec2(gl_VertexID % 2, gl_VertexID / 2) * 2.0 - 1.0;
    vec2 centre = ball.xy / divisor_at(ball.z);
    vec2 reach = perspective != 0 ? ball.w * sqrt(1.0 + centre * centre) / max(ball.z - ball.w, 1e-20) : ball.ww;
    pixel = clamp((centre + side * reach) * pixels_per_metre, -framebuffer_size / 2.0, framebuffer_size / 2.0);

    bool shows = length(ball) < FARTHEST && ball.z > 0.0 && ball.w > 0.0;
    gl_Position = tile_position(shows ? vec2(2.0, -2.0) * pixel / framebuffer_size : vec2(2.0), 0.5, 1.0);
}
#else
sample in vec2 pixel;
flat in vec4 ball;
flat in vec3 color;

out vec4 result;

void main() {
    vec3 way = vec3(perspective != 0 ? pixel / pixels_per_metre : vec2(0.0), 1.0);
    vec3 start = vec3(pixel * (divisor_at(ball.z) / pixels_per_metre) - ball.xy, 0.0);
    float a = dot(way, way), b = dot(start, way);
    float square = b * b - a * (dot(start, start) - ball.w * ball.w);
    vec3 hit = start - way * ((b + sqrt(abs(square))) / a);
    float depth = ball.z + hit.z;
    if (!(square > 0.0 && depth > 0.0))
        discard;

    gl_FragDepth = clamp(window_depth(depth), 0.0, 1.0);
    result = stored(color, hit / ball.w, depth);
}
#endif
