// A solid's lines, with round ends and shaded as tubes, as in render/software/raster.c.
#if defined(VERTEX)
out vec3 end_position;
out vec3 end_color;

void main() {
    end_position = through_lens(from_eye());
    end_color = own_color * tint;
}
#elif defined(GEOMETRY)
layout(lines) in;
layout(triangle_strip, max_vertices = 4) out;

uniform float line_width;

in vec3 end_position[];
in vec3 end_color[];
flat out vec4 ends[2]; // the pixel, the radius there, and the depth
flat out vec3 colors[2];

const float NEAREST = 1e-4; // as a share of the far end's depth

void main() {
    if (!(length(end_position[0]) + length(end_position[1]) < FARTHEST) ||
        max(end_position[0].z, end_position[1].z) <= 0.0)
        return;

    vec4 cut_ends[2];
    vec3 cut_colors[2];
    for (int k = 0; k < 2; k++) {
        vec3 here = end_position[k], other = end_position[1 - k];
        float cut = here.z > 0.0 ? 0.0 : (NEAREST * other.z - here.z) / (other.z - here.z);
        vec3 at = mix(here, other, cut);
        float radius = max(line_width / 2.0 * pixels_per_metre / divisor_at(at.z), 0.5);
        cut_ends[k] = vec4(pixels_of(at) + framebuffer_size / 2.0, radius, at.z);
        cut_colors[k] = mix(end_color[k], end_color[1 - k], cut);
    }

    vec2 span = cut_ends[1].xy - cut_ends[0].xy;
    vec2 along = dot(span, span) > 0.0 ? normalize(span) : vec2(1.0, 0.0);
    float reach = max(cut_ends[0].z, cut_ends[1].z) + 1.0;
    for (int i = 0; i < 4; i++) {
        vec2 out_way = (i < 2 ? -along : along) + (i % 2 == 0 ? -1.0 : 1.0) * vec2(-along.y, along.x);
        ends = cut_ends;
        colors = cut_colors;
        gl_Position = vec4(2.0 * (cut_ends[i / 2].xy + reach * out_way) / framebuffer_size - 1.0, 0.0, 1.0);
        gl_ClipDistance[0] = 1.0;
        EmitVertex();
    }
}
#else
flat in vec4 ends[2];
flat in vec3 colors[2];

out vec4 light;

void main() {
#ifdef GL_ARB_sample_shading
    vec2 offset = floor(gl_FragCoord.xy) + gl_SamplePosition - ends[0].xy;
#else
    vec2 offset = gl_FragCoord.xy - ends[0].xy;
#endif
    vec2 span = ends[1].xy - ends[0].xy;
    float t = clamp(dot(offset, span) / max(dot(span, span), 1e-12), 0.0, 1.0);
    float radius = mix(ends[0].z, ends[1].z, t);
    vec2 aside = (offset - t * span) / radius;
    float falloff = 1.0 - dot(aside, aside);
    if (!(falloff > 0.0))
        discard;

    float first = divisor_at(ends[0].w), second = divisor_at(ends[1].w);
    float share = t * first / (t * first + (1.0 - t) * second);
    float bulge = sqrt(falloff) * radius * mix(first, second, share) / pixels_per_metre;
    float depth = max(mix(ends[0].w, ends[1].w, share) - bulge, 1e-20);
    gl_FragDepth = clamp(window_depth(depth), 0.0, 1.0);

    float lit = 0.75 * sqrt(falloff) - dot(aside, vec2(0.5, 0.45));
    light = stored(mix(colors[0], colors[1], share) * (0.2 + max(lit, 0.0)));
}
#endif
