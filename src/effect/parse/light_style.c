// Reads what decides the light on things: the lights, the environment, the ground and materials.
#include "effect/assets/assets.h"
#include "effect/text.h"

#include <float.h>

#define BRIGHTEST 1e12

// Linear. A warm light and a cool sky.
static const light_style default_light = {.color = {1.75f, 1.6f, 1.4f, 1},
                                          .intensity = 1,
                                          .size = 6,
                                          .is_automatic = true,
                                          .casts_shadows = true};
static const float default_ambient[4] = {0.2f, 0.24f, 0.34f, 1};

static const light_style default_lamp = {
    .color = {1, 1, 1, 1}, .intensity = 1, .size = 0.1f, .angle = 50, .softness = 0.4f};

static const char *const light_kinds[] = {"directional", "point", "spot", NULL};
static const char *const light_keys[][9] = {
    [LIGHT_DIRECTIONAL] = {"from", "color", "intensity", "size", "shadows"},
    [LIGHT_POINT] = {"position", "color", "intensity", "size", "shadows"},
    [LIGHT_SPOT] = {"position", "color", "intensity", "size", "shadows", "target", "angle",
                    "softness"},
};

static const style_key light_values[] = {
    {"from", offsetof(light_style, place), .type = STYLE_DIRECTION},
    {"position", offsetof(light_style, place), .type = STYLE_VECTOR},
    {"target", offsetof(light_style, target), .type = STYLE_VECTOR},
    {"color", offsetof(light_style, color), .type = STYLE_OPAQUE_COLOR},
    {"intensity", offsetof(light_style, intensity), STYLE_NUMBER, 0, BRIGHTEST},
    {"angle", offsetof(light_style, angle), STYLE_NUMBER, 0.1, 180},
    {"softness", offsetof(light_style, softness), STYLE_NUMBER, 0, 1},
    {0}};

static const style_key degrees_across[] = {
    {"size", offsetof(light_style, size), STYLE_NUMBER, 0, 90}, {0}};
static const style_key metres_across[] = {
    {"size", offsetof(light_style, size), STYLE_NUMBER, 0, 1e6}, {0}};

static const style_key ambient_value[] = {
    {"ambient", offsetof(scene_style, ambient), .type = STYLE_OPAQUE_COLOR}, {0}};
static const style_key occlusion_value[] = {
    {"occlusion", offsetof(scene_style, occlusion), STYLE_NUMBER, 0, 4}, {0}};

static const style_key environment_values[] = {
    {"intensity", offsetof(scene_style, environment_gain), STYLE_NUMBER, 0, BRIGHTEST},
    {"rotation", offsetof(scene_style, environment_rotation), STYLE_NUMBER, -1e6, 1e6},
    {0}};

static const style_key ground_values[] = {
    {"height", offsetof(ground_style, height), STYLE_NUMBER, -1e9, 1e9},
    {"color", offsetof(ground_style, color), .type = STYLE_OPAQUE_COLOR},
    {"roughness", offsetof(ground_style, roughness), STYLE_NUMBER, 0, 1},
    {"reflection", offsetof(ground_style, reflection), STYLE_NUMBER, 0, 1},
    {"radius", offsetof(ground_style, radius), STYLE_NUMBER, FLT_MIN, 1e9},
    {0}};

static const style_key material_values[] = {
    {"roughness", offsetof(material_style, roughness), STYLE_NUMBER, 0, 1},
    {"metal", offsetof(material_style, metal), STYLE_NUMBER, 0, 1},
    {"emission", offsetof(material_style, emission), STYLE_NUMBER, 0, BRIGHTEST},
    {0}};

// As mote_read_style_values, where the keys' offsets are within a part of the style.
static bool read_part(compiler *c, const char *owner, const node *map, const style_key *keys,
                      void *part, const void *style, style_values *values) {
    int first = values->count;
    if (!mote_read_style_values(c, owner, map, keys, part, values))
        return false;

    for (int i = first; i < values->count; i++)
        values->items[i].offset += (int)((const char *)part - (const char *)style);
    return true;
}

bool mote_read_material(compiler *c, const char *owner, const node *map, material_style *material,
                        const void *style, style_values *values) {
    return mote_node_bool(mote_node_get(map, "holdout"), "holdout", &material->is_holdout,
                          c->error) &&
           read_part(c, owner, map, material_values, material, style, values);
}

static bool add_light(compiler *c, const char *owner, const node *map, light_kind kind,
                      scene_style *style) {
    int index = style->light_count++;
    light_style *light = &style->lights[index];
    *light = kind == LIGHT_DIRECTIONAL ? default_light : default_lamp;
    light->kind = kind;
    light->is_automatic &= !mote_node_get(map, "from");

    const node *shadows = mote_node_get(map, "shadows");
    bool casts = index < MAX_SHADOWS;
    if (!mote_node_bool(shadows, "shadows", &casts, c->error))
        return false;
    if (casts && index >= MAX_SHADOWS)
        return FAIL_AT(c->error, shadows->where, "only the first %d lights can cast shadows",
                       MAX_SHADOWS);

    light->casts_shadows = casts;
    return read_part(c, owner, map, light_values, light, style, &style->values) &&
           read_part(c, owner, map, kind == LIGHT_DIRECTIONAL ? degrees_across : metres_across,
                     light, style, &style->values);
}

static bool read_listed_light(compiler *c, const node *item, int number, scene_style *style) {
    const node *name, *map;
    int kind;
    if (!mote_node_operator(item, &name, &map, c->error) ||
        !mote_node_choice(name, light_kinds, "kind of light", &kind, c->error) ||
        !mote_node_check_keys(map, light_keys[kind], "this light", c->error))
        return false;
    if (kind != LIGHT_DIRECTIONAL && !mote_node_get(map, "position"))
        return FAIL_AT(c->error, name->where, "a %s light needs a `position`", light_kinds[kind]);
    if (style->light_count == MAX_LIGHTS)
        return FAIL_AT(c->error, name->where, "a scene can have at most %d lights", MAX_LIGHTS);

    const char *owner =
        mote_format_text(c->scratch, "render.lights.%d.%s", number, light_kinds[kind]);
    return add_light(c, owner, map, (light_kind)kind, style);
}

// `lights` takes the place of `light`, unless that says more than its `ambient`.
static bool read_lights(compiler *c, const node *render, scene_style *style) {
    static const char *const keys[] = {"from", "color",   "ambient", "intensity",
                                       "size", "shadows", NULL};

    const node *own = mote_node_get(render, "light"), *list = mote_node_get(render, "lights");
    memcpy(style->ambient, default_ambient, sizeof style->ambient);
    if (!mote_node_check_keys(own, keys, "the light", c->error) ||
        !mote_read_style_values(c, "render.light", own, ambient_value, style, &style->values) ||
        (list && !mote_node_check_kind(list, NODE_LIST, c->error)))
        return false;

    bool has_own = !list || (own && own->entries.count > (mote_node_get(own, "ambient") != NULL));
    if (has_own && !add_light(c, "render.light", own, LIGHT_DIRECTIONAL, style))
        return false;
    for (int i = 0; list && i < list->entries.count; i++)
        if (!read_listed_light(c, list->entries.items[i].value, i, style))
            return false;
    return true;
}

static bool read_environment(compiler *c, const node *render, scene_style *style) {
    static const char *const keys[] = {"file", "intensity", "rotation", NULL};

    const node *given = mote_node_get(render, "environment");
    const node *map = given && given->kind != NODE_SCALAR ? given : NULL;
    style->environment_gain = 1;
    if (!mote_node_check_keys(map, keys, "the environment", c->error) ||
        !mote_read_style_values(c, "render.environment", map, environment_values, style,
                                &style->values))
        return false;

    const node *file = map ? mote_node_get(map, "file") : given;
    const node *ambient = mote_node_get(mote_node_get(render, "light"), "ambient");
    if (file && ambient)
        return FAIL_AT(c->error, ambient->where,
                       "the environment's file gives the ambient light; set its `intensity`");
    if (file && file->kind != NODE_SCALAR)
        return mote_node_unexpected(file, "a file's name", c->error);
    return !file || mote_read_sprite_image(c, file, &style->environment);
}

static bool read_ground(compiler *c, const node *given, scene_style *style) {
    static const char *const keys[] = {"height",     "color",  "roughness",
                                       "reflection", "radius", NULL};

    ground_style *ground = &style->ground;
    *ground =
        (ground_style){.color = {0.2f, 0.2f, 0.2f, 1}, .roughness = 0.4f, .reflection = 0.12f};
    if (!given || given->kind == NODE_SCALAR)
        return mote_node_bool(given, "ground", &ground->is_shown, c->error);

    ground->is_shown = true;
    return mote_node_check_keys(given, keys, "the ground", c->error) &&
           read_part(c, "render.ground", given, ground_values, ground, style, &style->values);
}

// A ground and its background go together, and a lit floor's bloom would veil all that is on it.
static void suit_ground(const node *render, scene_style *style) {
    static const float backdrop[3] = {0.011f, 0.014f, 0.022f}, slate[3] = {0.15f, 0.165f, 0.2f};

    const node *given = mote_node_get(render, "ground");
    if (!mote_node_get(render, "background"))
        memcpy(style->background, backdrop, sizeof backdrop);
    for (int k = 0; k < 3 && (given->kind == NODE_SCALAR || !mote_node_get(given, "color")); k++)
        style->ground.color[k] = MIN(slate[k] + style->background[k], 0.95f);
    if (!style->has_bloom)
        style->bloom = 0.1f;
}

bool mote_read_lighting(compiler *c, const node *render, scene_style *style) {
    style->occlusion = 1;
    if (!mote_read_style_values(c, "render", render, occlusion_value, style, &style->values) ||
        !read_lights(c, render, style) || !read_environment(c, render, style) ||
        !read_ground(c, mote_node_get(render, "ground"), style))
        return false;

    if (style->ground.is_shown)
        suit_ground(render, style);
    return true;
}
