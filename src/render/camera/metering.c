// Chooses an exposure from the light at a survey's samples.
//
// That light is the sample's own sprite, and the haze of all the others. The haze is measured by
// drawing one half of the samples on a small film and reading it at the other half. Nothing here
// depends on the size of the picture that is to be made.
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

// The samples that give this share of the light get at most what they ask for. The rest may burn.
#define METERED_SHARE 0.25

typedef struct meter {
    const view *eye;
    hdr_framebuffer canvas;
    painter *brush;
    weighted *readings;
    int count;
} meter;

static void draw_swatch(meter *gauge, const swatch *part) {
    sprite_set sprites = part->sprites;
    for (int channel = 0; channel < 3; channel++)
        sprites.tint[channel] *= 2 * part->stands_for;
    mote_draw_sprites(gauge->brush, gauge->eye, &sprites);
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
static float haze_at(const meter *gauge, mote_vec3 point, float scale) {
    const framebuffer_level *level = &gauge->canvas.levels[0];
    mote_vec3 offset = mote_vec3_sub(point, gauge->eye->position);
    float width = (float)level->width;
    float height = (float)level->height;
    float x = width / 2 + mote_vec3_dot(offset, gauge->eye->right) * scale * height;
    float y = height / 2 - mote_vec3_dot(offset, gauge->eye->up) * scale * height;
    if (!(scale > 0 && x >= 0 && x < width && y >= 0 && y < height))
        return -1;
    return light_at(level, (int)x, (int)y);
}

static void read_swatch(meter *gauge, const swatch *part, float mean) {
    const sprite_set *sprites = &part->sprites;
    for (int row = 0; row < sprites->count; row++) {
        mote_vec3 point = sample_position(sprites, row);
        float scale = view_scale_at(gauge->eye, point);
        float haze = haze_at(gauge, point, scale);
        if (haze < 0)
            continue;

        // A splat peaks at 5 r^2 / R^2 of its colour, and R^2 is 3 r^2 unless that is too small.
        float radius = sample_radius(sprites, row);
        float resolved = radius * scale * REFERENCE_HEIGHT / SPLAT_MIN_RADIUS;
        float brightness = brightness_of(sprites, row);
        float peak = brightness * 5 * MIN(resolved * resolved, 1.0f / 3);

        // Weighed by the light given off, so that a point that passes the lens does not rule.
        float weight = part->stands_for * brightness * radius * radius;
        float light = MAX(MAX(mean / MEAN_LEVEL, haze / HAZE_LEVEL), peak / SPRITE_LEVEL);
        gauge->readings[gauge->count++] = (weighted){light, MIN(weight, 1e30f)};
    }
}

static void read_moment(meter *gauge, const swatch *parts, int count) {
    for (int half = 0; half < 2; half++) {
        mote_framebuffer_clear(&gauge->canvas);
        for (int i = 0; i < count; i++)
            if (parts[i].half != half)
                draw_swatch(gauge, &parts[i]);

        mote_framebuffer_flatten(&gauge->canvas);
        float mean = mean_light(&gauge->canvas.levels[0]);
        for (int i = 0; i < count; i++)
            if (parts[i].half == half)
                read_swatch(gauge, &parts[i], mean);
    }
}

static float read_survey(meter *gauge, const survey *samples) {
    const swatch *parts = samples->swatches.items;
    for (int first = 0, end = 0; first < samples->swatches.count; first = end) {
        while (end < samples->swatches.count && parts[end].moment == parts[first].moment)
            end++;
        read_moment(gauge, parts + first, end - first);
    }

    float light = mote_percentile(gauge->readings, gauge->count, METERED_SHARE);
    return light > 0 ? mote_clamp(1 / light, 1e-18f, 1e18f) : 1;
}

bool mote_survey_expose(survey *samples, mote_context *context, const view *eye, float aspect,
                        float *exposure) {
    meter gauge = {.eye = eye};
    gauge.readings = NEW_ARRAY(&samples->memory, weighted, samples->sample_count);

    float height = ceilf(sqrtf(METER_PIXELS / aspect));
    int width = (int)mote_clamp(ceilf(height * aspect), 1, FRAMEBUFFER_MAX_SIZE);
    if (gauge.readings && mote_framebuffer_create(&gauge.canvas, context, width, (int)height))
        gauge.brush = mote_painter_create(&gauge.canvas);

    bool ok = gauge.brush != NULL;
    if (ok)
        *exposure = read_survey(&gauge, samples);

    mote_painter_destroy(gauge.brush);
    mote_framebuffer_release(&gauge.canvas);
    return ok;
}
