// Writes what a renderer chose for a scene as settings, which give the same picture in any run.
#include "render/choices.h"

#include "effect/effect.h"
#include "effect/text.h"
#include "render/camera/contrast.h"

#define FLOAT_DIGITS 9 // that read back exactly

typedef struct choice_writer {
    arena *memory;
    render_settings *settings;
    const char *prefix; // of the paths
} choice_writer;

static bool add_text(const choice_writer *out, const char *key, const char *value) {
    const char *choice = out->prefix && value
                             ? mote_format_text(out->memory, "%s.%s=%s", out->prefix, key, value)
                             : NULL;
    return choice && PUSH(out->memory, out->settings->choices, choice);
}

static bool add_number(const choice_writer *out, const char *key, float value) {
    char text[NUMBER_TEXT_SIZE];
    mote_print_number(text, FLOAT_DIGITS, value);
    return add_text(out, key, text);
}

static bool add_vector(const choice_writer *out, const char *key, mote_vec3 value) {
    char texts[3][NUMBER_TEXT_SIZE];
    mote_print_number(texts[0], FLOAT_DIGITS, value.x);
    mote_print_number(texts[1], FLOAT_DIGITS, value.y);
    mote_print_number(texts[2], FLOAT_DIGITS, value.z);
    return add_text(out, key,
                    mote_format_text(out->memory, "[%s, %s, %s]", texts[0], texts[1], texts[2]));
}

static bool add_camera(const choice_writer *out, const camera_style *style) {
    const mote_camera *camera = &out->settings->camera;
    bool is_orthographic = camera->projection == MOTE_PROJECTION_ORTHOGRAPHIC;
    bool has_target = style->has_target || style->followed >= 0;
    bool has_up = is_animated(&style->values, offsetof(camera_style, up)) ||
                  mote_vec3_distance(camera->up, vec3_of(style->up)) == 0;

    return (style->has_position || add_vector(out, "position", camera->position)) &&
           (has_target || add_vector(out, "target", camera->target)) &&
           (has_up || add_vector(out, "up", camera->up)) &&
           (!is_orthographic || style->is_orthographic ||
            add_text(out, "projection", "orthographic")) &&
           (!is_orthographic || style->height > 0 || add_number(out, "height", camera->height));
}

// A kind's name means the first layer of that kind, so a later one goes by its place in `draw`.
static const char *layer_path(arena *memory, const particle_system *system,
                              const point_style *style) {
    static const char *const kinds[] = {"sprites", "streaks", "ribbons", "plexus",
                                        "volume",  "meshes",  "liquid"};
    const point_style *first = system->styles.items;
    while (first->kind != style->kind)
        first++;

    const char *name = system->info.name;
    return first->position == style->position
               ? mote_format_text(memory, "%s.%s", name, kinds[style->kind])
               : mote_format_text(memory, "%s.draw.%d.%s", name, style->position,
                                  kinds[style->kind]);
}

static bool add_layer(const choice_writer *out, const render_layer *layer) {
    const point_style *style = layer->style;
    bool has_width = style->kind >= STYLE_STREAKS && style->kind <= STYLE_PLEXUS;
    bool has_size = style->has_size && style->size == layer->size;
    bool has_blend =
        style->has_blend || !(layer->is_dark || mote_may_be_dark(out->settings, layer));

    return (has_size || add_number(out, has_width ? "width" : "size", layer->size)) &&
           (has_blend || add_text(out, "blend", style->is_alpha ? "alpha" : "add")) &&
           (!layer->is_exposed ||
            (style->gain != 1 || is_animated(&style->values, offsetof(point_style, color))
                 ? add_number(out, "gain", style->gain * layer->gain)
                 : add_vector(out, "color", vec3_of(layer->tint))));
}

static bool add_grid_layer(choice_writer *out, const particle_system *system,
                           const render_layer *layer) {
    const grid_style *style = layer->grid;
    const char *kind = style->is_volume ? "volume" : "image";
    out->prefix = system->grid_styles.count == 1
                      ? mote_format_text(out->memory, "%s.%s", system->info.name, kind)
                      : mote_format_text(out->memory, "%s.draw.%d.%s", system->info.name,
                                         style->position, kind);

    char ends[2][NUMBER_TEXT_SIZE];
    mote_print_number(ends[0], FLOAT_DIGITS, layer->range[0]);
    mote_print_number(ends[1], FLOAT_DIGITS, layer->range[1]);
    return (style->has_range || !uses_palette(style) ||
            add_text(out, "range", mote_format_text(out->memory, "[%s, %s]", ends[0], ends[1]))) &&
           (!style->is_volume || style->extinction >= 0 ||
            add_number(out, "extinction", layer->extinction)) &&
           (!style->emission || style->glow >= 0 || add_number(out, "glow", layer->glow));
}

bool mote_list_choices(arena *memory, const mote_effect *effect, render_settings *settings) {
    choice_writer out = {memory, settings, "camera"};
    bool ok = add_camera(&out, &effect->style.camera);

    out.prefix = "render";
    ok =
        ok && (effect->style.has_exposure || add_number(&out, "exposure", settings->tone.exposure));

    for (int i = 0; ok && i < settings->layers.count; i++) {
        const render_layer *layer = &settings->layers.items[i];
        if (layer->grid)
            ok = add_grid_layer(&out, &effect->systems[layer->system], layer);
        if (!layer->style)
            continue;

        out.prefix = layer_path(memory, &effect->systems[layer->system], layer->style);
        ok = add_layer(&out, layer);
    }
    return ok;
}
