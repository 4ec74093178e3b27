// Reads a scene's `draw`, `camera` and `render`.
#include "effect/look.h"

#include <float.h>

static bool read_sprites(const node *map, sprite_look *look, mote_error *error) {
    static const char *const keys[] = {"size", "color", "blend", NULL};
    static const char *const blends[] = {"add", NULL};

    int choice;
    look->has_size = mote_node_get(map, "size");
    look->has_color = mote_node_get(map, "color");
    return mote_node_check_keys(map, keys, "sprites", error) &&
           mote_node_float(mote_node_get(map, "size"), FLT_MIN, FLT_MAX, &look->size, error) &&
           mote_node_color(mote_node_get(map, "color"), look->color, error) &&
           mote_node_choice(mote_node_get(map, "blend"), blends, "blend", &choice, error);
}

static bool read_links(const node *map, link_look *look, mote_error *error) {
    static const char *const line_keys[] = {"color", "width", "cloth", NULL};
    static const char *const surface_keys[] = {"color", NULL};
    static const char *const truths[] = {"false", "true", NULL};

    int cloth = 1;
    const node *color = mote_node_get(map, "color");
    if (!mote_node_check_keys(map, look->is_surface ? surface_keys : line_keys,
                              look->is_surface ? "a surface" : "lines", error) ||
        !mote_node_float(mote_node_get(map, "width"), FLT_MIN, FLT_MAX, &look->width, error) ||
        !mote_node_choice(mote_node_get(map, "cloth"), truths, "cloth", &cloth, error) ||
        !mote_node_color(color, look->color, error))
        return false;

    look->has_edges = cloth;
    look->has_color = color;
    return !color || look->color[3] >= 1 ||
           FAIL_AT(error, color->where, "lines and surfaces are opaque, so this can have no alpha");
}

bool mote_read_draw(arena *memory, const node *draw, sprite_looks *sprites, link_looks *links) {
    static const char *const kinds[] = {"sprites", "lines", "surface", NULL};
    enum {
        SPRITES,
        LINES,
        SURFACE
    };

    const sprite_look plain = {.color = {1.0f, 1.0f, 1.0f, 1.0f}};
    if (!draw)
        return PUSH(memory, *sprites, plain);
    if (!mote_node_check_kind(draw, NODE_LIST, memory->error))
        return false;

    for (int i = 0; i < draw->entries.count; i++) {
        const node *name;
        const node *map;
        int kind;
        if (!mote_node_operator(draw->entries.items[i].value, &name, &map, memory->error) ||
            !mote_node_choice(name, kinds, "way to draw called", &kind, memory->error))
            return false;

        sprite_look look = plain;
        link_look linked = {.where = name->where, .is_surface = kind == SURFACE};
        bool read = kind == SPRITES
                        ? read_sprites(map, &look, memory->error) && PUSH(memory, *sprites, look)
                        : read_links(map, &linked, memory->error) && PUSH(memory, *links, linked);
        if (!read)
            return false;
    }
    return true;
}

static bool same_point(const float a[3], const float b[3]) {
    return a[0] == b[0] && a[1] == b[1] && a[2] == b[2];
}

static bool check_camera(const node *map, const camera_look *camera, mote_error *error) {
    const char *misplaced = camera->is_orthographic ? "fov" : "height";
    if (mote_node_get(map, misplaced))
        return FAIL_AT(error, mote_node_entry(map, misplaced)->key->where,
                       "%s needs `projection: %s`", misplaced,
                       camera->is_orthographic ? "perspective" : "orthographic");

    if (camera->has_position && camera->has_target && same_point(camera->position, camera->target))
        return FAIL_AT(error, mote_node_get(map, "target")->where,
                       "the camera's target is its own position");
    if (same_point(camera->up, (const float[3]){0}))
        return FAIL_AT(error, mote_node_get(map, "up")->where, "this gives no direction");
    return true;
}

static bool read_camera(const node *map, camera_look *camera, mote_error *error) {
    static const char *const keys[] = {"position",   "target", "up", "fov",
                                       "projection", "height", NULL};
    static const char *const projections[] = {"perspective", "orthographic", NULL};

    int projection = 0;
    *camera = (camera_look){
        .has_position = mote_node_get(map, "position"),
        .has_target = mote_node_get(map, "target"),
        .has_fov = mote_node_get(map, "fov"),
        .has_height = mote_node_get(map, "height"),
        .up = {0.0f, 1.0f, 0.0f},
    };
    if (!mote_node_check_keys(map, keys, "the camera", error) ||
        !mote_node_vector(mote_node_get(map, "position"), 3, camera->position, error) ||
        !mote_node_vector(mote_node_get(map, "target"), 3, camera->target, error) ||
        !mote_node_vector(mote_node_get(map, "up"), 3, camera->up, error) ||
        !mote_node_float(mote_node_get(map, "fov"), 0.01, 179, &camera->fov, error) ||
        !mote_node_float(mote_node_get(map, "height"), FLT_MIN, FLT_MAX, &camera->height, error) ||
        !mote_node_choice(mote_node_get(map, "projection"), projections, "projection", &projection,
                          error))
        return false;

    camera->is_orthographic = projection == 1;
    return check_camera(map, camera, error);
}

static bool read_background(const node *color, float rgba[4], mote_error *error) {
    if (!mote_node_color(color, rgba, error))
        return false;
    return !color || rgba[3] == 1.0f ||
           FAIL_AT(error, color->where, "pictures are opaque, so a background has no alpha");
}

bool mote_read_scene_look(const node *scene, scene_look *look, mote_error *error) {
    static const char *const keys[] = {"exposure", "bloom", "background", NULL};

    const node *map = mote_node_get(scene, "render");
    look->has_exposure = mote_node_get(map, "exposure");
    look->has_bloom = mote_node_get(map, "bloom");
    look->has_background = mote_node_get(map, "background");
    return read_camera(mote_node_get(scene, "camera"), &look->camera, error) &&
           mote_node_check_keys(map, keys, "render", error) &&
           mote_node_float(mote_node_get(map, "exposure"), FLT_MIN, FLT_MAX, &look->exposure,
                           error) &&
           mote_node_float(mote_node_get(map, "bloom"), 0, 1, &look->bloom, error) &&
           read_background(mote_node_get(map, "background"), look->background, error);
}
