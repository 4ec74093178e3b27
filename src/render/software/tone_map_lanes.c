// From linear light to sRGB bytes: the tone curve, the background, and dither.
#include "render/software/tone_map.h"

#include "base/simd/lanes.h"
#include "mote/math/scalar.h"

#define BLOCK 256 // pixels

// Light past this is as white as it can get.
#define BRIGHTEST 1e6f

#define LEAST_COVERAGE 1e-5f // below which rounding outweighs it

// The share of the brightest channel's excess that leaks into the others, as between the layers
// of a colour film. It lets a pure red or blue reach white too.
#define CROSSTALK 0.02f

// How far the middle channel returns to the light's own hue. The rest is film's drift, which lets
// a fire's core pass through yellow rather than pink.
#define HUE_KEPT 0.6f

typedef struct vcolor {
    vfloat r, g, b;
} vcolor;

// 1 - 1 / (1 + x/2 + x^2): a gentle toe, which deepens colours, then a long shoulder toward 1.
FORCE_INLINE vfloat curve(vfloat x) {
    vfloat rise = vf_mul(x, vf_add(x, vf_set(0.5f)));
    return vf_div(rise, vf_add(rise, vf_set(1)));
}

FORCE_INLINE vfloat brightest(vcolor c) {
    return vf_max(vf_max(c.r, c.g), c.b);
}

FORCE_INLINE vfloat darkest(vcolor c) {
    return vf_min(vf_min(c.r, c.g), c.b);
}

// A hue is where the middle channel lies between the other two. The curve moves it; mapping the
// light's range linearly onto the curve's range does not.
FORCE_INLINE vcolor tone_map(vcolor light) {
    vfloat high = brightest(light);
    vfloat low = darkest(light);
    vfloat leak = vf_mul(vf_max(vf_sub(high, vf_set(1)), vf_set(0)), vf_set(CROSSTALK));
    vcolor curved = {curve(vf_add(light.r, leak)), curve(vf_add(light.g, leak)),
                     curve(vf_add(light.b, leak))};

    vfloat bottom = darkest(curved);
    vfloat range = vf_max(vf_sub(high, low), vf_set(1e-20f));
    vfloat slope = vf_mul(vf_div(vf_sub(brightest(curved), bottom), range), vf_set(HUE_KEPT));
    vfloat base = vf_mul(bottom, vf_set(HUE_KEPT));
    vfloat drift = vf_set(1 - HUE_KEPT);
    return (vcolor){vf_mul_add(curved.r, drift, vf_mul_add(vf_sub(light.r, low), slope, base)),
                    vf_mul_add(curved.g, drift, vf_mul_add(vf_sub(light.g, low), slope, base)),
                    vf_mul_add(curved.b, drift, vf_mul_add(vf_sub(light.b, low), slope, base))};
}

// Screen-blends a tone over the background, and returns its sRGB byte. The polynomial in the fourth
// root is within 0.013 of 255 (1.055 x^(1/2.4) - 0.055).
FORCE_INLINE vint encode(vfloat tone, vfloat background, vfloat dither) {
    vfloat x = vf_mul_add(tone, vf_sub(vf_set(1), background), background);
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
    return vf_min(vf_mul(light, vf_set(settings->exposure)), vf_set(BRIGHTEST));
}

// The three bytes of some light, where the share `open` of the background shows.
FORCE_INLINE vint pack_light(vcolor light, vfloat open, vfloat dither,
                             const tone_settings *settings) {
    vcolor tone = tone_map(
        (vcolor){expose(light.r, settings), expose(light.g, settings), expose(light.b, settings)});
    vint r = encode(tone.r, vf_mul(open, vf_set(settings->background[0])), dither);
    vint g = encode(tone.g, vf_mul(open, vf_set(settings->background[1])), dither);
    vint b = encode(tone.b, vf_mul(open, vf_set(settings->background[2])), dither);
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

    for (int start = 0; start < level.width; start += BLOCK) {
        int count = MIN(BLOCK, level.width - start);
        uint32_t packed[BLOCK], covered[BLOCK];

        for (int i = 0; i < count; i += LANE_COUNT) {
            int x = start + i;
            vcolor light = load_color(red + x, level.stride);
            vfloat dither = dither_at(x, y);
            vfloat share = coverage ? vf_load(coverage + x) : vf_set(0);
            vfloat open = vf_max(vf_sub(vf_set(1), share), vf_set(0));
            vi_store(packed + i, pack_light(light, open, dither, &settings));
            if (!matter)
                continue;

            light = add_matter(light, load_color(matter + x, level.stride), share);
            vi_store(covered + i, pack_light(light, vf_set(0), dither, &settings));
        }

        pixels = settings.is_transparent
                     ? write_transparent(packed, matter ? covered : packed,
                                         coverage ? coverage + start : NULL, count, pixels)
                     : write_opaque(packed, count, pixels);
    }
}
