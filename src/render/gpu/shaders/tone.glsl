// From linear light to sRGB bytes, as in render/software/tone_map_lanes.c, which says why; or to the
// floats of a linear picture.
#include "resample.glsl"

#ifdef FRAGMENT
uniform sampler2D framebuffer;
uniform float sharp_weight;
uniform float exposure;
uniform vec4 background;
uniform int curve;
uniform int is_image, is_linear, has_matter, has_backdrop;
uniform int is_srgb;        // the target encodes what it is given
uniform int flipped_height; // 0 unless the target's rows run upward
uniform sampler2D matter;
uniform sampler2D backdrop;

out vec4 result;

const float LEAST_COVERAGE = 1e-5;
const float MOST_EXPOSED = 1e6;
const int TONE_FILM = 0, TONE_AGX = 1, TONE_ACES = 2, TONE_NONE = 4;

#define FORCE_INLINE
#define vfloat float
#define vcolor vec3
#define rgb(r, g, b) vec3(r, g, b)
#define vf_set(a) (a)
#define vf_add(a, b) ((a) + (b))
#define vf_sub(a, b) ((a) - (b))
#define vf_mul(a, b) ((a) * (b))
#define vf_div(a, b) ((a) / (b))
#define vf_mul_add(a, b, c) ((a) * (b) + (c))
#define vf_min min
#define vf_max max
#define vf_log2 log2
#define vf_exp2 exp2
#include "tone_curves.glsl"

float dither_at(uvec2 pixel) {
    return float(int(pixel.x * 0xc13fa9a9u + pixel.y * 0x91e10da5u)) * (15.0 / 68719476736.0) + 0.5;
}

vec4 background_at(ivec2 pixel) {
    return has_backdrop != 0 ? vec4(texelFetch(backdrop, pixel, 0).rgb, 1.0) : background;
}

// The colour of some light, where the share `open` of the background shows.
vec3 encode(vec3 light, float open, ivec2 pixel) {
    vec3 x = tone_map(curve, min(light * exposure, MOST_EXPOSED), background_at(pixel).rgb * open);
    vec3 encoded = mix(1.055 * pow(x, vec3(1.0 / 2.4)) - 0.055, 12.92 * x, lessThan(x, vec3(0.0031308)));
    return floor(255.0 * encoded + dither_at(uvec2(pixel))) / 255.0;
}

vec4 color_at(ivec2 pixel) {
    vec4 sharp = texelFetch(framebuffer, pixel, 0);
    vec3 light = sharp.rgb * sharp_weight + upsampled(pixel);
    float coverage = clamp(sharp.a, 0.0, 1.0);
    vec3 solid = has_matter != 0 ? texelFetch(matter, pixel, 0).rgb : vec3(0.0);
    if (is_linear != 0)
        return vec4(min((light + solid) * exposure, MOST_EXPOSED), coverage) + background_at(pixel) * (1.0 - coverage);

    vec4 color = vec4(encode(light, 1.0 - coverage, pixel), 1.0);
    if (background.a > 0.0)
        return color;

    color.a = mix(brightest(color.rgb), 1.0, coverage);
    if (has_matter != 0) {
        light += solid / max(coverage, LEAST_COVERAGE);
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
