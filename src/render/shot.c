// Plans a shot: takes what the scene says about its look, and chooses the rest from a pre-run.
#include "render/shot.h"

#include "base/error.h"
#include "render/crowd_map.h"
#include "render/survey.h"
#include "sim/sim.h"

// The pre-run samples a video at a few moments a second. Its points are fewer for more moments.
#define MOMENTS_PER_SECOND 5
#define FEWEST_MOMENTS 25
#define MOST_MOMENTS 100
#define PRE_RUN_SAMPLES 200000 // of each system

// Linear. The background is #04050a. The tint, for points with no colour at all, has enough red
// and green to turn white where they crowd.
static const grade plain_style = {1, 0.3f, {0.001214108f, 0.001517635f, 0.003035270f}};
static const float plain_tint[3] = {0.16f, 0.42f, 1.0f};

static const char *const color_columns[4] = {"Cd.r", "Cd.g", "Cd.b", "Cd.a"};

sprite_set mote_layer_sprites(const layer *part, const mote_sim *sim) {
    const population *group = &sim->populations[part->system];
    const mote_points *points = &group->points;
    sprite_set sprites = {.count = points->count,
                          .position = {points->x, points->y, points->z},
                          .scale = population_column(group, "pscale"),
                          .tint = {part->tint[0], part->tint[1], part->tint[2]},
                          .size = part->size};

    for (int i = 0; i < 4; i++)
        sprites.color[i] = population_column(group, color_columns[i]);
    return sprites;
}

static bool add_layers(arena *memory, const mote_effect *effect, int number, shot *plan) {
    const particle_system *system = &effect->systems[number];
    bool has_own_color = mote_find_column(system, color_columns[0]) != NO_COLUMN;

    for (int i = 0; i < system->sprites.count; i++) {
        const sprite_look *look = &system->sprites.items[i];
        layer part = {number, !look->has_size, look->has_size ? look->size : 0, {0}, false};
        if (part.automatic && mote_agent_diameter(effect, number) > 0)
            part = (layer){number, false, mote_agent_diameter(effect, number), {0}, false};

        for (int channel = 0; channel < 3; channel++)
            part.tint[channel] = look->has_color || has_own_color
                                     ? look->color[channel] * look->color[3]
                                     : plain_tint[channel];

        if (!PUSH(memory, plan->layers, part))
            return false;
    }
    return system->links.looks.count == 0 ||
           PUSH(memory, plan->layers, (layer){.system = number, .is_solid = true});
}

static mote_vec3 vec3_of(const float values[3]) {
    return mote_vec3_make(values[0], values[1], values[2]);
}

static mote_camera camera_of(const camera_look *look) {
    mote_camera camera = mote_camera_defaults();
    camera.up = vec3_of(look->up);
    if (look->has_position)
        camera.position = vec3_of(look->position);
    if (look->has_target)
        camera.target = vec3_of(look->target);
    if (look->has_fov)
        camera.fov = look->fov;
    if (look->has_height)
        camera.height = look->height;
    if (look->is_orthographic)
        camera.projection = MOTE_PROJECTION_ORTHOGRAPHIC;
    return camera;
}

static grade style_of(const scene_look *look) {
    grade style = plain_style;
    if (look->has_exposure)
        style.exposure = look->exposure;
    if (look->has_bloom)
        style.bloom = look->bloom;
    for (int channel = 0; look->has_background && channel < 3; channel++)
        style.background[channel] = mote_clamp(look->background[channel], 0, 1);
    return style;
}

static framing_freedom freedom_of(const camera_look *look) {
    return (framing_freedom){!look->has_position, !look->has_target,
                             look->is_orthographic && !look->has_height};
}

static bool needs_framing(framing_freedom open) {
    return open.position || open.target || open.height;
}

static bool has_automatic_size(const shot *plan) {
    for (int i = 0; i < plan->layers.count; i++)
        if (plan->layers.items[i].automatic)
            return true;
    return false;
}

static bool sample_moment(survey *samples, int moment, const shot *plan, const mote_sim *sketch) {
    for (int i = 0; i < plan->layers.count; i++) {
        const layer *part = &plan->layers.items[i];
        sprite_set sprites = mote_layer_sprites(part, sketch);
        float stands_for = (float)sketch->populations[part->system].thinning;
        if (!mote_survey_add(samples, moment, i, &sprites, stands_for))
            return false;
    }
    return true;
}

static bool pre_run(const mote_sim *sim, const mote_renderer_desc *desc, const shot *plan,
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

// The size that we choose for a layer says nothing of its brightness, so such a layer keeps its
// metered light even under an exposure of the scene's own, which then multiplies it.
static void apply_metering(shot *plan, const scene_look *look, float metered) {
    if (!look->has_exposure) {
        plan->style.exposure = metered;
        return;
    }

    for (int i = 0; i < plan->layers.count; i++)
        for (int channel = 0; plan->layers.items[i].automatic && channel < 3; channel++)
            plan->layers.items[i].tint[channel] *= metered;
}

// False if the allocator refuses.
static bool choose(survey *samples, const mote_effect *effect, const scene_look *look, float aspect,
                   shot *plan) {
    framing_freedom open = freedom_of(&look->camera);
    if (needs_framing(open) && !mote_survey_frame(samples, aspect, open, &plan->camera))
        return false;

    view eye = view_of(&plan->camera);
    for (int i = 0; i < plan->layers.count; i++) {
        layer *part = &plan->layers.items[i];
        if (part->automatic && !mote_survey_size(samples, i, &eye, &part->size))
            return false;
    }

    float metered;
    if (!mote_survey_expose(samples, effect->context, &eye, aspect, &metered))
        return false;
    apply_metering(plan, look, metered);
    return true;
}

bool mote_plan_shot(arena *memory, const mote_sim *sim, const mote_renderer_desc *desc, shot *plan,
                    mote_error *error) {
    const mote_effect *effect = sim->effect;
    int only = desc->system ? mote_effect_find_system(effect, desc->system, error) : -1;
    if (desc->system && only < 0)
        return false;

    float aspect = (float)desc->width / (float)desc->height;
    scene_look settled = effect->look;
    const scene_look *look = &settled;
    int crowd = mote_frame_crowd(effect, only, aspect, &settled);
    *plan = (shot){.camera = camera_of(&look->camera), .style = style_of(look), .crowd = crowd};

    for (int i = 0; i < effect->info.system_count; i++)
        if ((only < 0 || i == only) && !add_layers(memory, effect, i, plan))
            return FAIL_MEMORY(error);

    if (look->has_exposure && !needs_framing(freedom_of(&look->camera)) &&
        !has_automatic_size(plan))
        return true;

    survey samples = {.memory = {.context = effect->context}};
    bool ok = pre_run(sim, desc, plan, &samples, error) &&
              (choose(&samples, effect, look, aspect, plan) || FAIL_MEMORY(error));
    mote_arena_release(&samples.memory);
    return ok;
}
