// From linear light to sRGB bytes: the tone curve, the background, and dither.
#include "render/software/tone_map.h"

#include "math/elementary.h"
#include "mote/math/scalar.h"

#define BLOCK 256 // pixels

#define LEAST_COVERAGE 1e-5f // below which rounding outweighs it

typedef struct vcolor {
    vfloat r, g, b;
} vcolor;

#define rgb(r, g, b) ((vcolor){r, g, b})
#include "render/tone_curves.glsl"

// Returns an sRGB byte. The polynomial in the fourth root is within 0.013 of
// 255 (1.055 x^(1/2.4) - 0.055).
FORCE_INLINE vint encode(vfloat x, vfloat dither) {
    vfloat root = vf_sqrt(vf_sqrt(x));
    vfloat power = vf_mul_add(root, vf_set(19.505587f), vf_set(-82.475079f));
    power = vf_mul_add(root, power, vf_set(283.58285f));
    power = vf_mul_add(root, power, vf_set(50.988173f));
    power = vf_mul_add(root, power, vf_set(-16.595734f));

    vfloat toe = vf_mul(x, vf_set(255 * 12.92f));
    return vf_to_int(vf_add(vf_select(vf_less(x, vf_set(0.0031308f)), toe, power), dither));
}

// The R2 sequence (Roberts, "The Unreasonable Effectiveness of Quasirandom Sequences") as a fixed
// pattern. It stays 1/32 clear of 0 and 1, so a colour that has an exact byte comes out flat.
FORCE_INLINE vfloat dither_at(int x, int y) {
    vint steps = vi_mul(vi_lane_numbers(), vi_set(0xc13fa9a9));
    vint phase = vi_add(steps, vi_set((uint32_t)x * 0xc13fa9a9 + (uint32_t)y * 0x91e10da5));
    return vf_mul_add(vf_from_int(phase), vf_set(0x1p-32f * 15 / 16), vf_set(0.5f));
}

FORCE_INLINE vcolor load_color(const float *red, ptrdiff_t stride) {
    return (vcolor){vf_load(red), vf_load(red + stride), vf_load(red + 2 * stride)};
}

FORCE_INLINE vfloat expose(vfloat light, const tone_settings *settings) {
    return vf_min(vf_mul(light, vf_set(settings->exposure)), vf_set(MOST_EXPOSED));
}

FORCE_INLINE vfloat background_at(const float *backdrop, int x, float color, vfloat open) {
    return vf_mul(open, backdrop ? vf_load(backdrop + x) : vf_set(color));
}

// The three bytes of some light, where `behind` shows of the background.
FORCE_INLINE vint pack_light(vcolor light, vcolor behind, vfloat dither,
                             const tone_settings *settings) {
    vcolor tone = tone_map(
        (int)settings->curve,
        rgb(expose(light.r, settings), expose(light.g, settings), expose(light.b, settings)),
        behind);
    vint r = encode(tone.r, dither);
    vint g = encode(tone.g, dither);
    vint b = encode(tone.b, dither);
    return vi_or(vi_or(r, vi_shift_left(g, 8)), vi_shift_left(b, 16));
}

// The light in the part of a pixel that matter covers.
FORCE_INLINE vcolor add_matter(vcolor light, vcolor matter, vfloat coverage) {
    vfloat gain = vf_div(vf_set(1), vf_max(coverage, vf_set(LEAST_COVERAGE)));
    return (vcolor){vf_mul_add(matter.r, gain, light.r), vf_mul_add(matter.g, gain, light.g),
                    vf_mul_add(matter.b, gain, light.b)};
}

static uint8_t *write_opaque(const uint32_t *packed, int count, uint8_t *pixels) {
    for (int i = 0; i < count; i++, pixels += 3) {
        uint32_t pixel = packed[i];
        pixels[0] = (uint8_t)pixel;
        pixels[1] = (uint8_t)(pixel >> 8);
        pixels[2] = (uint8_t)(pixel >> 16);
    }
    return pixels;
}

// A pixel is the mean of its covered part, which is opaque, and its open part. Additive light has
// no coverage, but a file has nowhere to put it except under an alpha. So the open part gets the
// least alpha that holds its light, and over black it is the opaque picture again.
static uint8_t *write_transparent(const uint32_t *open, const uint32_t *covered,
                                  const float *coverage, int count, uint8_t *pixels) {
    for (int i = 0; i < count; i++, pixels += 4) {
        float share = coverage ? mote_clamp(coverage[i], 0, 1) : 0;
        uint32_t glow = MAX(MAX(open[i] & 255, open[i] >> 8 & 255), open[i] >> 16);
        float alpha = mote_lerp((float)glow, 255, share);
        float gain = alpha > 0 ? 255 / alpha : 0;

        for (int k = 0; k < 3; k++) {
            float color = mote_lerp((float)(open[i] >> 8 * k & 255),
                                    (float)(covered[i] >> 8 * k & 255), share);
            pixels[k] = (uint8_t)(color * gain + 0.5f);
        }
        pixels[3] = (uint8_t)(alpha + 0.5f);
    }
    return pixels;
}

void LANES_NAME(mote_tone_row)(const hdr_framebuffer *framebuffer, int y,
                               const tone_settings *shared, uint8_t *pixels) {
    const tone_settings settings = *shared; // a copy, which the stores below cannot alias
    const framebuffer_level level = framebuffer->levels[0];
    const float *red = framebuffer_row(&level, y);
    const float *coverage = plane_row(framebuffer, framebuffer->coverage, y);
    const float *matter = framebuffer->matter ? matter_row(framebuffer, y) : NULL;
    const float *backdrop[3] = {0};
    for (int k = 0; framebuffer->backdrop.width > 0 && k < 3; k++)
        backdrop[k] = planar_row(&framebuffer->backdrop, k, y);

    for (int start = 0; start < level.width; start += BLOCK) {
        int count = MIN(BLOCK, level.width - start);
        uint32_t packed[BLOCK], covered[BLOCK];

        for (int is_covered = 0; is_covered <= (matter != NULL); is_covered++) {
            for (int i = 0; i < count; i += LANE_COUNT) {
                int x = start + i;
                vcolor light = load_color(red + x, level.stride);
                vfloat share = coverage ? vf_load(coverage + x) : vf_set(0);
                if (is_covered)
                    light = add_matter(light, load_color(matter + x, level.stride), share);

                // A picture that has matter has a black background.
                vfloat open = vf_max(vf_sub(vf_set(1), share), vf_set(0));
                vcolor behind = {background_at(backdrop[0], x, settings.background[0], open),
                                 background_at(backdrop[1], x, settings.background[1], open),
                                 background_at(backdrop[2], x, settings.background[2], open)};
                vi_store((is_covered ? covered : packed) + i,
                         pack_light(light, behind, dither_at(x, y), &settings));
            }
        }

        pixels = settings.is_transparent
                     ? write_transparent(packed, matter ? covered : packed,
                                         coverage ? coverage + start : NULL, count, pixels)
                     : write_opaque(packed, count, pixels);
    }
}
