// Plans a shot: takes what the scene says about its look, and chooses the rest from a pre-run.
#include "render/settings.h"

#include "render/camera/crowd_view.h"
#include "render/camera/rig.h"
#include "render/camera/samples.h"
#include "render/point_set.h"

// The pre-run samples a video at a few moments a second. Its points are fewer for more moments.
#define MOMENTS_PER_SECOND 5
#define FEWEST_MOMENTS 25
#define MOST_MOMENTS 100
#define PRE_RUN_SAMPLES 200000 // of each system

// For the meter, a streak with no width of its own is this many widths long.
#define PLAIN_STRETCH 8

// For each kind: an automatic size against that of sprites, and the linear tint of points with no
// colour at all. That of light has enough red and green to turn white where points crowd.
static const struct {
    float size;
    float tint[3];
} plain[] = {
    [STYLE_SPRITES] = {1, {0.16f, 0.42f, 1.0f}}, [STYLE_STREAKS] = {1, {0.16f, 0.42f, 1.0f}},
    [STYLE_RIBBONS] = {2, {0.16f, 0.42f, 1.0f}}, [STYLE_VOLUME] = {14, {0.8f, 0.8f, 0.8f}},
    [STYLE_MESHES] = {2, {0.5f, 0.6f, 0.8f}},
};

// Light piles up without bound, so it is metered. What is lit or hides things shows its own colour.
static bool is_metered(const layer *part) {
    return part->look && !part->look->is_alpha && part->look->kind <= STYLE_STREAKS;
}

static bool add_layers(arena *memory, const mote_effect *effect, int number,
                       render_settings *plan) {
    const particle_system *system = &effect->systems[number];
    bool has_own_color = find_column(system, "Cd.r") != NO_COLUMN;

    for (int i = 0; i < system->looks.count; i++) {
        const point_style *look = &system->looks.items[i];
        float size = look->has_size ? look->size : mote_agent_diameter(effect, number);
        layer part = {number, look, .automatic = size == 0, .size = size};

        bool is_colored = look->has_color || has_own_color || look->shape == SHAPE_FROM_FILE;
        float alpha = mote_clamp(look->color[3], 0, look->is_alpha ? 1 : BRIGHTEST);
        for (int channel = 0; channel < 3; channel++)
            part.tint[channel] =
                is_colored ? look->color[channel] * alpha : plain[look->kind].tint[channel];

        if (!PUSH(memory, plan->layers, part))
            return false;
    }
    return system->links.looks.count == 0 || PUSH(memory, plan->layers, (layer){.system = number});
}

static mote_camera camera_of(const camera_style *look, double time) {
    mote_camera camera = mote_camera_defaults();
    camera.up = vec3_of(look->up);
    camera.aperture = look->aperture;
    if (look->is_orthographic)
        camera.projection = MOTE_PROJECTION_ORTHOGRAPHIC;
    mote_apply_keys(look, time, &camera);
    return camera;
}

static grade style_of(const scene_style *look) {
    grade style = {look->exposure, look->bloom, .is_transparent = look->background[3] == 0};
    for (int channel = 0; channel < 3; channel++)
        style.background[channel] = mote_clamp(look->background[channel], 0, 1);
    return style;
}

static bool needs_framing(framing_freedom open) {
    return open.position || open.target || open.height;
}

static bool needs_survey(const render_settings *plan, bool needs_meter) {
    for (int i = 0; i < plan->layers.count; i++)
        if (plan->layers.items[i].automatic || (needs_meter && is_metered(&plan->layers.items[i])))
            return true;
    return false;
}

// How many sprites' worth of light a point gives.
static float stretch_of(const layer *part, const point_set *points) {
    if (!part->look || part->look->kind != STYLE_STREAKS || points->sprites.count == 0)
        return 1;
    if (part->automatic)
        return PLAIN_STRETCH;

    double speeds = 0;
    for (int row = 0; row < points->sprites.count; row++)
        speeds += mote_vec3_length(vector_at(points->velocity, row));
    float length = (float)(speeds / points->sprites.count) * part->look->seconds;
    return mote_clamp(1 + length / part->size, 1, 1e4f);
}

static bool sample_moment(survey *samples, int moment, const render_settings *plan,
                          const mote_sim *sketch) {
    samples->origin = mote_find_anchor(sketch).position;
    for (int i = 0; i < plan->layers.count; i++) {
        const layer *part = &plan->layers.items[i];
        point_set points = mote_layer_points(part, sketch);
        if (!is_metered(part))
            memset(points.sprites.tint, 0, sizeof points.sprites.tint);

        float stands_for = (float)sketch->systems[part->system].thinning;
        if (!mote_survey_add(samples, moment, i, &points.sprites,
                             stands_for * stretch_of(part, &points)))
            return false;
    }
    return true;
}

static bool pre_run(const mote_sim *sim, const mote_drawing_desc *desc, const render_settings *plan,
                    survey *samples, mote_error *error) {
    double wanted = desc->seconds * MOMENTS_PER_SECOND;
    int moments = (int)MAX(MIN(wanted, MOST_MOMENTS), FEWEST_MOMENTS);
    mote_sim *sketch = mote_sim_create_thinned(sim, PRE_RUN_SAMPLES / moments, error);
    bool ok = sketch != NULL;

    for (int i = desc->still ? moments - 1 : 0; ok && i < moments; i++)
        ok = mote_sim_seek(sketch, desc->seconds * ((double)i / (moments - 1)), error) &&
             (sample_moment(samples, i, plan, sketch) || FAIL_MEMORY(error));

    mote_sim_destroy(sketch);
    return ok;
}

// False if the allocator refuses.
static bool choose(survey *samples, mote_context *context, framing_freedom open, float aspect,
                   render_settings *plan, float *metered) {
    if (needs_framing(open) && !mote_survey_frame(samples, aspect, open, &plan->camera))
        return false;

    view eye = view_of(&plan->camera);
    eye.lens_radius = 0;
    for (int i = 0; i < plan->layers.count; i++) {
        layer *part = &plan->layers.items[i];
        if (!part->automatic)
            continue;
        if (!mote_survey_size(samples, i, &eye, &part->size))
            return false;
        part->size *= plain[part->look->kind].size;
    }
    return mote_survey_expose(samples, context, &eye, aspect, metered);
}

// The size that we choose for a layer says nothing of its brightness, so such a layer keeps its
// metered light even under an exposure of the scene's own, which then multiplies it.
static void apply_metering(render_settings *plan, const mote_effect *effect, float metered) {
    bool has_exposure = effect->look.has_exposure;
    float crowds = plan->crowd >= 0 && !has_exposure ? mote_crowd_exposure(effect, plan->crowd) : 1;

    for (int i = 0; i < plan->layers.count; i++) {
        layer *part = &plan->layers.items[i];
        bool takes_meter = part->automatic || (!has_exposure && plan->crowd < 0);
        for (int channel = 0; is_metered(part) && channel < 3; channel++)
            part->tint[channel] *= crowds * (takes_meter ? metered : 1);
    }
}

bool mote_choose_render_settings(arena *memory, const mote_sim *sim, const mote_drawing_desc *desc,
                                 render_settings *plan, mote_error *error) {
    const mote_effect *effect = sim->effect;
    int only = desc->system ? mote_effect_find_system(effect, desc->system, error) : -1;
    if (desc->system && only < 0)
        return false;

    const camera_style *rig = &effect->look.camera;
    *plan =
        (render_settings){.camera = camera_of(rig, desc->still ? desc->seconds : desc->seconds / 2),
                          .style = style_of(&effect->look),
                          .only = only,
                          .crowd = mote_find_crowd(effect, only)};
    for (int i = 0; i < effect->info.system_count; i++)
        if ((only < 0 || i == only) && !add_layers(memory, effect, i, plan))
            return FAIL_MEMORY(error);

    framing_freedom open = {rig->position.count == 0, rig->target.count == 0 && rig->followed < 0,
                            rig->is_orthographic && rig->height.count == 0};
    if (plan->crowd >= 0 && open.position) {
        mote_frame_crowd(sim, plan->crowd, desc->aspect, &plan->camera);
        open = (framing_freedom){0};
    }

    float metered = 1;
    survey samples = {.memory = {.context = effect->context}};
    bool needs_meter = !effect->look.has_exposure && plan->crowd < 0;
    bool ok = (!needs_framing(open) && !needs_survey(plan, needs_meter)) ||
              (pre_run(sim, desc, plan, &samples, error) &&
               (choose(&samples, effect->context, open, desc->aspect, plan, &metered) ||
                FAIL_MEMORY(error)));
    mote_arena_release(&samples.memory);
    apply_metering(plan, effect, metered);
    return ok;
}
