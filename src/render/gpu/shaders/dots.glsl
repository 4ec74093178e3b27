// Draws a plain sprite as a GL point, which is never large, or clipped by its centre.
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

uniform bool has_scale;
uniform bool has_color;
uniform vec2 atlas_size;

flat out vec3 bump; // its centre, and 1 / R
flat out vec3 peak;

void main() {
    dot_shape shape = shape_of(vec3(x, y, z), has_scale ? scale : 1.0,
                               has_color ? vec4(red, green, blue, alpha) : vec4(1.0));
    bump = vec3(shape.centre + 0.5, 1.0 / shape.reach);
    peak = shape.peak;
    gl_PointSize = ceil(2.0 * shape.reach);
    gl_Position = shape.shows ? vec4(2.0 * bump.xy / atlas_size - 1.0, 0.0, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
#else
flat in vec3 bump;
flat in vec3 peak;

out vec4 light;

void main() {
    light = vec4(peak * bump_at((gl_FragCoord.xy - bump.xy) * bump.z), 0.0);
}
#endif
