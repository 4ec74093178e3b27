// Reads a system's `draw`.
#include "effect/assets/assets.h"
#include "effect/planning.h"
#include "effect/text.h"

#include <float.h>

#define MAX_FRAMES_ACROSS 64
#define MAX_PLEXUS_LINES 32

// The kinds of points come in the order of style_kind.
static const char *const kind_names[] = {"sprites", "streaks", "ribbons", "plexus",
                                         "volume",  "meshes",  "liquid",  "lines",
                                         "surface", "image",   NULL};
enum {
    DRAW_LINES = STYLE_LIQUID + 1,
    DRAW_SURFACE,
    DRAW_IMAGE
};

// The first key of each is its size.
static const char *const kind_keys[][20] = {
    [STYLE_SPRITES] = {"size", "color", "gain", "blend", "shape", "texture", "frames", "fps",
                       "shuffle", "facing", "scale", "pivot", "softness", "near_fade", "shadow",
                       "light"},
    [STYLE_STREAKS] = {"width", "color", "gain", "blend", "shape", "texture", "frames", "fps",
                       "shuffle", "seconds", "softness", "near_fade", "shadow", "light"},
    [STYLE_RIBBONS] = {"width", "color", "gain", "blend", "shape", "texture", "taper", "facing",
                       "tile", "softness", "near_fade"},
    [STYLE_PLEXUS] = {"width", "color", "gain", "blend", "radius", "count", "softness",
                      "near_fade"},
    [STYLE_VOLUME] = {"size", "color", "gain", "shape", "texture", "frames", "fps", "shuffle",
                      "shadow", "softness", "near_fade"},
    [STYLE_MESHES] = {"size", "color", "gain", "shape", "file", "texture", "facing", "scale",
                      "pivot", "roughness", "metal", "emission", "light", "holdout"},
    [STYLE_LIQUID] = {"size", "color", "clarity", "ripples", "foam"},
};

static const style_key point_values[] = {
    {"size", offsetof(point_style, size), STYLE_NUMBER, FLT_MIN, FLT_MAX},
    {"width", offsetof(point_style, size), STYLE_NUMBER, FLT_MIN, FLT_MAX},
    {"color", offsetof(point_style, color), .type = STYLE_COLOR},
    {"clarity", offsetof(point_style, clarity), STYLE_NUMBER, 1e-6, 1e6},
    {"ripples", offsetof(point_style, ripples), STYLE_NUMBER, 0, 10},
    {"foam", offsetof(point_style, foam), STYLE_NUMBER, 0, 100},
    {"seconds", offsetof(point_style, seconds), STYLE_NUMBER, 0, 1e6},
    {"taper", offsetof(point_style, taper), STYLE_NUMBER, 0, 1},
    {"light", offsetof(point_style, light), STYLE_NUMBER, 0, 1e6},
    {"softness", offsetof(point_style, softness), STYLE_NUMBER, 0, 1e12},
    {"near_fade", offsetof(point_style, near_fade), STYLE_NUMBER, 0, 1e12},
    {"tile", offsetof(point_style, tile), STYLE_NUMBER, 1e-6, 1e12},
    {"radius", offsetof(point_style, radius), STYLE_NUMBER, 1e-6, 1e6},
    {0}};

static const style_key sprite_values[] = {
    {"scale", offsetof(point_style, scale), .type = STYLE_PAIR},
    {"pivot", offsetof(point_style, pivot), .type = STYLE_PAIR},
    {0}};

// A volume's `shadow` is the one that it takes, and any other's the one that it casts.
static const style_key taken_shadow[] = {
    {"shadow", offsetof(point_style, shadow), STYLE_NUMBER, 0, 1e6}, {0}};
static const style_key cast_shadow[] = {
    {"shadow", offsetof(point_style, cast), STYLE_NUMBER, 0, 1e6}, {0}};

static const style_key link_values[] = {
    {"width", offsetof(link_style, width), STYLE_NUMBER, FLT_MIN, FLT_MAX},
    {"color", offsetof(link_style, color), .type = STYLE_COLOR},
    {0}};

static bool stores(const system_plan *plan, const char *name) {
    int number = mote_find_attribute(plan, name);
    return number >= 0 && plan->attributes.items[number].is_stored;
}

// Drawing gives a meaning to some names, so an attribute with one of them must have its type.
static bool check_type(const system_plan *plan, const char *name, const char *type,
                       source_location where) {
    if (!stores(plan, name))
        return true;

    const char *found = plan->attributes.items[mote_find_attribute(plan, name)].type->name;
    return same_text(found, type) ||
           FAIL_AT(plan->compiler->error, where,
                   "this is drawn by the attribute \"%s\", which must be a %s, not a %s", name,
                   type, found);
}

static bool read_facing_attribute(const system_plan *plan, const node *name, facing_style *facing) {
    mote_error *error = plan->compiler->error;
    int number = mote_find_attribute(plan, node_text(name));
    const attribute *found = number >= 0 ? &plan->attributes.items[number] : NULL;
    if (number == ATTRIBUTE_N && !found->is_stored)
        return FAIL_AT(error, name->where,
                       "these points do not keep their normal; add `attributes: {N: vec3}`");
    if (!found || !found->is_stored || number == ATTRIBUTE_CD ||
        (!same_text(found->type->name, "vec3") && !same_text(found->type->name, "vec4")))
        return FAIL_AT(error, name->where,
                       "expected a direction, `random`, or a vec3 or a quaternion that these "
                       "points have, such as `vel`; not \"%s\"",
                       node_text(name));

    facing->kind = found->type->size == 3 ? FACING_VECTOR : FACING_ROTATION;
    facing->column = mote_format_text(plan->compiler->memory, "%s.x", found->name);
    return facing->column != NULL;
}

static bool read_facing(const system_plan *plan, const node *given, facing_style *facing) {
    mote_error *error = plan->compiler->error;
    if (!given)
        return true;

    if (given->kind != NODE_SCALAR) {
        facing->kind = FACING_DIRECTION;
        return mote_node_direction(given, facing->direction, error);
    }

    bool is_random = same_text(node_text(given), "random");
    facing->kind = is_random ? FACING_RANDOM : FACING_CAMERA;
    return is_random || same_text(node_text(given), "camera") ||
           read_facing_attribute(plan, given, facing);
}

// A sprite's `scale` may name an attribute, and is otherwise one value for the whole layer.
static bool read_sprite_axes(const system_plan *plan, const char *owner, const node *map,
                             point_style *style) {
    compiler *c = plan->compiler;
    const node *scale = mote_node_get(map, "scale");
    bool is_own = scale && scale->kind == NODE_SCALAR && stores(plan, node_text(scale));
    if (is_own && !(check_type(plan, node_text(scale), "vec2", scale->where) &&
                    (style->scale_column = mote_format_text(c->memory, "%s.x", node_text(scale)))))
        return false;
    return mote_read_style_values(c, owner, map, sprite_values + is_own, style, &style->values);
}

// These shape a mesh's vertices once, so they are constants.
static bool read_model_axes(const node *map, point_style *style, mote_error *error) {
    const node *scale = mote_node_get(map, "scale"), *pivot = mote_node_get(map, "pivot");
    if (pivot && !mote_node_vector(pivot, 3, style->pivot, error))
        return false;
    return !scale || (mote_node_vector(scale, 3, style->scale, error) &&
                      (MIN(MIN(style->scale[0], style->scale[1]), style->scale[2]) > 0 ||
                       FAIL_AT(error, scale->where, "a mesh's scale must be above 0")));
}

static bool check_ribbons(const node *map, const point_style *style, mote_error *error) {
    const node *tile = mote_node_get(map, "tile");
    if (style->facing.kind == FACING_RANDOM)
        return FAIL_AT(error, mote_node_get(map, "facing")->where,
                       "a ribbon faces the camera, a direction or an attribute; not `random`");
    return !tile || style->shape != SHAPE_SPOT ||
           FAIL_AT(error, tile->where, "`tile` needs a `texture` or a `shape` to repeat");
}

static bool read_plexus(const node *name, const node *map, point_style *style, mote_error *error) {
    return mote_node_int(mote_node_get(map, "count"), 1, MAX_PLEXUS_LINES, &style->lines, error) &&
           (mote_node_get(map, "radius") ||
            FAIL_AT(error, name->where, "a plexus needs a `radius`: its longest line, in metres"));
}

// Reads `shape`, unless a file stands in for it.
static bool read_shape(const node *map, const char *const *shapes, const char *file_key, int *shape,
                       mote_error *error) {
    const node *file = mote_node_get(map, file_key);
    const node *name = mote_node_get(map, "shape");
    if (file && name)
        return FAIL_AT(error, name->where, "give a `shape` or a `%s`, not both", file_key);
    return mote_node_choice(name, shapes, "shape", shape, error);
}

static bool read_model_file(compiler *c, const node *given, mesh_geometry *model) {
    file_reference file;
    if (!mote_read_file_reference(c, given, NULL, &file) ||
        !c->assets->mesh(c->memory, node_text(file.name), file.name->where, file.origin, model))
        return false;

    mote_import_mesh(&file, model);
    return model->parts.triangle_count > 0 ||
           FAIL_AT(c->error, file.name->where, "\"%s\" has no faces", node_text(file.name));
}

// A grey image is a mask for a sprite, but the colour of a mesh.
static bool read_skin(compiler *c, const node *given, point_style *style) {
    if (!given)
        return true;
    if (style->model == MODEL_FROM_FILE && !style->model_file.uvs[0])
        return FAIL_AT(c->error, given->where, "this mesh's file has no texture coordinates");
    if (!mote_read_sprite_image(c, given, &style->image))
        return false;

    style->shape = SHAPE_FROM_FILE;
    style->frames = (flipbook){.columns = 1, .rows = 1};
    style->image.digest += style->image.is_grey;
    style->image.is_grey = false;
    return true;
}

static bool read_model(compiler *c, const node *map, point_style *style) {
    static const char *const shapes[] = {"cube", "sphere", "cone", "cylinder", "shard", NULL};

    const node *file = mote_node_get(map, "file");
    int shape = file ? MODEL_FROM_FILE : MODEL_CUBE;
    if (!read_shape(map, shapes, "file", &shape, c->error) ||
        !read_model_axes(map, style, c->error))
        return false;

    style->model = (model_shape)shape;
    return (!file || read_model_file(c, file, &style->model_file)) &&
           read_skin(c, mote_node_get(map, "texture"), style);
}

static bool read_frames(const node *given, const sprite_image *image, flipbook *book,
                        mote_error *error) {
    if (given->kind != NODE_LIST || given->entries.count != 2)
        return mote_node_unexpected(given, "a list of the columns and the rows", error);
    if (!mote_node_int(given->entries.items[0].value, 1, MAX_FRAMES_ACROSS, &book->columns,
                       error) ||
        !mote_node_int(given->entries.items[1].value, 1, MAX_FRAMES_ACROSS, &book->rows, error))
        return false;

    return image->name ||
           (image->size[0] % book->columns == 0 && image->size[1] % book->rows == 0) ||
           FAIL_AT(error, given->where,
                   "a texture of %d x %d pixels does not divide into %d x %d frames",
                   image->size[0], image->size[1], book->columns, book->rows);
}

static bool read_flipbook(const system_plan *plan, const node *map, point_style *style) {
    static const float rates[SHAPE_FROM_FILE + 1] = {[SHAPE_FLAME] = 20, [SHAPE_BIRD] = 64};

    mote_error *error = plan->compiler->error;
    const node *frames = mote_node_get(map, "frames");
    const node *fps = mote_node_get(map, "fps");
    const node *shuffle = mote_node_get(map, "shuffle");
    bool is_built_in = style->shape >= SHAPE_SMOKE && style->shape < SHAPE_FROM_FILE;
    flipbook *book = &style->frames;
    *book = (flipbook){1, 1, rates[style->shape], is_built_in};

    if (frames && style->shape != SHAPE_FROM_FILE)
        return FAIL_AT(error, frames->where, "`frames` needs a `texture`");
    if (!frames && !is_built_in)
        return (!fps && !shuffle) ||
               FAIL_AT(error, (fps ? fps : shuffle)->where, "this needs a `texture` with `frames`");

    if ((frames && !read_frames(frames, &style->image, book, error)) ||
        !mote_node_float(fps, 0, 1e6, &book->fps, error) ||
        !mote_node_bool(shuffle, "shuffle", &book->shuffled, error) ||
        !check_type(plan, "frame", "float", plan->system->where))
        return false;

    return book->fps > 0 || book->shuffled || stores(plan, "frame") || stores(plan, "life") ||
           FAIL_AT(error, map->where,
                   "nothing picks the frame: give `fps` or `shuffle`, or give the points a `life` "
                   "or an attribute `frame`");
}

static bool read_image(const system_plan *plan, const node *map, point_style *style) {
    static const char *const shapes[] = {"spot", "glow",  "disc",  "ring", "square",
                                         "star", "smoke", "flame", "bird", NULL};
    static const char *const blends[] = {"add", "alpha", "multiply", NULL};

    const compiler *c = plan->compiler;
    const node *file = mote_node_get(map, "texture");
    int shape = file ? SHAPE_FROM_FILE : SHAPE_SPOT;
    int blend = style->kind == STYLE_VOLUME || style->is_alpha;
    if (!read_shape(map, shapes, "texture", &shape, c->error) ||
        !mote_node_choice(mote_node_get(map, "blend"), blends, "blend", &blend, c->error) ||
        (file && !mote_read_sprite_image(c, file, &style->image)))
        return false;

    style->shape = (card_shape)shape;
    style->has_blend = mote_node_get(map, "blend");
    style->is_alpha = blend >= 1;
    style->multiplies = blend == 2;
    return read_flipbook(plan, map, style);
}

// A trail's ribbons extend to the parents that emit them.
static bool find_heads(const system_plan *plan, source_location where, point_style *style) {
    const birth_source *first = NULL;
    for (int i = 0; i < plan->operators.count; i++) {
        const birth_source *from = plan->operators.items[i].source;
        if (from && first && from->system != first->system)
            return FAIL_AT(plan->compiler->error, where,
                           "ribbons go by `parent`, so these points must all have one `source`");

        first = first ? first : from;
        if (from && from->event == EVENT_TRAIL)
            style->head = from->system;
    }
    return check_type(plan, "parent", "uint", where);
}

// A solver's particles are twice their radius apart.
static bool read_liquid(const system_plan *plan, source_location where, point_style *style) {
    if (!style->has_size && plan->point_radius.bits != 0) {
        style->has_size = true;
        style->size = 2 * float_of_bits(plan->point_radius.bits);
    }
    return check_type(plan, "density", "float", where) && check_type(plan, "foam", "float", where);
}

static point_style default_style(const system_plan *plan, style_kind kind) {
    return (point_style){.kind = kind,
                         .position = layer_count(plan->system),
                         .has_size = plan->has_splats,
                         .size = plan->has_splats,
                         .is_alpha = plan->has_splats && kind == STYLE_SPRITES,
                         .color = {1, 1, 1, 1},
                         .facing = {.kind = kind == STYLE_MESHES ? FACING_DIRECTION : FACING_CAMERA,
                                    .direction = {0, 1, 0}},
                         .scale = {1, 1, 1},
                         .softness = -1,
                         .near_fade = -1,
                         .lines = 6,
                         .seconds = 0.05f,
                         .taper = stores(plan, "life"),
                         .head = -1,
                         .clarity = 0.7f,
                         .ripples = 1,
                         .foam = 1,
                         .shadow = 1,
                         .cast = -1,
                         .light = -1,
                         .material = {.roughness = 0.35f},
                         .gain = 1};
}

static bool read_points(system_plan *plan, style_kind kind, const node *name, const node *map) {
    compiler *c = plan->compiler;
    mote_error *error = c->error;
    const node *size = mote_node_get(map, kind_keys[kind][0]);
    point_style style = default_style(plan, kind);
    style.has_size |= size != NULL;
    style.has_color = mote_node_get(map, "color");
    const char *owner = mote_layer_path(plan, name);

    // A streak with an image keeps its heading at rest, as a sprite that faces `vel` does.
    if (kind == STYLE_STREAKS && (mote_node_get(map, "texture") || mote_node_get(map, "shape")))
        style.facing.column = "vel.x";

    return mote_node_check_keys(map, kind_keys[kind], kind_names[kind], error) &&
           mote_read_style_values(c, owner, map, point_values, &style, &style.values) &&
           mote_read_style_values(c, owner, map, kind == STYLE_VOLUME ? taken_shadow : cast_shadow,
                                  &style, &style.values) &&
           mote_read_material(c, owner, map, &style.material, &style, &style.values) &&
           (kind != STYLE_SPRITES || read_sprite_axes(plan, owner, map, &style)) &&
           (kind != STYLE_PLEXUS || read_plexus(name, map, &style, error)) &&
           mote_node_float(mote_node_get(map, "gain"), 0, FLT_MAX, &style.gain, error) &&
           read_facing(plan, mote_node_get(map, "facing"), &style.facing) &&
           (kind != STYLE_RIBBONS || find_heads(plan, name->where, &style)) &&
           (kind != STYLE_LIQUID || read_liquid(plan, name->where, &style)) &&
           (kind == STYLE_MESHES ? read_model(c, map, &style) : read_image(plan, map, &style)) &&
           (kind != STYLE_RIBBONS || check_ribbons(map, &style, error)) &&
           PUSH(c->memory, plan->system->styles, style);
}

static bool read_links(system_plan *plan, bool is_surface, const node *name, const node *map) {
    static const char *const line_keys[] = {"color", "width",    "cloth",   "roughness",
                                            "metal", "emission", "holdout", NULL};
    static const char *const surface_keys[] = {"color",    "roughness", "metal",
                                               "emission", "holdout",   NULL};

    mote_error *error = plan->compiler->error;
    const node *color = mote_node_get(map, "color");
    link_style style = default_link_style(is_surface);
    style.where = name->where;
    style.has_edges = true;
    style.has_color = color;
    if (!mote_node_check_keys(map, is_surface ? surface_keys : line_keys,
                              is_surface ? "a surface" : "lines", error) ||
        !mote_node_bool(mote_node_get(map, "cloth"), "cloth", &style.has_edges, error) ||
        !mote_read_style_values(plan->compiler, mote_layer_path(plan, name), map, link_values,
                                &style, &style.values) ||
        !mote_read_material(plan->compiler, mote_layer_path(plan, name), map, &style.material,
                            &style, &style.values))
        return false;

    return PUSH(plan->compiler->memory, plan->system->links.styles, style);
}

static bool read_layer(system_plan *plan, int kind, const node *name, const node *map) {
    if (kind == DRAW_IMAGE || (kind == STYLE_VOLUME && plan->system->info.grid))
        return mote_read_grid_style(plan, kind == STYLE_VOLUME, name, map);
    return kind < DRAW_LINES ? read_points(plan, (style_kind)kind, name, map)
                             : read_links(plan, kind == DRAW_SURFACE, name, map);
}

bool mote_read_draw(system_plan *plan, const node *draw) {
    mote_error *error = plan->compiler->error;
    const mote_grid_info *grid = plan->system->info.grid;
    if (!draw && grid)
        return mote_read_grid_style(plan, grid->dimensions == 3, NULL, NULL);
    if (!draw)
        return PUSH(plan->compiler->memory, plan->system->styles,
                    default_style(plan, STYLE_SPRITES));
    if (!mote_node_check_kind(draw, NODE_LIST, error))
        return false;

    for (int i = 0; i < draw->entries.count; i++) {
        const node *name;
        const node *map;
        int kind;
        if (!mote_node_operator(draw->entries.items[i].value, &name, &map, error) ||
            !mote_node_choice(name, kind_names, "way to draw called", &kind, error) ||
            !read_layer(plan, kind, name, map))
            return false;
    }
    return true;
}

bool mote_is_style(const char *name) {
    for (int i = 0; kind_names[i]; i++)
        if (same_text(name, kind_names[i]))
            return true;
    return false;
}
