// The textures of cards: built-in shapes, and images cut into frames.
#include "render/geometry/textures.h"

#include "base/checksum.h"
#include "base/shared.h"
#include "math/color.h"
#include "mote/noise.h"

// A built-in shape is white, or shaded in greys. `at` runs from -1 to 1 both ways.
typedef struct shape_sample {
    float opacity;
    float grey;
} shape_sample;

typedef shape_sample shape_function(mote_vec2 at, int frame);

#define SMOKE_FRAMES 8
#define FLAME_FRAMES 16
#define BIRD_FRAMES 8
#define BOKEH_SIDE 128 // texels

// 1 well inside an outline and 0 on it, so that no shape is cut by the edge of its card.
static float inside(float distance) {
    return mote_smoothstep(0, 0.04f, distance);
}

// Falls off as the glare around a lamp does.
static float glare(float distance, float core) {
    float window = MAX(1 - distance * distance, 0);
    return window * window * core * core / (distance * distance + core * core);
}

static shape_sample spot(mote_vec2 at, int frame) {
    (void)frame;
    float window = MAX(1 - mote_vec2_length_squared(at), 0);
    return (shape_sample){window * window * window * window, 1};
}

static shape_sample glow(mote_vec2 at, int frame) {
    (void)frame;
    return (shape_sample){glare(mote_vec2_length(at), 0.2f), 1};
}

static shape_sample disc(mote_vec2 at, int frame) {
    (void)frame;
    return (shape_sample){inside(1 - mote_vec2_length(at)), 1};
}

static shape_sample ring(mote_vec2 at, int frame) {
    (void)frame;
    float radius = mote_vec2_length(at);
    return (shape_sample){
        mote_smoothstep(0, 1, radius > 0.9f ? (1 - radius) / 0.1f : (radius - 0.7f) / 0.2f), 1};
}

static shape_sample square(mote_vec2 at, int frame) {
    (void)at, (void)frame;
    return (shape_sample){1, 1};
}

static float ray(float along, float across, float length) {
    float left = MAX(1 - fabsf(along) / length, 0);
    float width = 0.012f + 0.03f * left * left;
    return left * left * mote_exp(-across * across / (width * width));
}

static shape_sample star(mote_vec2 at, int frame) {
    (void)frame;
    float rising = 0.7071f * (at.x + at.y);
    float falling = 0.7071f * (at.x - at.y);
    float rays = ray(at.x, at.y, 1) + ray(at.y, at.x, 1) +
                 0.4f * (ray(rising, falling, 0.55f) + ray(falling, rising, 0.55f));
    return (shape_sample){1 - (1 - MIN(rays, 1)) * (1 - glare(mote_vec2_length(at), 0.1f)), 1};
}

// From about -1 to 1. It repeats as `phase` passes 2 pi.
static float wisps(mote_vec2 at, float phase, int octaves, uint32_t seed) {
    mote_vec4 point = {at.x, at.y, 0.4f * mote_cos(phase), 0.4f * mote_sin(phase)};
    float sum = 0;
    float weight = 1;
    for (int i = 0; i < octaves; i++, weight *= 0.55f) {
        sum += weight * mote_simplex_noise4(point, seed + (uint32_t)i);
        point = mote_vec4_scale(point, 2);
    }
    return sum;
}

// A ragged puff: noise bends its outline, and finer noise thins and shades it.
static shape_sample smoke(mote_vec2 at, int frame) {
    float window = 1 - mote_vec2_length_squared(at);
    if (window <= 0)
        return (shape_sample){0, 1};

    uint32_t seed = 16 * (uint32_t)frame;
    float billows = wisps(mote_vec2_scale(at, 0.9f), 0, 5, seed);
    float body = mote_smoothstep(0, 1.2f, 1.05f - mote_vec2_length(at) + 0.55f * billows);
    return (shape_sample){body * mote_smoothstep(0, 0.6f, window),
                          mote_clamp(0.9f + 0.15f * billows, 0, 1)};
}

// Tongues that point up, along the creases of a noise that is drawn out and wavers.
static shape_sample flame(mote_vec2 at, int frame) {
    float window = 1 - mote_vec2_length_squared(at);
    if (window <= 0)
        return (shape_sample){0, 1};

    float phase = 2 * MOTE_PI * (float)frame / FLAME_FRAMES;
    float height = (at.y + 1) / 2;
    float across =
        at.x + 0.45f * height * wisps(mote_vec2_make(0.6f * at.x, 0.8f * at.y), phase, 2, 1);
    float width = 1.9f * sqrtf(height) * (1 - height) + 0.02f;
    float crease = fabsf(wisps(mote_vec2_make(0.9f * across, 0.4f * at.y), phase, 2, 7));
    float body = mote_smoothstep(0, 1, 1 - fabsf(across) / width - 0.5f * height * crease);
    return (shape_sample){
        body * mote_smoothstep(0, 0.7f, window) * (0.1f + 0.9f * mote_exp(-4 * crease)), 1};
}

// Seen from above, with its beak to the right. Its wings look shortest at the ends of their beat,
// and sweep back as they rise.
static shape_sample bird(mote_vec2 at, int frame) {
    float phase = 2 * MOTE_PI * (float)frame / BIRD_FRAMES;
    float out = fabsf(at.y) / (0.72f + 0.24f * mote_cos(phase));
    float lead = 0.26f + 0.3f * out - (0.72f + 0.2f * mote_sin(phase)) * out * out;
    float wing = MIN(lead - at.x, at.x - lead + 0.46f * (1 - out * out));
    float body =
        0.12f * (1 - mote_vec2_length(mote_vec2_make((at.x - 0.08f) / 0.5f, at.y / 0.12f)));
    float tail = MIN(MIN(at.x + 0.62f, -at.x), 0.02f - 0.2f * at.x - fabsf(at.y));
    return (shape_sample){inside(MAX(MAX(wing, body), tail) + 0.02f), 1};
}

static const struct {
    shape_function *paint;
    int side;
    int frames;
} shapes[] = {
    [SHAPE_SPOT] = {spot, 64, 1},
    [SHAPE_GLOW] = {glow, 128, 1},
    [SHAPE_DISC] = {disc, 128, 1},
    [SHAPE_RING] = {ring, 128, 1},
    [SHAPE_SQUARE] = {square, 1, 1},
    [SHAPE_STAR] = {star, 128, 1},
    [SHAPE_SMOKE] = {smoke, 64, SMOKE_FRAMES},
    [SHAPE_FLAME] = {flame, 64, FLAME_FRAMES},
    [SHAPE_BIRD] = {bird, 64, BIRD_FRAMES},
};

static mote_vec4 shape_texel(card_shape shape, const mote_texture *texture, int frame, int x,
                             int y) {
    mote_vec2 at = {(float)(2 * x + 1) / (float)texture->width - 1,
                    (float)(2 * y + 1) / (float)texture->height - 1};
    shape_sample found = shapes[shape].paint(at, frame);
    float light = found.opacity * found.grey;
    return mote_vec4_make(light, light, light, found.opacity);
}

// A texel is stored in 16 bits up to its texture's peak, so a higher one would band the dark parts.
#define BRIGHTEST_TEXEL 256.0f

// Frames are in reading order, from the top left. A grey image with no alpha is a mask.
static mote_vec4 image_texel(const point_style *style, const mote_texture *texture, int frame,
                             int x, int y) {
    const flipbook *sheet = &style->frames;
    const sprite_image *image = &style->image;
    int row = (sheet->rows - 1 - frame / sheet->columns) * texture->height + y;
    int at = row * style->image.size[0] + frame % sheet->columns * texture->width + x;

    bool is_linear = style->image.is_linear;
    float brightest = is_linear ? BRIGHTEST_TEXEL : 1;
    float color[3];
    for (int k = 0; k < 3; k++) {
        float value = image->channels[k] ? mote_clamp(image_value(image, k, at), 0, brightest) : 0;
        color[k] = is_linear ? value : mote_srgb_to_linear(value);
    }
    if (!image->channels[3])
        return mote_vec4_make(color[0], color[1], color[2], image->is_grey ? MIN(color[0], 1) : 1);

    float alpha = mote_clamp(image_value(image, 3, at), 0, 1);
    float weight = is_linear ? 1 : alpha;
    return mote_vec4_make(color[0] * weight, color[1] * weight, color[2] * weight, alpha);
}

// All that decides the texels.
typedef struct texture_recipe {
    const point_style *style;
    card_shape shape;
    mote_texture texture;
} texture_recipe;

static void paint_texture(void *block, const void *argument) {
    const texture_recipe *recipe = argument;
    const mote_texture *out = &recipe->texture;
    mote_vec4 *texel = block;
    for (int frame = 0; frame < out->frames; frame++)
        for (int y = 0; y < out->height; y++)
            for (int x = 0; x < out->width; x++)
                *texel++ = recipe->shape == SHAPE_FROM_FILE
                               ? image_texel(recipe->style, out, frame, x, y)
                               : shape_texel(recipe->shape, out, frame, x, y);
}

// A disc stands in for a texture of the host's.
bool mote_make_texture(arena *memory, const point_style *style, mote_texture *out) {
    const flipbook *sheet = &style->frames;
    const sprite_image *image = &style->image;
    int frames = sheet->columns * sheet->rows;
    if (image->name)
        *out = (mote_texture){image->size[0], image->size[1], frames, NULL};
    else if (style->shape == SHAPE_FROM_FILE)
        *out = (mote_texture){image->size[0] / sheet->columns, image->size[1] / sheet->rows, frames,
                              NULL};
    else
        *out = (mote_texture){shapes[style->shape].side, shapes[style->shape].side,
                              shapes[style->shape].frames, NULL};

    card_shape stand_in = style->kind == STYLE_MESHES ? SHAPE_SQUARE : SHAPE_DISC;
    texture_recipe recipe = {style, image->name ? stand_in : style->shape, *out};
    const int layout[] = {(int)recipe.shape, out->width, out->height, out->frames, image->size[0]};
    size_t size = (size_t)out->width * out->height * out->frames * sizeof(mote_vec4);
    out->texels = mote_arena_share(memory, mote_checksum(image->digest, layout, sizeof layout),
                                   size, paint_texture, &recipe);
    return out->texels != NULL;
}

// From 0 in the middle of an aperture to 1 on its outline, squared. Its corners reach the circle.
static float aperture_gauge(mote_vec2 at, int sides, float angularity) {
    float flat = 0;
    for (int i = 0; sides > 1 && i < sides; i++) {
        float angle = 2 * MOTE_PI * (float)i / (float)sides + 0.2f;
        flat = MAX(flat, mote_vec2_dot(at, mote_vec2_from_angle(angle)) /
                             mote_cos(MOTE_PI / (float)sides));
    }
    return mote_lerp(mote_vec2_length_squared(at), flat * flat, sides > 1 ? angularity : 0);
}

// Frame f is (1 - r^2^(f + 1))^4, scaled to hold the light of the first.
static void paint_bokeh(void *block, const void *argument) {
    const int count = BOKEH_SIDE * BOKEH_SIDE;
    mote_vec4 *texels = block;
    for (int frame = 0; frame < BOKEH_FRAMES; frame++, texels += count) {
        double sum = 0;
        for (int i = 0; i < count; i++) {
            int x = i % BOKEH_SIDE, y = i / BOKEH_SIDE;
            mote_vec2 at = {(float)(2 * x + 1) / BOKEH_SIDE - 1,
                            (float)(2 * y + 1) / BOKEH_SIDE - 1};
            float power =
                MIN(aperture_gauge(at, *(const int *)argument, MIN((float)frame / 2, 0.9f)), 1);
            for (int k = 0; k < frame; k++)
                power *= power > 1e-9f ? power : 0;
            float window = (1 - power) * (1 - power);
            sum += texels[i].w = window * window;
        }

        for (int i = 0; i < count; i++) {
            float value = MIN(texels[i].w * (float)(count / sum * MOTE_PI / 20), 1);
            texels[i] = mote_vec4_make(value, value, value, value);
        }
    }
}

bool mote_make_bokeh(arena *memory, int sides, mote_texture *out) {
    size_t size = BOKEH_SIDE * BOKEH_SIDE * BOKEH_FRAMES * sizeof(mote_vec4);
    *out = (mote_texture){BOKEH_SIDE, BOKEH_SIDE, BOKEH_FRAMES,
                          mote_arena_share(memory, mote_checksum(0, &sides, sizeof sides), size,
                                           paint_bokeh, &sides)};
    return out->texels != NULL;
}

// The share of a coarse texel that a fine one covers, along one axis. Sizes may be odd.
static float overlap(int fine, int fine_size, int coarse, int coarse_size) {
    int64_t low = MAX((int64_t)fine * coarse_size, (int64_t)coarse * fine_size);
    int64_t high = MIN((int64_t)(fine + 1) * coarse_size, (int64_t)(coarse + 1) * fine_size);
    return high > low ? (float)(high - low) / (float)fine_size : 0;
}

static mote_vec4 average(const mote_texture *fine, const mote_texture *coarse, int frame, int x,
                         int y) {
    const mote_vec4 *texels = fine->texels + (size_t)frame * fine->width * fine->height;
    mote_vec4 sum = {0};
    for (int row = 2 * y; row < MIN(2 * y + 3, fine->height); row++)
        for (int column = 2 * x; column < MIN(2 * x + 3, fine->width); column++)
            sum = mote_vec4_add_scaled(sum, texels[row * fine->width + column],
                                       overlap(row, fine->height, y, coarse->height) *
                                           overlap(column, fine->width, x, coarse->width));
    return sum;
}

bool mote_halve_texture(arena *memory, const mote_texture *fine, mote_texture *coarse) {
    *coarse = (mote_texture){MAX(fine->width / 2, 1), MAX(fine->height / 2, 1), fine->frames, NULL};
    mote_vec4 *texel =
        NEW_ARRAY(memory, mote_vec4, (size_t)coarse->width * coarse->height * fine->frames);
    coarse->texels = texel;

    for (int frame = 0; texel && frame < fine->frames; frame++)
        for (int y = 0; y < coarse->height; y++)
            for (int x = 0; x < coarse->width; x++)
                *texel++ = average(fine, coarse, frame, x, y);
    return coarse->texels != NULL;
}
