// The textures of cards: built-in shapes, and images cut into frames.
#include "render/geometry/textures.h"

#include "math/color.h"
#include "mote/noise.h"

// A built-in shape is white, or shaded in greys. `at` runs from -1 to 1 both ways.
typedef struct ink {
    float opacity;
    float grey;
} ink;

typedef ink shape_function(mote_vec2 at, int frame);

#define SMOKE_FRAMES 8
#define FLAME_FRAMES 16

// 1 well inside an outline and 0 on it, so that no shape is cut by the edge of its card.
static float inside(float distance) {
    return mote_smoothstep(0, 0.04f, distance);
}

// Falls off as the glare around a lamp does.
static float glare(float distance, float core) {
    float window = MAX(1 - distance * distance, 0);
    return window * window * core * core / (distance * distance + core * core);
}

static ink glow(mote_vec2 at, int frame) {
    (void)frame;
    return (ink){glare(mote_vec2_length(at), 0.2f), 1};
}

static ink disc(mote_vec2 at, int frame) {
    (void)frame;
    return (ink){inside(1 - mote_vec2_length(at)), 1};
}

static ink ring(mote_vec2 at, int frame) {
    (void)frame;
    float radius = mote_vec2_length(at);
    return (ink){
        mote_smoothstep(0, 1, radius > 0.9f ? (1 - radius) / 0.1f : (radius - 0.7f) / 0.2f), 1};
}

static ink square(mote_vec2 at, int frame) {
    (void)frame;
    return (ink){inside(1 - fabsf(at.x)) * inside(1 - fabsf(at.y)), 1};
}

static float ray(float along, float across, float length) {
    float left = MAX(1 - fabsf(along) / length, 0);
    float width = 0.012f + 0.03f * left * left;
    return left * left * mote_exp(-across * across / (width * width));
}

static ink star(mote_vec2 at, int frame) {
    (void)frame;
    float rising = 0.7071f * (at.x + at.y);
    float falling = 0.7071f * (at.x - at.y);
    float rays = ray(at.x, at.y, 1) + ray(at.y, at.x, 1) +
                 0.4f * (ray(rising, falling, 0.55f) + ray(falling, rising, 0.55f));
    return (ink){1 - (1 - MIN(rays, 1)) * (1 - glare(mote_vec2_length(at), 0.1f)), 1};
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
static ink smoke(mote_vec2 at, int frame) {
    float window = 1 - mote_vec2_length_squared(at);
    if (window <= 0)
        return (ink){0, 1};

    uint32_t seed = 16 * (uint32_t)frame;
    float billows = wisps(mote_vec2_scale(at, 0.9f), 0, 5, seed);
    float body = mote_smoothstep(0, 1.2f, 1.05f - mote_vec2_length(at) + 0.55f * billows);
    return (ink){body * mote_smoothstep(0, 0.6f, window), mote_clamp(0.9f + 0.15f * billows, 0, 1)};
}

// Tongues that point up, along the creases of a noise that is drawn out and wavers.
static ink flame(mote_vec2 at, int frame) {
    float window = 1 - mote_vec2_length_squared(at);
    if (window <= 0)
        return (ink){0, 1};

    float phase = 2 * MOTE_PI * (float)frame / FLAME_FRAMES;
    float height = (at.y + 1) / 2;
    float across =
        at.x + 0.45f * height * wisps(mote_vec2_make(0.6f * at.x, 0.8f * at.y), phase, 2, 1);
    float width = 1.9f * sqrtf(height) * (1 - height) + 0.02f;
    float crease = fabsf(wisps(mote_vec2_make(0.9f * across, 0.4f * at.y), phase, 2, 7));
    float body = mote_smoothstep(0, 1, 1 - fabsf(across) / width - 0.5f * height * crease);
    return (ink){body * mote_smoothstep(0, 0.7f, window) * (0.1f + 0.9f * mote_exp(-4 * crease)),
                 1};
}

static const struct {
    shape_function *paint;
    int side;
    int frames;
} shapes[] = {
    [SHAPE_GLOW] = {glow, 128, 1},
    [SHAPE_DISC] = {disc, 128, 1},
    [SHAPE_RING] = {ring, 128, 1},
    [SHAPE_SQUARE] = {square, 128, 1},
    [SHAPE_STAR] = {star, 128, 1},
    [SHAPE_SMOKE] = {smoke, 64, SMOKE_FRAMES},
    [SHAPE_FLAME] = {flame, 64, FLAME_FRAMES},
};

static mote_vec4 shape_texel(const point_style *look, const mote_texture *of, int frame, int x,
                             int y) {
    mote_vec2 at = {(float)(2 * x + 1) / (float)of->width - 1,
                    (float)(2 * y + 1) / (float)of->height - 1};
    ink found = shapes[look->shape].paint(at, frame);
    float light = found.opacity * found.grey;
    return mote_vec4_make(light, light, light, found.opacity);
}

// Frames are read as text is, from the top left. A grey image with no alpha is a mask.
static mote_vec4 image_texel(const point_style *look, const mote_texture *of, int frame, int x,
                             int y) {
    const flipbook *stream = &look->frames;
    float *const *channels = look->image.channels;
    int row = (stream->rows - 1 - frame / stream->columns) * of->height + y;
    int at = row * look->image.size[0] + frame % stream->columns * of->width + x;

    float color[3];
    for (int k = 0; k < 3; k++)
        color[k] = channels[k] ? mote_srgb_to_linear(mote_clamp(channels[k][at], 0, 1)) : 0;
    if (!channels[3])
        return mote_vec4_make(color[0], color[1], color[2],
                              channels[0] == channels[1] ? color[0] : 1);

    float alpha = channels[3][at];
    return mote_vec4_make(color[0] * alpha, color[1] * alpha, color[2] * alpha, alpha);
}

bool mote_make_texture(arena *memory, const point_style *look, mote_texture *made) {
    const flipbook *stream = &look->frames;
    bool is_image = look->shape == SHAPE_FROM_FILE;
    if (is_image)
        *made = (mote_texture){look->image.size[0] / stream->columns,
                               look->image.size[1] / stream->rows, stream->columns * stream->rows,
                               NULL};
    else
        *made = (mote_texture){shapes[look->shape].side, shapes[look->shape].side,
                               shapes[look->shape].frames, NULL};

    mote_vec4 *texel =
        NEW_ARRAY(memory, mote_vec4, (size_t)made->width * made->height * made->frames);
    made->texels = texel;
    for (int frame = 0; texel && frame < made->frames; frame++)
        for (int y = 0; y < made->height; y++)
            for (int x = 0; x < made->width; x++)
                *texel++ = (is_image ? image_texel : shape_texel)(look, made, frame, x, y);
    return made->texels != NULL;
}
