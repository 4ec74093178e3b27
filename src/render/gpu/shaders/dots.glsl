// Draws a plain sprite as a GL point, as in render/software/splat_lanes.c: the bump (1 - d^2 /
// R^2)^4, on the finest level of the framebuffer where it fits in 16 pixels. So no point is large,
// or clipped by its centre.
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
uniform float size;
uniform vec3 tint;
uniform bool has_solids;
uniform sampler2D solid_depths;
uniform vec2 atlas_size;
uniform vec2 corners[16];

flat out vec3 bump; // its centre, and 1 / R^2
flat out vec3 peak;

const float LARGEST = 64.0; // R^2
const float LARGEST_DISC = 20.0 * 1073741824.0;

// A dot is a ball, so one on a surface shows.
bool is_hidden(vec2 centre, float nearest) {
    ivec2 pixel = ivec2(clamp(centre + 0.5, vec2(0.0), framebuffer_size - 1.0));
    return has_solids && nearest >= texelFetch(solid_depths, pixel, 0).r;
}

void main() {
    vec3 at = view_point(vec3(x, y, z));
    vec4 color = has_color ? vec4(red, green, blue, alpha) : vec4(1.0);
    float diameter = within(has_scale ? scale * size : size, FARTHEST);
    float per_metre = pixels_per_metre / divisor_at(at.z);

    vec2 centre = pixels_of(at) + (framebuffer_size - 1.0) / 2.0;
    float radius = diameter / 2.0 * per_metre;
    float blur = blur_at(at.z) * per_metre;
    float disc = min(radius * radius, LARGEST_DISC);
    float reach_squared = max(3.0 * min(disc + blur * blur, LARGEST_DISC), 4.0);
    float shown = near_fade(at.z, diameter) * within(color.a, BRIGHTEST);
    bool shows = at.z > 0.0 && shown * disc > 0.0 && !is_hidden(centre, at.z - diameter / 2.0);

    int level = 0;
    vec2 level_size = framebuffer_size;
    for (; level < 15 && reach_squared > LARGEST; level++) {
        centre = centre / 2.0 + 0.25;
        disc /= 4.0;
        reach_squared = (reach_squared - 9.0) / 4.0;
        level_size = floor(level_size / 2.0) + 2.0;
    }

    float reach = sqrt(reach_squared);
    shows = shows && all(greaterThan(centre, vec2(-reach))) && all(lessThan(centre, level_size + reach - 1.0));
    bump = vec3(corners[level] + centre + 0.5, 1.0 / reach_squared);
    peak = within(color.rgb * tint, BRIGHTEST) * (5.0 * shown * disc / reach_squared);
    gl_PointSize = ceil(2.0 * reach);
    gl_Position = shows ? vec4(2.0 * bump.xy / atlas_size - 1.0, 0.0, 1.0) : vec4(2.0, 2.0, 2.0, 1.0);
}
#else
flat in vec3 bump;
flat in vec3 peak;

out vec4 light;

void main() {
    vec2 offset = gl_FragCoord.xy - bump.xy;
    float falloff = max(1.0 - dot(offset, offset) * bump.z, 0.0);
    falloff *= falloff;
    light = vec4(peak * (falloff * falloff), 0.0);
}
#endif
