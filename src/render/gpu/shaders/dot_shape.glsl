// The shape of a plain sprite, as in render/software/splat_lanes.c: the bump (1 - d^2 / R^2)^4, on
// the finest level of the framebuffer where it fits in 16 pixels. Levels lie side by side in an
// atlas.
#include "view.glsl"

uniform float size;
uniform vec3 tint;
uniform float gain;
uniform int has_depths;
uniform int fades; // each pixel is tested against the depths, and not only the centre
uniform vec2 corners[16];

float solid_depth(ivec2 pixel);

struct dot_shape {
    bool shows;
    vec2 centre; // in the atlas, with a pixel's centre at whole numbers
    float reach; // R
    vec3 peak;
    vec3 placing; // a pixel of the atlas, times z and plus xy, is one of the picture
    vec2 depths;  // of its centre, and over which it fades out
};

const float LARGEST = 64.0; // R^2
const float LARGEST_DISC = 20.0 * 1073741824.0;

float solid_depth_near(vec2 pixel) {
    return solid_depth(ivec2(clamp(pixel + 0.5, vec2(0.0), framebuffer_size - 1.0)));
}

// As for a card.
float fade_at(vec2 pixel, vec3 placing, vec2 depths) {
    return clamp(1.0 + (solid_depth_near(pixel * placing.z + placing.xy) - depths.x) / depths.y, 0.0, 1.0);
}

// A dot is a ball, so one on a surface shows.
bool is_hidden(vec2 centre, float nearest) {
    return has_depths != 0 && fades == 0 && nearest >= solid_depth_near(centre);
}

dot_shape shape_of(vec3 position, float scale, vec4 color) {
    vec3 at = view_point(position);
    float diameter = within(scale * size, FARTHEST);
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

    vec2 corner = corners[level];
    float spacing = float(1 << level);
    return dot_shape(shows, corner + centre, reach,
                     within(color.rgb * tint, BRIGHTEST) * (5.0 * shown * disc / reach_squared) * gain,
                     vec3(0.5 - (corner + 0.5) * spacing, spacing), vec2(at.z, max(diameter / 2.0, 2.0 / per_metre)));
}

// `offset` is in units of R.
float bump_at(vec2 offset) {
    float falloff = max(1.0 - dot(offset, offset), 0.0);
    falloff *= falloff;
    return falloff * falloff;
}
