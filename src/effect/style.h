// Render styles: how a scene asks to be drawn. The renderer chooses whatever the scene leaves out.
#pragma once

#include "data/mesh.h"
#include "data/sprite_image.h"
#include "effect/parse/node.h"

// Where a value jumps, from one time to the same or a slightly later one.
typedef struct value_cut {
    float start, end;
    float period; // after which it comes again, or 0
} value_cut;

// Some floats of a style that follow the time or the parameters, or that the host can set. A
// renderer has its own copy of each style, and brings it up to date for every frame.
typedef struct style_value {
    int offset, size; // within the style, in bytes; and in floats
    float min, max;
    const struct effect_program *program; // NULL for a constant
    int input;                            // of a constant
    LIST(value_cut) cuts;
} style_value;

typedef LIST(style_value) style_values;

// Whether the scene gives the field at `offset` keys or an expression.
static inline bool is_animated(const style_values *values, size_t offset) {
    for (int i = 0; i < values->count; i++)
        if ((size_t)values->items[i].offset == offset)
            return values->items[i].program != NULL;
    return false;
}

// Whether the scene gives it any value, which the host can then change.
static inline bool is_stated(const style_values *values, size_t offset) {
    for (int i = 0; i < values->count; i++)
        if ((size_t)values->items[i].offset == offset)
            return true;
    return false;
}

typedef enum style_kind {
    STYLE_SPRITES,
    STYLE_STREAKS,
    STYLE_RIBBONS,
    STYLE_PLEXUS,
    STYLE_VOLUME,
    STYLE_MESHES,
    STYLE_LIQUID,
} style_kind;

typedef enum card_shape {
    SHAPE_SPOT, // the only one that needs no texture
    SHAPE_GLOW,
    SHAPE_DISC,
    SHAPE_RING,
    SHAPE_SQUARE,
    SHAPE_STAR,
    SHAPE_SMOKE,
    SHAPE_FLAME,
    SHAPE_BIRD,
    SHAPE_FROM_FILE,
} card_shape;

typedef enum model_shape {
    MODEL_CUBE,
    MODEL_SPHERE,
    MODEL_CONE,
    MODEL_CYLINDER,
    MODEL_SHARD,
    MODEL_FROM_FILE,
} model_shape;

// Where a sprite's face or a mesh's +y points.
typedef enum facing_kind {
    FACING_CAMERA,
    FACING_DIRECTION,
    FACING_RANDOM,
    FACING_VECTOR,   // an attribute
    FACING_ROTATION, // an attribute that is a quaternion
} facing_kind;

typedef struct facing_style {
    facing_kind kind;
    float direction[3];
    const char *column; // the name of the attribute's first column
} facing_style;

typedef struct flipbook {
    int columns, rows;
    float fps;     // 0 plays it once in a life, unless it is shuffled
    bool shuffled; // each point starts at a frame of its own
} flipbook;

// How a solid takes the light.
typedef struct material_style {
    float roughness, metal;
    float emission;     // multiplies its colour
    float translucency; // the share of the light on its back that comes through
    bool is_holdout;    // it hides what is behind it, and leaves the background
} material_style;

// An entry of `draw` that draws each point.
typedef struct point_style {
    style_kind kind;
    int position; // in `draw`
    bool has_size;
    bool has_color;
    bool has_blend;
    bool is_alpha;  // it hides what is behind it
    float size;     // a diameter or a width, in metres
    float color[4]; // linear; it multiplies Cd
    facing_style facing;

    bool multiplies;          // it tints what is behind it; its cards are those of `is_alpha`
    float scale[3];           // of its size, along each of its own axes
    const char *scale_column; // the first of an attribute that does so for each sprite, or NULL
    float pivot[3];           // the place on it that lies at the point, in sizes from its centre
    float softness;           // in metres, as is the next; below 0 they follow the size
    float near_fade;          // the depth from which all of it shows

    card_shape shape;
    sprite_image image;
    flipbook frames;

    float seconds; // of travel that a streak shows
    float taper;   // the share of a ribbon's width that its tail loses
    float tile;    // metres of a ribbon in which its texture repeats; 0 stretches it
    float radius;  // the longest line of a plexus
    int lines;     // the most that a point of a plexus starts
    int head;      // the system of a ribbon's parents, or -1
    float shadow;  // multiplies a volume's optical depth toward the light

    float clarity; // the thickness, in metres, at which a liquid has its colour
    float ripples; // multiplies their height
    float foam;    // multiplies a liquid's foam and spray

    model_shape model;
    mesh_geometry model_file;
    material_style material;

    // These multiply the shadow that sprites cast, and the light that a layer throws on other
    // things. Below 0 they are left to the renderer.
    float cast, light;

    float gain; // multiplies the colour, but not its alpha
    style_values values;
} point_style;

// Whether the scene gives a layer a `scale`, a `pivot`, a `softness` or a `near_fade`.
static inline bool is_adjusted(const point_style *style) {
    bool is = style->scale_column != NULL;
    for (int i = 0; i < style->values.count; i++)
        is |= (size_t)style->values.items[i].offset >= offsetof(point_style, scale) &&
              (size_t)style->values.items[i].offset <= offsetof(point_style, near_fade);
    return is;
}

// A system with no `draw` has plain sprites.
typedef LIST(point_style) point_styles;

// `lines` or `surface`.
typedef struct link_style {
    source_location where;
    bool is_surface;
    bool has_edges; // the lines include those of cloth
    bool has_color;
    float width; // in metres; 0 leaves it to the renderer
    float color[4];
    material_style material;
    style_values values;
} link_style;

static inline link_style default_link_style(bool is_surface) {
    return (link_style){
        .is_surface = is_surface,
        .color = {1, 1, 1, 1},
        .material = {.roughness = is_surface ? 0.8f : 0.5f, .translucency = is_surface ? 0.2f : 0}};
}

typedef LIST(link_style) link_styles;

#define PALETTE_SIZE 256

// A grid's `image` or `volume`. Attributes go by the name of their first column, or NULL.
typedef struct grid_style {
    bool is_volume;
    int position; // in `draw`
    const char *attribute;
    int components;
    bool shows_colors; // an image's attribute is Cd, or a volume's grid has that
    float color[4];

    // An image's values, or a volume's emission, go through the palette.
    bool has_range;
    float range[2];
    float palette[4 * PALETTE_SIZE]; // linear RGBA

    int axis, slice; // that an image faces along, and its layer of cells

    const char *emission;
    float extinction, glow; // per metre; below 0 they are left to the renderer
    float shadow;
    float light; // multiplies what its glow throws on other things
    float fade;  // the share of the grid, at each side, in which a volume fades out
    style_values values;
} grid_style;

typedef LIST(grid_style) grid_styles;

static inline bool uses_palette(const grid_style *style) {
    return style->is_volume ? style->emission != NULL : !style->shows_colors;
}

typedef struct camera_style {
    bool has_position, has_target;
    float position[3], target[3];

    // Each is 0 if the scene leaves it out.
    float fov;    // vertical, in degrees
    float height; // of an orthographic view, in metres
    float focus;

    float aperture;
    int bokeh_sides; // of the aperture; 1 for a disc, and 0 for a blur with no edge
    float up[3];
    bool is_orthographic;
    float orbit;  // degrees a second
    int followed; // the system from whose centre position and target are measured, or -1
    style_values values;
} camera_style;

#define MAX_LIGHTS 6
#define MAX_SHADOWS 3 // only the first lights cast them

typedef enum light_kind {
    LIGHT_DIRECTIONAL,
    LIGHT_POINT,
    LIGHT_SPOT,
} light_kind;

// It has no padding, since it is archived as it is.
typedef struct light_style {
    light_kind kind;
    int is_automatic; // the renderer chooses its direction
    int casts_shadows;
    float place[3]; // its position, or the direction toward it
    float target[3];
    float color[4];
    float intensity;
    float size;     // across, in metres or in degrees
    float angle;    // across a spot's cone, in degrees
    float softness; // the share of that in which it fades
} light_style;

typedef struct ground_style {
    bool is_shown;
    float height; // along the camera's `up`
    float color[4];
    float roughness, reflection;
    float radius; // at which it has faded by a third; 0 leaves it to the renderer
} ground_style;

// In the order of `tonemap`'s names. render/gpu/shaders/tone.glsl repeats these.
typedef enum tone_curve {
    TONE_FILM,
    TONE_AGX,
    TONE_ACES,
    TONE_REINHARD,
    TONE_NONE,
} tone_curve;

typedef struct scene_style {
    camera_style camera;
    light_style lights[MAX_LIGHTS];
    int light_count;
    float ambient[4];
    float occlusion;
    sprite_image environment; // of no size for the built-in one
    float environment_gain, environment_rotation;
    ground_style ground;
    bool has_exposure, has_bloom;
    float exposure;
    float bloom;
    tone_curve curve;
    float background[4]; // linear; the alpha is 0 or 1
    float shutter;       // seconds
    float trails;        // seconds

    // Of the background, if its size is not 0; `background` is then its mean. A gradient is one
    // texel wide.
    sprite_image backdrop;

    bool shows_colliders;
    float collider_color[4];
    material_style collider_material;
    style_values values;
} scene_style;

struct compiler;
struct system_plan;

// effect/parse/style_values.c

typedef enum style_type {
    STYLE_NUMBER,
    STYLE_PAIR,
    STYLE_VECTOR,
    STYLE_DIRECTION,
    STYLE_COLOR,
    STYLE_OPAQUE_COLOR // whose field has room for an alpha all the same
} style_type;

// A key that takes a constant, keys or an expression. A table of them ends with a NULL name.
typedef struct style_key {
    const char *name;
    size_t offset; // of its floats in the style
    style_type type;
    double min, max; // of a number
} style_key;

// Reads those of `keys` that the map has. `owner` starts their names for the host; NULL fails.
bool mote_read_style_values(struct compiler *c, const char *owner, const node *map,
                            const style_key *keys, void *style, style_values *values);

// That owner for the layer that is being read, as `--set` names it.
const char *mote_layer_path(const struct system_plan *plan, const node *kind);

// effect/parse/style.c

// Call once the system's operators are bound, so that its attributes are known.
bool mote_read_draw(struct system_plan *plan, const node *draw);

// effect/parse/grid_style.c

// `name` and `map` are NULL for the default of a grid that has no `draw`.
bool mote_read_grid_style(struct system_plan *plan, bool is_volume, const node *name,
                          const node *map);

// As any gradient: evenly spaced colours, or [[t, colour], ...].
bool mote_read_palette(struct compiler *c, const node *given, float palette[4 * PALETTE_SIZE]);

// effect/parse/backdrop.c

// Whether a `background` is an image or a gradient.
bool mote_is_backdrop(const node *given);
bool mote_read_backdrop(struct compiler *c, const node *map, scene_style *style);

// effect/parse/light_style.c

// Those keys of `render` that are about light. The style must have its background.
bool mote_read_lighting(struct compiler *c, const node *render, scene_style *style);

// As mote_read_style_values, for a material within `style`.
bool mote_read_material(struct compiler *c, const char *owner, const node *map,
                        material_style *material, const void *style, style_values *values);

// effect/parse/scene_style.c

// It looks ahead, before the systems are compiled.
bool mote_shows_motion(const node *scene);
bool mote_read_scene_style(struct compiler *c, const node *scene);

// Whether `draw` takes this name.
bool mote_is_style(const char *name);
