// Chooses the render settings: takes what the scene specifies, and fits the rest to a thinned
// pre-run of the sim.
#include "render/settings.h"

#include "effect/selection.h"
#include "render/camera/contrast.h"
#include "render/camera/crowd_view.h"
#include "render/camera/grid_view.h"
#include "render/camera/rig.h"
#include "render/camera/samples.h"
#include "render/choices.h"
#include "render/geometry/grid_layers.h"
#include "render/point_set.h"
#include "render/style_values.h"

// The pre-run samples a video at a few moments a second. More moments means fewer particles in
// each.
#define MOMENTS_PER_SECOND 5
#define MIN_MOMENTS 25
#define MAX_MOMENTS 100
#define PRE_RUN_SAMPLES 200000 // of each system

// For metering, a streak with no width of its own is this many widths long, and so is a trail.
#define DEFAULT_STRETCH 8.0f
#define TRAIL_STRETCH 24.0f

#define DISC_SPACINGS 1.5f // across each of the discs that stand in for a liquid

// For each style: its automatic size relative to that of sprites, and the linear tint of particles
// with no colour at all. The additive styles' tint has enough red and green to turn white where
// particles are dense.
static const struct {
    float size;
    float tint[3];
} defaults[] = {
    [STYLE_SPRITES] = {1, {0.16f, 0.42f, 1.0f}},   [STYLE_STREAKS] = {1, {0.16f, 0.42f, 1.0f}},
    [STYLE_RIBBONS] = {2, {0.16f, 0.42f, 1.0f}},   [STYLE_VOLUME] = {14, {0.8f, 0.8f, 0.8f}},
    [STYLE_MESHES] = {2, {0.5f, 0.6f, 0.8f}},      [STYLE_LIQUID] = {2, {0.02f, 0.22f, 0.36f}},
    [STYLE_PLEXUS] = {0.3f, {0.16f, 0.42f, 1.0f}},
};

// Additive light piles up without bound, so it is metered. Lit and alpha-blended styles show their
// own colour.
static bool is_metered(const render_layer *layer) {
    return layer->style && !layer->style->is_alpha && layer->style->kind <= STYLE_STREAKS;
}

bool mote_has_own_color(const mote_effect *effect, int system) {
    return find_column(&effect->systems[system], "Cd.r") != NO_COLUMN;
}

static void update_points(render_layer *layer, const mote_sim *sim, double time) {
    point_style *style = layer->style;
    mote_apply_style_values(&style->values, sim, time, 0, style);
    if (style->has_size)
        layer->size = style->size * layer->size_gain;

    bool is_colored = style->has_color || style->shape == SHAPE_FROM_FILE ||
                      sim->effect->systems[layer->system].looks.color[0] != NO_COLUMN;
    float alpha = style->kind >= STYLE_MESHES
                      ? 1
                      : mote_clamp(style->color[3], 0, layer->limits_alpha ? 1 : BRIGHTEST);
    for (int k = 0; k < 3; k++)
        layer->tint[k] = (is_colored ? style->color[k] * alpha : defaults[style->kind].tint[k]) *
                         (style->gain * layer->gain);
}

void mote_liquid_to_sprites(render_layer *layer) {
    point_style *style = layer->style;
    if (!style->has_color)
        memcpy(style->color, layer->tint, sizeof layer->tint);

    style->kind = STYLE_SPRITES;
    style->shape = SHAPE_DISC;
    style->has_color = style->is_alpha = layer->limits_alpha = true;
    layer->size *= layer->size_gain = DISC_SPACINGS;
}

static void update_grid(render_layer *layer, const mote_sim *sim, double time) {
    grid_style *style = layer->grid;
    mote_apply_style_values(&style->values, sim, time, 0, style);
    layer->extinction = style->extinction >= 0 ? style->extinction : layer->extinction;
    layer->glow = style->glow >= 0 ? style->glow : layer->glow;
}

void mote_update_render_settings(render_settings *settings, const mote_sim *sim, double time) {
    scene_style *style = &settings->style;
    mote_apply_style_values(&style->values, sim, time, 0, style);
    settings->tone.exposure = style->exposure;
    settings->tone.bloom = style->bloom;
    settings->tone.curve = style->curve;
    for (int k = 0; k < 3; k++)
        settings->tone.background[k] = mote_clamp(style->background[k], 0, 1);

    for (int i = 0; i < settings->layers.count; i++) {
        render_layer *layer = &settings->layers.items[i];
        if (layer->style)
            update_points(layer, sim, time);
        else if (layer->grid)
            update_grid(layer, sim, time);
    }
}

static bool add_layers(arena *memory, const mote_effect *effect, int number,
                       render_settings *settings) {
    const particle_system *system = &effect->systems[number];
    for (int i = 0; i < system->styles.count; i++) {
        point_style *style = NEW(memory, point_style);
        if (!style)
            return false;

        // With nothing behind it to tint, a layer looks as it would on white.
        *style = system->styles.items[i];
        style->multiplies &= !settings->tone.is_transparent;
        float size = style->has_size ? style->size : mote_agent_diameter(effect, number);
        render_layer layer = {number,
                              style,
                              .automatic = size == 0 && !style->has_size,
                              .size = size,
                              .size_gain = 1,
                              .gain = 1,
                              .limits_alpha = style->is_alpha};
        if (!PUSH(memory, settings->layers, layer))
            return false;
    }

    // Bloom would wash an image's colours out.
    for (int i = 0; i < system->grid_styles.count; i++) {
        render_layer layer = {number, .grid = NEW(memory, grid_style)};
        if (!layer.grid)
            return false;

        *layer.grid = system->grid_styles.items[i];
        if (!layer.grid->is_volume && !effect->style.has_bloom)
            settings->style.bloom = 0;
        if (!PUSH(memory, settings->layers, layer))
            return false;
    }
    return system->links.styles.count == 0 ||
           PUSH(memory, settings->layers, (render_layer){.system = number});
}

static mote_camera camera_of(const mote_sim *sim, double time) {
    const camera_style *style = &sim->effect->style.camera;
    mote_camera camera = mote_camera_defaults();
    camera.up = vec3_of(style->up);
    if (style->is_orthographic)
        camera.projection = MOTE_PROJECTION_ORTHOGRAPHIC;
    mote_move_camera(sim, time, 0, &camera);
    return camera;
}

static bool needs_framing(auto_framing automatic) {
    return automatic.position || automatic.target || automatic.height;
}

static bool needs_samples(const render_settings *settings, const mote_effect *effect) {
    bool needs_meter = !effect->style.has_exposure && settings->crowd < 0;
    for (int i = 0; i < settings->layers.count; i++) {
        const render_layer *layer = &settings->layers.items[i];
        bool needs_colors = mote_may_be_dark(settings, layer) && !layer->style->is_alpha &&
                            mote_has_own_color(effect, layer->system);
        if (layer->automatic || needs_colors || mote_needs_grid_meter(layer) ||
            (needs_meter && is_metered(layer)))
            return true;
    }
    return false;
}

// How many sprites' worth of light a point gives, with its streak and its trail.
static float stretch_of(const render_settings *settings, const render_layer *layer,
                        const point_set *points) {
    if (!layer->style || layer->style->kind > STYLE_STREAKS || points->sprites.count == 0)
        return 1;

    float streak = layer->style->kind == STYLE_STREAKS ? layer->style->seconds : 0;
    float trail = settings->style.trails / TRAIL_DECAY;
    if (layer->automatic)
        return trail > 0                             ? TRAIL_STRETCH
               : layer->style->kind == STYLE_STREAKS ? DEFAULT_STRETCH
                                                     : 1.0f;

    double lengths = 0;
    for (int row = 0; streak + trail > 0 && row < points->sprites.count; row++)
        lengths += (double)streak * mote_vec3_length(vector_at(points->velocity, row)) +
                   (double)trail * mote_vec3_length(vector_at(points->motion, row));
    return mote_clamp(1 + (float)(lengths / points->sprites.count) / layer->size, 1, 1e4f);
}

// A volume is framed by where its smoke is, and an image as a whole.
static const float *framing_weights(const render_layer *layer, const mote_sim *sim) {
    const grid_style *style = layer->grid;
    const char *name = style->attribute ? style->attribute : style->emission;
    return style->is_volume ? system_column(&sim->systems[layer->system], name) : NULL;
}

// With `unless_in`, leaves out each system that has spawned anything in that other sim.
static bool sample_moment(framing_samples *samples, int moment, const render_settings *settings,
                          const mote_sim *sim, const mote_sim *unless_in) {
    samples->origin = mote_find_anchor(sim).position;
    for (int i = 0; i < settings->layers.count; i++) {
        const render_layer *layer = &settings->layers.items[i];
        if (unless_in && unless_in->systems[layer->system].next_id != 0)
            continue;

        point_set points = mote_layer_points(layer, sim);
        if (layer->grid) {
            mote_meter_grid(&samples->grid_meters[i], layer, sim);
            points.sprites.color[3] = framing_weights(layer, sim);
        }

        float points_per_sample = (float)sim->systems[layer->system].thinning;
        if (!mote_add_framing_samples(samples, moment, i, &points.sprites,
                                      points_per_sample * stretch_of(settings, layer, &points)))
            return false;
    }
    return true;
}

static bool pre_run(const mote_sim *sim, const mote_drawing_desc *desc, render_settings *settings,
                    framing_samples *samples, mote_error *error) {
    double wanted = desc->seconds * MOMENTS_PER_SECOND;
    int moments = (int)MAX(MIN(wanted, MAX_MOMENTS), MIN_MOMENTS);
    mote_sim *thinned = mote_sim_create_thinned(sim, PRE_RUN_SAMPLES / moments, error);
    bool ok = thinned != NULL;

    for (int i = desc->still ? moments - 1 : 0; ok && i < moments; i++) {
        double time = desc->seconds * ((double)i / (moments - 1));
        mote_update_render_settings(settings, sim, time);
        ok = mote_sim_seek(thinned, time, error) &&
             (sample_moment(samples, i, settings, thinned, NULL) || FAIL_MEMORY(error));
    }

    // The pre-run lacks the particles that the host has spawned.
    ok = ok && (sample_moment(samples, moments, settings, sim, thinned) || FAIL_MEMORY(error));
    mote_sim_destroy(thinned);

    for (int i = 0; ok && i < settings->layers.count; i++)
        if (settings->layers.items[i].grid && settings->layers.items[i].grid->is_volume)
            mote_weigh_by_density(samples, i);
    return ok;
}

static bool choose_size(framing_samples *samples, const view *eye, int number, bool may_widen,
                        render_layer *layer) {
    if (!layer->automatic && !may_widen)
        return true;

    float size, picture_height;
    if (!mote_auto_size(samples, number, eye, &size, &picture_height))
        return false;

    if (layer->automatic)
        layer->size = size * defaults[layer->style->kind].size;
    if (is_liquid(layer) && !mote_auto_spacing(samples, number, &layer->size))
        return false;
    if (layer->is_dark)
        layer->size = mote_dark_size(layer, size, picture_height);
    if (layer->style->has_size)
        layer->size_gain = layer->size / layer->style->size;
    return true;
}

// Each layer's size and blending. False if memory runs out.
static bool choose_layers(const mote_effect *effect, framing_samples *samples, const view *eye,
                          render_settings *settings) {
    if (!mote_find_dark_layers(settings, effect, samples))
        return false;

    for (int i = 0; i < settings->layers.count; i++) {
        render_layer *layer = &settings->layers.items[i];
        if (layer->grid)
            mote_expose_grid(&samples->grid_meters[i], effect, layer);

        bool switches = layer->is_dark && !layer->style->is_alpha;
        bool may_widen = switches && !effect->style.has_exposure && settings->crowd < 0 &&
                         !is_animated(&layer->style->values, offsetof(point_style, size));
        if (!choose_size(samples, eye, i, may_widen, layer))
            return false;
        if (switches)
            layer->style->is_alpha = true;
    }
    return true;
}

// False if memory runs out.
static bool choose(const mote_effect *effect, framing_samples *samples, auto_framing automatic,
                   float aspect, render_settings *settings, float *metered) {
    if (needs_framing(automatic) && !mote_auto_frame(samples, aspect, automatic, &settings->camera))
        return false;

    view eye = view_of(&settings->camera);
    eye.lens_radius = 0;
    if (!choose_layers(effect, samples, &eye, settings))
        return false;

    for (int i = 0; i < samples->sets.count; i++) {
        sample_set *set = &samples->sets.items[i];
        if (!is_metered(&settings->layers.items[set->layer]))
            memset(set->sprites.tint, 0, sizeof set->sprites.tint);
    }
    return samples->sets.count == 0 ||
           mote_auto_expose(samples, effect->context, &eye, aspect, metered);
}

// An automatic size says nothing of a layer's brightness, so such a layer is metered even if the
// scene sets an exposure, which then multiplies the result.
static void apply_metering(render_settings *settings, const mote_effect *effect, float metered) {
    bool has_exposure = effect->style.has_exposure;
    float crowd_gain =
        settings->crowd >= 0 && !has_exposure ? mote_crowd_exposure(effect, settings->crowd) : 1;

    for (int i = 0; i < settings->layers.count; i++) {
        render_layer *layer = &settings->layers.items[i];
        bool uses_meter = layer->automatic || (!has_exposure && settings->crowd < 0);
        float gain = is_metered(layer) ? crowd_gain * (uses_meter ? metered : 1) : 1;
        layer->is_exposed = gain != 1;
        layer->gain = gain;
        for (int channel = 0; channel < 3; channel++)
            layer->tint[channel] *= gain;
    }
}

// Comes last, so that a system looks the same alone as it does in the whole scene.
static bool hide_systems(arena *memory, render_settings *settings, const mote_effect *effect) {
    int kept = 0;
    for (int i = 0; i < settings->layers.count; i++)
        if (settings->is_drawn[settings->layers.items[i].system])
            settings->layers.items[kept++] = settings->layers.items[i];
    settings->layers.count = kept;

    // A solid takes longer to draw than the image itself, which alone needs no order.
    for (int i = 0; kept > 1 && i < kept; i++)
        settings->layers.items[i].has_backing =
            mote_is_opaque_image(effect, &settings->layers.items[i]);

    for (int i = mote_find_crowd(effect, 0); i >= 0; i = mote_find_crowd(effect, i + 1))
        if (settings->is_drawn[i] && !PUSH(memory, settings->maps, i))
            return false;
    return true;
}

bool mote_choose_render_settings(arena *memory, const mote_sim *sim, const mote_drawing_desc *desc,
                                 render_settings *settings, mote_error *error) {
    const mote_effect *effect = sim->effect;
    const bool *is_drawn =
        select_systems(memory, effect, desc->system, desc->systems, desc->system_count, error);
    if (!is_drawn)
        return false;

    const camera_style *rig = &effect->style.camera;
    double middle = desc->still ? desc->seconds : desc->seconds / 2;
    *settings = (render_settings){.camera = camera_of(sim, middle),
                                  .style = effect->style,
                                  .tone.is_transparent = effect->style.background[3] == 0,
                                  .is_drawn = is_drawn,
                                  .crowd = mote_find_crowd(effect, 0)};
    for (int i = 0; i < effect->info.system_count; i++)
        if (!add_layers(memory, effect, i, settings))
            return FAIL_MEMORY(error);
    mote_update_render_settings(settings, sim, middle);

    double last_angle = mote_orbit_angle(effect, desc->seconds);
    double middle_angle = mote_orbit_angle(effect, fmin(desc->seconds, loop_seconds(effect) / 2));
    auto_framing automatic = {
        !rig->has_position, !rig->has_target && rig->followed < 0,
        rig->is_orthographic && rig->height == 0,
        .orbit = {desc->still ? last_angle : 0, desc->still || fabs(last_angle) > fabs(middle_angle)
                                                    ? last_angle
                                                    : middle_angle}};
    if (settings->crowd >= 0 && automatic.position) {
        mote_frame_crowd(sim, settings->crowd, desc->aspect, &settings->camera);
        automatic = (auto_framing){0};
    }
    if (automatic.position && automatic.target && rig->orbit == 0 &&
        mote_frame_images(sim, desc->aspect, settings))
        automatic = (auto_framing){0};

    float metered = 1;
    framing_samples samples = {.memory = {.context = effect->context}};
    samples.grid_meters = NEW_ARRAY(&samples.memory, grid_meter, settings->layers.count + 1);
    if (!samples.grid_meters)
        return FAIL_MEMORY(error);

    bool needs_run = needs_framing(automatic) || needs_samples(settings, effect);
    bool ok = (!needs_run || pre_run(sim, desc, settings, &samples, error)) &&
              (choose(effect, &samples, automatic, desc->aspect, settings, &metered) ||
               FAIL_MEMORY(error));
    mote_arena_release(&samples.memory);
    apply_metering(settings, effect, metered);

    // They were measured in the world, and any sim's own scale will multiply them.
    for (int i = 0; i < settings->layers.count; i++)
        if (settings->layers.items[i].automatic)
            settings->layers.items[i].size /= sim_scale(sim).y;
    return ok && ((mote_list_choices(memory, effect, settings) &&
                   hide_systems(memory, settings, effect)) ||
                  FAIL_MEMORY(error));
}

bool mote_copy_render_settings(arena *memory, const render_settings *from, render_settings *to) {
    *to = *from;
    memset(&to->layers, 0, sizeof to->layers);
    for (int i = 0; i < from->layers.count; i++) {
        const render_layer *original = &from->layers.items[i];
        render_layer layer = *original;
        if ((layer.style && !(layer.style = NEW(memory, point_style))) ||
            (layer.grid && !(layer.grid = NEW(memory, grid_style))) ||
            !PUSH(memory, to->layers, layer))
            return false;

        if (layer.style)
            *layer.style = *original->style;
        if (layer.grid)
            *layer.grid = *original->grid;
    }
    return true;
}
