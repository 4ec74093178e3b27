// Finds the layers that are darker than their background, which additive light cannot show.
#include "render/camera/contrast.h"

#include "render/geometry/textures.h"

#define MIDDLE_GREY 0.18f

// A dimmer background than that still shows black, if its brightest channel has this much.
#define DIM_BACKGROUND 0.05f
#define NEARLY_BLACK 0.02f

// A dark sprite grows until it is a clear dot, but not so far that a cloud of them turns solid.
#define CLEAR_DOT (1.0f / 240) // picture heights
#define LEAST_GROWTH 3
#define MOST_GROWTH 5

// Of Rec. 709.
static float luminance(mote_vec3 color) {
    return mote_vec3_dot(color, mote_vec3_make(0.2126f, 0.7152f, 0.0722f));
}

// A layer is dark if `share` of its particles have at most this luminance.
typedef struct darkness {
    float luminance;
    double share; // 0 if no layer can be dark
} darkness;

static bool is_light(const render_settings *settings) {
    return luminance(vec3_of(settings->tone.background)) >= MIDDLE_GREY;
}

// On a dim or transparent background, added light shows all but black. A glow often fades to black,
// and under a stated exposure a faint colour may be meant to add up.
static darkness darkness_on(const render_settings *settings) {
    mote_vec3 behind = vec3_of(settings->tone.background);
    if (is_light(settings))
        return (darkness){luminance(behind), 0.1};

    bool shows_black =
        settings->tone.is_transparent || MAX(MAX(behind.x, behind.y), behind.z) >= DIM_BACKGROUND;
    return (darkness){NEARLY_BLACK, shows_black && !settings->style.has_exposure ? 0.9 : 0};
}

// A colour image with no alpha may be a glow on black, which only additive blending leaves out.
bool mote_may_be_dark(const render_settings *settings, const render_layer *layer) {
    const point_style *style = layer->style;
    if (!style || style->kind > STYLE_PLEXUS || darkness_on(settings).share == 0)
        return false;

    const sprite_image *image = &style->image;
    bool is_opaque = image->channels[0] && !image->channels[3] && !image->is_grey;
    return style->is_alpha ? is_light(settings) : !style->has_blend && !is_opaque;
}

// Multiplies `color` by the mean colour of what shows of the layer's image.
static bool apply_texture(arena *memory, const point_style *style, mote_vec3 *color) {
    mote_texture image;
    if (style->shape != SHAPE_FROM_FILE)
        return true;
    if (!mote_make_texture(memory, style, &image))
        return false;

    double sums[4] = {0};
    for (int i = 0; i < image.width * image.height * image.frames; i++) {
        sums[0] += image.texels[i].x;
        sums[1] += image.texels[i].y;
        sums[2] += image.texels[i].z;
        sums[3] += image.texels[i].w;
    }
    mote_vec3 mean = {(float)(sums[0] / sums[3]), (float)(sums[1] / sums[3]),
                      (float)(sums[2] / sums[3])};
    *color = mote_vec3_mul(*color, mean);
    return true;
}

// With no samples the colours are unknown. On a light background, only alpha blending is then sure
// to show them.
static bool has_dark_samples(const render_settings *settings, const framing_samples *samples,
                             int layer, mote_vec3 tint) {
    darkness limit = darkness_on(settings);
    double dark = 0, total = 0;
    for (int i = 0; i < samples->sets.count; i++) {
        const sample_set *set = &samples->sets.items[i];
        const float *const *colors = set->sprites.color;
        for (int row = 0; set->layer == layer && row < set->sprites.count; row++) {
            mote_vec3 color = {colors[0][row], colors[1][row], colors[2][row]};
            double weight = set->points_per_sample * MIN(sample_factor(colors[3], row), 1);
            dark += luminance(mote_vec3_mul(color, tint)) <= limit.luminance ? weight : 0;
            total += weight;
        }
    }
    return total > 0 ? dark >= limit.share * total : is_light(settings);
}

bool mote_find_dark_layers(render_settings *settings, const mote_effect *effect,
                           framing_samples *samples) {
    for (int i = 0; i < settings->layers.count; i++) {
        render_layer *layer = &settings->layers.items[i];
        if (!mote_may_be_dark(settings, layer))
            continue;

        // The tint has the style's alpha multiplied in.
        mote_vec3 tint = vec3_of(layer->style->has_color ? layer->style->color : layer->tint);
        if (!apply_texture(&samples->memory, layer->style, &tint))
            return false;

        layer->is_dark = mote_has_own_color(effect, layer->system)
                             ? has_dark_samples(settings, samples, i, tint)
                             : luminance(tint) <= darkness_on(settings).luminance;
    }
    return true;
}

float mote_dark_size(const render_layer *layer, float usual, float picture_height) {
    float size = MAX(layer->size, MIN(MOST_GROWTH * usual, CLEAR_DOT * picture_height));
    if (layer->automatic)
        size = MAX(size, MIN(LEAST_GROWTH * usual, WIDEST_SPRITE * picture_height));
    return size;
}
