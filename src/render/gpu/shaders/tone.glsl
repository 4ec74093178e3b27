// From linear light to sRGB bytes, as in render/software/tone_map_lanes.c, which says why.
#include "resample.glsl"

#ifdef FRAGMENT
uniform sampler2D framebuffer;
uniform float sharp_weight;
uniform float exposure;
uniform vec4 background;
uniform int is_image, has_matter;
uniform int is_srgb;        // the target encodes what it is given
uniform int flipped_height; // 0 unless the target's rows run upward
uniform sampler2D matter;

out vec4 result;

const float CROSSTALK = 0.02;
const float HUE_KEPT = 0.6;
const float LEAST_COVERAGE = 1e-5;

float brightest(vec3 c) {
    return max(max(c.r, c.g), c.b);
}

float darkest(vec3 c) {
    return min(min(c.r, c.g), c.b);
}

vec3 tone_map(vec3 light) {
    vec3 x = light + max(brightest(light) - 1.0, 0.0) * CROSSTALK;
    vec3 rise = x * (x + 0.5);
    vec3 curved = rise / (rise + 1.0);

    vec3 hue = (light - darkest(light)) / max(brightest(light) - darkest(light), 1e-20);
    return mix(curved, mix(vec3(darkest(curved)), vec3(brightest(curved)), hue), HUE_KEPT);
}

float dither_at(uvec2 pixel) {
    return float(int(pixel.x * 0xc13fa9a9u + pixel.y * 0x91e10da5u)) * (15.0 / 68719476736.0) + 0.5;
}

// The colour of some light, where the share `open` of the background shows.
vec3 encode(vec3 light, float open, ivec2 pixel) {
    vec3 x = mix(tone_map(min(light * exposure, 1e6)), vec3(1.0), background.rgb * open);
    vec3 encoded = mix(1.055 * pow(x, vec3(1.0 / 2.4)) - 0.055, 12.92 * x, lessThan(x, vec3(0.0031308)));
    return floor(255.0 * encoded + dither_at(uvec2(pixel))) / 255.0;
}

vec4 color_at(ivec2 pixel) {
    vec4 sharp = texelFetch(framebuffer, pixel, 0);
    vec3 light = sharp.rgb * sharp_weight + upsampled(pixel);
    float coverage = clamp(sharp.a, 0.0, 1.0);
    vec4 color = vec4(encode(light, 1.0 - coverage, pixel), 1.0);
    if (background.a > 0.0)
        return color;

    color.a = mix(brightest(color.rgb), 1.0, coverage);
    if (has_matter != 0) {
        light += texelFetch(matter, pixel, 0).rgb / max(coverage, LEAST_COVERAGE);
        color.rgb = mix(color.rgb, encode(light, 0.0, pixel), coverage);
    }
    if (is_image != 0 && color.a > 0.0)
        color.rgb /= color.a;
    return color;
}

vec4 decode(vec4 x) {
    return mix(pow((x + 0.055) / 1.055, vec4(2.4)), x / 12.92, lessThan(x, vec4(0.04045)));
}

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    if (flipped_height > 0)
        pixel.y = flipped_height - 1 - pixel.y;
    result = color_at(pixel);

    // Such a target blends linear values, so what lets the host's picture through is decoded too.
    if (is_srgb != 0) {
        vec4 linear = decode(vec4(result.rgb, 1.0 - result.a));
        result = vec4(linear.rgb, 1.0 - linear.a);
    }
}
#endif
