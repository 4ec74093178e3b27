// A solid's lines, as tubes with round ends, as in render/software/raster.c.
// Each is an instance: a strip of four corners around it.
#include "instance.glsl"

uniform vec4 origin, rotation;
uniform vec3 tint, velocity;
uniform float line_width;

#ifdef VERTEX
layout(location = 0) in vec3 start_position;
layout(location = 1) in vec3 start_normal;
layout(location = 2) in vec3 start_color;
layout(location = 3) in vec3 end_position;
layout(location = 4) in vec3 end_normal;
layout(location = 5) in vec3 end_color;

sample out vec2 pixel;
flat out vec4 ends[2]; // the pixel, the radius there, and the depth
flat out vec3 colors[2];

const float NEAREST = 1e-4; // as a share of the far end's depth

void cut_end(int k, vec3 here, vec3 other, vec3 color, vec3 other_color) {
    float cut = here.z > 0.0 ? 0.0 : (NEAREST * other.z - here.z) / (other.z - here.z);
    vec3 at = mix(here, other, cut);
    float radius = max(line_width / 2.0 * pixels_per_metre / divisor_at(at.z), 0.5);
    ends[k] = vec4(pixels_of(at) + framebuffer_size / 2.0, radius, at.z);
    colors[k] = shows_velocity != 0 ? vec3(0.0) : tint * mix(color, other_color, cut);
}

void main() {
    vec3 start = through_lens(from_eye(start_position, origin, rotation, velocity));
    vec3 end = through_lens(from_eye(end_position, origin, rotation, velocity));
    cut_end(0, start, end, start_color, end_color);
    cut_end(1, end, start, end_color, start_color);

    vec2 span = ends[1].xy - ends[0].xy;
    vec2 along = dot(span, span) > 0.0 ? normalize(span) : vec2(1.0, 0.0);
    vec2 aside = (gl_VertexID % 2 == 0 ? -1.0 : 1.0) * vec2(-along.y, along.x);
    float reach = max(ends[0].z, ends[1].z) + 1.0;
    pixel = gl_VertexID < 2 ? ends[0].xy + reach * (aside - along) : ends[1].xy + reach * (aside + along);

    bool shows = length(start) + length(end) < FARTHEST && max(start.z, end.z) > 0.0;
    gl_Position = tile_position(shows ? 2.0 * pixel / framebuffer_size - 1.0 : vec2(2.0), 0.5, 1.0);
}
#else
sample in vec2 pixel;
flat in vec4 ends[2];
flat in vec3 colors[2];

out vec4 result;

void main() {
    vec2 offset = pixel - ends[0].xy;
    vec2 span = ends[1].xy - ends[0].xy;
    float first = divisor_at(ends[0].w), second = divisor_at(ends[1].w);
    float square = max(dot(span, span), 1e-12);
    float away = (ends[1].w - ends[0].w) * pixels_per_metre / max(first, second);
    float lean = away / (sqrt(square + away * away) * sqrt(square));

    float t = dot(offset, span) / square, across = offset.x * span.y - offset.y * span.x;
    float radius = mix(ends[0].z, ends[1].z, clamp(t, 0.0, 1.0));
    float chord = radius * radius - across * across / square;
    t = clamp(t - lean * sqrt(max(chord, 0.0)), 0.0, 1.0);
    radius = mix(ends[0].z, ends[1].z, t);
    vec2 aside = (offset - t * span) / radius;
    float falloff = 1.0 - dot(aside, aside);
    if (!(falloff > 0.0 && is_in_tile()))
        discard;

    float share = t * first / (t * first + (1.0 - t) * second);
    float bulge = sqrt(falloff) * radius * mix(first, second, share) / pixels_per_metre;
    float depth = max(mix(ends[0].w, ends[1].w, share) - bulge, 1e-20);
    gl_FragDepth = clamp(window_depth(depth), 0.0, 1.0);
    result = stored(mix(colors[0], colors[1], share), vec3(aside.x, -aside.y, -sqrt(falloff)), depth);
}
#endif
