// Automatic exposure: meters the light at the framing samples.
//
// The light at a sample is its own sprite plus the haze of all the others. The haze is measured by
// drawing one half of the samples into a small framebuffer and reading it at the other half.
// Nothing here depends on the size of the final picture.
#include "render/camera/samples.h"

#include "render/camera/percentile.h"
#include "render/software/splat.h"

#define METER_PIXELS (160 * 90)

// A sprite smaller than a pixel is judged as it would look in a picture this high.
#define REFERENCE_HEIGHT 720

// A sample asks for the most exposure that keeps the picture's mean, the haze around it and its
// own peak within these levels. They are before the tone curve, which takes 1 to 0.6.
#define MEAN_LEVEL 0.19f
#define HAZE_LEVEL 1.8f
#define SPRITE_LEVEL 4.0f

// The samples that give this share of the light get at most the exposure that they ask for. The
// rest may be overexposed.
#define METERED_SHARE 0.25

typedef struct light_meter {
    const view *eye;
    hdr_framebuffer framebuffer;
    sprite_pass *sprite_pass;
    weighted *readings;
    int count;
} light_meter;

static void draw_set(light_meter *meter, const sample_set *set) {
    sprite_set sprites = set->sprites;
    for (int channel = 0; channel < 3; channel++)
        sprites.tint[channel] *= 2 * set->points_per_sample;
    mote_draw_sprites(meter->sprite_pass, meter->eye, &sprites);
}

static float brightness_of(const sprite_set *sprites, int row) {
    float brightest = 0;
    for (int channel = 0; channel < 3; channel++) {
        float light = sprites->tint[channel] * sample_factor(sprites->color[channel], row);
        brightest = MAX(brightest, light);
    }
    return brightest * sample_factor(sprites->color[3], row);
}

static float light_at(const framebuffer_level *level, int x, int y) {
    const float *red = framebuffer_row(level, y) + x;
    return MAX(MAX(red[0], red[level->stride]), red[2 * level->stride]);
}

static float mean_light(const framebuffer_level *level) {
    double sum = 0;
    for (int y = 0; y < level->height; y++)
        for (int x = 0; x < level->width; x++)
            sum += light_at(level, x, y);
    return (float)(sum / level->width / level->height);
}

// Negative if the point is out of sight.
static float haze_at(const light_meter *meter, mote_vec3 point, float scale) {
    const framebuffer_level *level = &meter->framebuffer.levels[0];
    mote_vec3 offset = mote_vec3_sub(point, meter->eye->position);
    float width = (float)level->width;
    float height = (float)level->height;
    float x = width / 2 + mote_vec3_dot(offset, meter->eye->right) * scale * height;
    float y = height / 2 - mote_vec3_dot(offset, meter->eye->up) * scale * height;
    if (!(scale > 0 && x >= 0 && x < width && y >= 0 && y < height))
        return -1;
    return light_at(level, (int)x, (int)y);
}

static void read_set(light_meter *meter, const sample_set *set, float mean) {
    const sprite_set *sprites = &set->sprites;
    for (int row = 0; row < sprites->count; row++) {
        mote_vec3 point = sample_position(sprites, row);
        float scale = view_scale_at(meter->eye, point);
        float haze = haze_at(meter, point, scale);
        if (haze < 0)
            continue;

        // A splat peaks at 5 r^2 / R^2 of its colour, and R^2 is 3 r^2 unless that is too small.
        float radius = sample_radius(sprites, row);
        float resolved = radius * scale * REFERENCE_HEIGHT / SPLAT_MIN_RADIUS;
        float brightness = brightness_of(sprites, row);
        float peak = brightness * 5 * MIN(resolved * resolved, 1.0f / 3);

        // Weighted by the light emitted, so that a particle close to the lens does not dominate.
        float weight = set->points_per_sample * brightness * radius * radius;
        float light = MAX(MAX(mean / MEAN_LEVEL, haze / HAZE_LEVEL), peak / SPRITE_LEVEL);
        meter->readings[meter->count++] = (weighted){light, MIN(weight, 1e30f)};
    }
}

static void read_moment(light_meter *meter, const sample_set *sets, int count) {
    for (int half = 0; half < 2; half++) {
        mote_framebuffer_clear(&meter->framebuffer);
        for (int i = 0; i < count; i++)
            if (sets[i].half != half)
                draw_set(meter, &sets[i]);

        mote_framebuffer_flatten(&meter->framebuffer);
        float mean = mean_light(&meter->framebuffer.levels[0]);
        for (int i = 0; i < count; i++)
            if (sets[i].half == half)
                read_set(meter, &sets[i], mean);
    }
}

static float meter_samples(light_meter *meter, const framing_samples *samples) {
    const sample_set *sets = samples->sets.items;
    for (int first = 0, end = 0; first < samples->sets.count; first = end) {
        while (end < samples->sets.count && sets[end].moment == sets[first].moment)
            end++;
        read_moment(meter, sets + first, end - first);
    }

    float light = mote_percentile(meter->readings, meter->count, METERED_SHARE);
    return light > 0 ? mote_clamp(1 / light, 1e-18f, 1e18f) : 1;
}

bool mote_auto_expose(framing_samples *samples, mote_context *context, const view *eye,
                      float aspect, float *exposure) {
    light_meter meter = {.eye = eye};
    meter.readings = NEW_ARRAY(&samples->memory, weighted, samples->sample_count);

    float height = ceilf(sqrtf(METER_PIXELS / aspect));
    int width = (int)mote_clamp(ceilf(height * aspect), 1, FRAMEBUFFER_MAX_SIZE);
    if (meter.readings && mote_framebuffer_create(&meter.framebuffer, context, width, (int)height))
        meter.sprite_pass = mote_sprite_pass_create(&meter.framebuffer);

    bool ok = meter.sprite_pass != NULL;
    if (ok)
        *exposure = meter_samples(&meter, samples);

    mote_sprite_pass_destroy(meter.sprite_pass);
    mote_framebuffer_release(&meter.framebuffer);
    return ok;
}
