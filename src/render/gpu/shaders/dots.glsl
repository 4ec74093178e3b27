// Draws a plain sprite as a strip of four corners, on an OpenGL with no compute shaders. That lets a
// vertex shader read a texture too.
#include "dot_shape.glsl"

uniform sampler2D solid_depths;

float solid_depth(ivec2 pixel) {
    return texelFetch(solid_depths, pixel, 0).r;
}

#ifdef VERTEX
layout(location = 0) in float x;
layout(location = 1) in float y;
layout(location = 2) in float z;
layout(location = 3) in float scale;
layout(location = 4) in float red;
layout(location = 5) in float green;
layout(location = 6) in float blue;
layout(location = 7) in float alpha;

uniform int has_scale, has_color;
uniform vec2 atlas_size;

flat out vec3 bump; // its centre, and 1 / R
flat out vec3 peak;
flat out vec3 placing;
flat out vec2 depths;

void main() {
    dot_shape shape = shape_of(vec3(x, y, z), has_scale != 0 ? scale : 1.0,
                               has_color != 0 ? vec4(red, green, blue, alpha) : vec4(1.0));
    bump = vec3(shape.centre + 0.5, 1.0 / shape.reach);
    peak = shape.peak;
    placing = shape.placing;
    depths = shape.depths;

    vec2 corner = bump.xy + shape.reach * (2.0 * vec2(gl_VertexID % 2, gl_VertexID / 2) - 1.0);
    gl_Position = clip_position(shape.shows ? 2.0 * corner / atlas_size - 1.0 : vec2(2.0), 0.5, 1.0);
}
#else
flat in vec3 bump;
flat in vec3 peak;
flat in vec3 placing;
flat in vec2 depths;

out vec4 light;

void main() {
    light = vec4(peak * bump_at((gl_FragCoord.xy - bump.xy) * bump.z), 0.0);
    if (fades != 0)
        light *= fade_at(gl_FragCoord.xy - 0.5, placing, depths);
}
#endif
