// Reads a scene's `camera` and `render`.
#include "effect/plan.h"

#include <float.h>

#define MAX_KEYS 1024

// Linear. A warm light and a cool sky, over a background of #04050a.
static const scene_style default_style = {
    .camera = {.up = {0, 1, 0}, .followed = -1},
    .light = {.color = {1.75f, 1.6f, 1.4f, 1}, .ambient = {0.14f, 0.18f, 0.28f, 1}},
    .exposure = 1,
    .bloom = 0.3f,
    .background = {0.001214108f, 0.001517635f, 0.003035270f, 1},
    .collider_color = {0.09f, 0.095f, 0.11f, 1},
};

// What a track holds: a vector, or else a number within bounds.
typedef struct track_type {
    bool is_vector;
    double min, max;
} track_type;

static bool add_key(compiler *c, float time, const node *value, track_type type, key_track *keys) {
    track_key key = {.time = time};
    bool read = type.is_vector ? mote_node_vector(value, 3, key.value, c->error)
                               : mote_node_float(value, type.min, type.max, key.value, c->error);
    return read && PUSH(c->memory, *keys, key);
}

static bool read_key(compiler *c, const node *pair, track_type type, key_track *keys) {
    if (pair->kind != NODE_LIST || pair->entries.count != 2)
        return mote_node_unexpected(pair, "a list of a time and a value", c->error);

    float time = 0;
    if (!mote_node_float(pair->entries.items[0].value, -FLT_MAX, FLT_MAX, &time, c->error))
        return false;
    if (keys->count > 0 && time < keys->items[keys->count - 1].time)
        return FAIL_AT(c->error, pair->where, "keys must be in order of time");
    return add_key(c, time, pair->entries.items[1].value, type, keys);
}

static bool read_track(compiler *c, const node *given, track_type type, key_track *keys) {
    static const char *const only_key[] = {"keys", NULL};
    if (!given || given->kind != NODE_MAP)
        return !given || add_key(c, 0, given, type, keys);

    const node *list = mote_node_get(given, "keys");
    if (!mote_node_check_keys(given, only_key, "a camera's value", c->error))
        return false;
    if (!list || list->kind != NODE_LIST || list->entries.count < 1 ||
        list->entries.count > MAX_KEYS)
        return FAIL_AT(c->error, given->where, "expected `keys`, a list of 1 to %d", MAX_KEYS);

    for (int i = 0; i < list->entries.count; i++)
        if (!read_key(c, list->entries.items[i].value, type, keys))
            return false;
    return true;
}

static bool same_point(const float a[3], const float b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static bool check_camera(const node *map, const camera_style *camera, mote_error *error) {
    const char *misplaced = camera->is_orthographic ? "fov" : "height";
    if (mote_node_get(map, misplaced))
        return FAIL_AT(error, mote_node_entry(map, misplaced)->key->where,
                       "%s needs `projection: %s`", misplaced,
                       camera->is_orthographic ? "perspective" : "orthographic");
    if (camera->focus.count > 0 && !mote_node_get(map, "aperture"))
        return FAIL_AT(error, mote_node_entry(map, "focus")->key->where,
                       "focus needs an `aperture`");

    // A camera that follows a system looks at its centre, unless it has a target.
    const float centre[3] = {0};
    const float *target = camera->target.count == 1 ? camera->target.items->value : NULL;
    if (camera->target.count == 0 && camera->followed >= 0)
        target = centre;
    if (target && camera->position.count == 1 && same_point(camera->position.items->value, target))
        return FAIL_AT(error, mote_node_get(map, target == centre ? "position" : "target")->where,
                       "the camera's target is its own position");
    return true;
}

static bool read_camera(compiler *c, const node *map, camera_style *camera) {
    static const char *const keys[] = {"position",   "target", "up",    "fov",
                                       "projection", "height", "orbit", "follow",
                                       "aperture",   "focus",  NULL};
    static const char *const projections[] = {"perspective", "orthographic", NULL};
    const track_type point = {.is_vector = true};
    const track_type length = {.min = FLT_MIN, .max = FLT_MAX};

    int projection = 0;
    if (!mote_node_check_keys(map, keys, "the camera", c->error) ||
        !read_track(c, mote_node_get(map, "position"), point, &camera->position) ||
        !read_track(c, mote_node_get(map, "target"), point, &camera->target) ||
        !read_track(c, mote_node_get(map, "fov"), (track_type){false, 0.01, 179}, &camera->fov) ||
        !read_track(c, mote_node_get(map, "height"), length, &camera->height) ||
        !read_track(c, mote_node_get(map, "focus"), length, &camera->focus) ||
        !mote_node_direction(mote_node_get(map, "up"), camera->up, c->error) ||
        !mote_node_float(mote_node_get(map, "aperture"), 0, 1e6, &camera->aperture, c->error) ||
        !mote_node_float(mote_node_get(map, "orbit"), -1e6, 1e6, &camera->orbit, c->error) ||
        !mote_read_system_name(c, mote_node_get(map, "follow"), &camera->followed) ||
        !mote_node_choice(mote_node_get(map, "projection"), projections, "projection", &projection,
                          c->error))
        return false;

    camera->is_orthographic = projection == 1;
    return check_camera(map, camera, c->error);
}

static bool read_opaque(const node *color, float rgba[4], const char *advice, mote_error *error) {
    return mote_node_color(color, rgba, error) &&
           (!color || rgba[3] == 1 ||
            FAIL_AT(error, color->where, "this colour must be opaque%s", advice));
}

static bool read_light(const node *map, light_style *light, mote_error *error) {
    static const char *const keys[] = {"from", "color", "ambient", NULL};

    light->has_direction = mote_node_get(map, "from");
    return mote_node_check_keys(map, keys, "the light", error) &&
           mote_node_direction(mote_node_get(map, "from"), light->from, error) &&
           read_opaque(mote_node_get(map, "color"), light->color, "", error) &&
           read_opaque(mote_node_get(map, "ambient"), light->ambient, "", error);
}

static bool read_background(const node *given, float rgba[4], mote_error *error) {
    if (!given || given->kind != NODE_SCALAR || !same_text(node_text(given), "transparent"))
        return read_opaque(given, rgba, "; for none, write `background: transparent`", error);

    memset(rgba, 0, 4 * sizeof *rgba);
    return true;
}

static bool read_colliders(const node *given, scene_style *style, mote_error *error) {
    if (!given || (given->kind == NODE_SCALAR && !mote_node_is_color(given)))
        return mote_node_bool(given, "colliders", &style->shows_colliders, error);

    style->shows_colliders = true;
    return read_opaque(given, style->collider_color, "", error);
}

bool mote_read_scene_style(compiler *c, const node *scene) {
    static const char *const keys[] = {"exposure",    "bloom",     "background", "light",
                                       "motion_blur", "colliders", NULL};

    mote_error *error = c->error;
    const node *map = mote_node_get(scene, "render");
    const node *exposure = mote_node_get(map, "exposure");
    scene_style *style = &c->effect->style;
    *style = default_style;
    style->has_exposure = exposure;
    style->has_bloom = mote_node_get(map, "bloom");

    return read_camera(c, mote_node_get(scene, "camera"), &style->camera) &&
           mote_node_check_keys(map, keys, "render", error) &&
           mote_node_float(exposure, FLT_MIN, FLT_MAX, &style->exposure, error) &&
           mote_node_float(mote_node_get(map, "bloom"), 0, 1, &style->bloom, error) &&
           mote_node_float(mote_node_get(map, "motion_blur"), 0, 10, &style->shutter, error) &&
           read_background(mote_node_get(map, "background"), style->background, error) &&
           read_light(mote_node_get(map, "light"), &style->light, error) &&
           read_colliders(mote_node_get(map, "colliders"), style, error);
}
