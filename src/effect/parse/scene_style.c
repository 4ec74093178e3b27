// Reads a scene's `camera` and `render`.
#include "effect/planning.h"

#include <float.h>

// After this many times its `trails`, a trail has faded to a few millionths.
#define TRAIL_MEMORY 4

// Linear. The background is #04050a.
static const scene_style default_style = {
    .camera = {.position = {0, 0, 10}, .up = {0, 1, 0}, .followed = -1},
    .exposure = 1,
    .bloom = 0.3f,
    .background = {0.001214108f, 0.001517635f, 0.003035270f, 1},
    .collider_color = {0.09f, 0.095f, 0.11f, 1},
    .collider_material = {.roughness = 0.55f},
};

static const style_key camera_values[] = {
    {"position", offsetof(camera_style, position), .type = STYLE_VECTOR},
    {"target", offsetof(camera_style, target), .type = STYLE_VECTOR},
    {"up", offsetof(camera_style, up), .type = STYLE_DIRECTION},
    {"fov", offsetof(camera_style, fov), STYLE_NUMBER, 0.01, 179},
    {"height", offsetof(camera_style, height), STYLE_NUMBER, FLT_MIN, FLT_MAX},
    {"focus", offsetof(camera_style, focus), STYLE_NUMBER, FLT_MIN, FLT_MAX},
    {"aperture", offsetof(camera_style, aperture), STYLE_NUMBER, 0, 1e6},
    {0}};

static const style_key render_values[] = {
    {"exposure", offsetof(scene_style, exposure), STYLE_NUMBER, FLT_MIN, FLT_MAX},
    {"bloom", offsetof(scene_style, bloom), STYLE_NUMBER, 0, 1},
    {"trails", offsetof(scene_style, trails), STYLE_NUMBER, 0, 1e6},
    {"motion_blur", offsetof(scene_style, shutter), STYLE_NUMBER, 0, 10},
    {0}};

static const style_key background_value[] = {
    {"background", offsetof(scene_style, background), .type = STYLE_OPAQUE_COLOR}, {0}};

static bool same_point(const float a[3], const float b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static bool check_camera(const node *map, const camera_style *camera, mote_error *error) {
    const char *misplaced = camera->is_orthographic ? "fov" : "height";
    if (mote_node_get(map, misplaced))
        return FAIL_AT(error, mote_node_entry(map, misplaced)->key->where,
                       "%s needs `projection: %s`", misplaced,
                       camera->is_orthographic ? "perspective" : "orthographic");
    const char *of_lens = mote_node_get(map, "focus") ? "focus" : "bokeh";
    if (mote_node_get(map, of_lens) && !mote_node_get(map, "aperture"))
        return FAIL_AT(error, mote_node_entry(map, of_lens)->key->where, "%s needs an `aperture`",
                       of_lens);

    // A camera that follows a system looks at its centre, unless it has a target.
    bool is_still = !is_animated(&camera->values, offsetof(camera_style, position)) &&
                    !is_animated(&camera->values, offsetof(camera_style, target));
    if (is_still && camera->has_position && (camera->has_target || camera->followed >= 0) &&
        same_point(camera->position, camera->target))
        return FAIL_AT(error, mote_node_get(map, camera->has_target ? "target" : "position")->where,
                       "the camera's target is its own position");
    return true;
}

static bool read_camera(compiler *c, const node *map, camera_style *camera) {
    static const char *const keys[] = {"position",   "target", "up",    "fov",
                                       "projection", "height", "orbit", "follow",
                                       "aperture",   "focus",  "bokeh", NULL};
    static const char *const projections[] = {"perspective", "orthographic", NULL};
    static const char *const apertures[] = {"soft", "disc", "pentagon", "hexagon", "octagon", NULL};
    static const int sides[] = {0, 1, 5, 6, 8};

    int projection = 0, aperture = 0;
    if (!mote_node_check_keys(map, keys, "the camera", c->error) ||
        !mote_read_style_values(c, "camera", map, camera_values, camera, &camera->values) ||
        !mote_node_float(mote_node_get(map, "orbit"), -1e6, 1e6, &camera->orbit, c->error) ||
        !mote_read_system_name(c, mote_node_get(map, "follow"), &camera->followed) ||
        !mote_node_choice(mote_node_get(map, "bokeh"), apertures, "bokeh", &aperture, c->error) ||
        !mote_node_choice(mote_node_get(map, "projection"), projections, "projection", &projection,
                          c->error))
        return false;

    camera->has_position = mote_node_get(map, "position");
    camera->has_target = mote_node_get(map, "target");
    camera->is_orthographic = projection == 1;
    camera->bokeh_sides = sides[aperture];
    return check_camera(map, camera, c->error);
}

static bool read_background(compiler *c, const node *map, scene_style *style) {
    const node *given = mote_node_get(map, "background");
    if (mote_is_backdrop(given))
        return mote_read_backdrop(c, given, style);
    if (!given || given->kind != NODE_SCALAR || !same_text(node_text(given), "transparent"))
        return mote_read_style_values(c, "render", map, background_value, style, &style->values);

    memset(style->background, 0, sizeof style->background);
    return true;
}

static bool read_colliders(compiler *c, const node *given, scene_style *style) {
    static const char *const keys[] = {"color", "roughness", "metal", "emission", NULL};

    mote_error *error = c->error;
    if (given && given->kind == NODE_SCALAR && same_text(node_text(given), "holdout")) {
        style->shows_colliders = style->collider_material.is_holdout = true;
        return true;
    }
    if (!given || (given->kind == NODE_SCALAR && !mote_node_is_color(given)))
        return mote_node_bool(given, "colliders", &style->shows_colliders, error);

    const node *map = given->kind == NODE_MAP ? given : NULL;
    const node *color = map ? mote_node_get(map, "color") : given;
    style->shows_colliders = true;
    return mote_node_check_keys(map, keys, "colliders", error) &&
           mote_read_material(c, "render.colliders", map, &style->collider_material, style,
                              &style->values) &&
           (!color || (mote_node_color(color, style->collider_color, error) &&
                       (style->collider_color[3] == 1 ||
                        FAIL_AT(error, color->where, "this colour must be opaque"))));
}

static bool read_render_values(compiler *c, const node *map, scene_style *style) {
    if (!mote_read_style_values(c, "render", map, render_values, style, &style->values))
        return false;

    bool changes = is_animated(&style->values, offsetof(scene_style, trails));
    c->effect->info.trail_seconds = changes ? INFINITY : TRAIL_MEMORY * style->trails;
    return true;
}

bool mote_shows_motion(const node *scene) {
    const node *map = mote_node_get(scene, "render");
    return mote_node_get(map, "motion_blur") || mote_node_get(map, "trails");
}

// With no curve a colour is to come out as it went in, so nothing else alters it unasked.
static bool read_tone_curve(const node *given, scene_style *style, mote_error *error) {
    static const char *const names[] = {"film", "agx", "aces", "reinhard", "none", NULL};

    int curve = TONE_FILM;
    if (!mote_node_choice(given, names, "tonemap", &curve, error))
        return false;

    style->curve = (tone_curve)curve;
    style->has_exposure |= curve == TONE_NONE;
    if (curve == TONE_NONE && !style->has_bloom)
        style->bloom = 0;
    return true;
}

bool mote_read_scene_style(compiler *c, const node *scene) {
    static const char *const keys[] = {
        "exposure", "bloom",  "background",  "light",     "motion_blur", "colliders", "tonemap",
        "trails",   "lights", "environment", "occlusion", "ground",      NULL};

    mote_error *error = c->error;
    const node *map = mote_node_get(scene, "render");
    scene_style *style = &c->effect->style;
    *style = default_style;
    style->has_exposure = mote_node_get(map, "exposure");
    style->has_bloom = mote_node_get(map, "bloom");

    return read_camera(c, mote_node_get(scene, "camera"), &style->camera) &&
           mote_node_check_keys(map, keys, "render", error) && read_render_values(c, map, style) &&
           read_tone_curve(mote_node_get(map, "tonemap"), style, error) &&
           read_background(c, map, style) && mote_read_lighting(c, map, style) &&
           read_colliders(c, mote_node_get(map, "colliders"), style);
}
