// A grid's image or volume, as cards whose textures are painted anew for each frame.
//
// An image is one card. A volume is cut into slabs that face the camera, each a card that holds
// what rays gather on their way through it. So both sort among sprites, and fade into solids.
#pragma once

#include "render/lighting/lighting.h"

#define VOLUME_SLABS 16
#define TEXELS_PER_ROW 4096 // of the GPU texture that holds all layers' texels, one after another

// A volume's columns. An image's are its attribute's components.
enum {
    DENSITY,
    EMISSION,
    ALBEDO,
    GRID_COLUMNS = ALBEDO + 3
};

typedef struct int3 {
    int32_t x, y, z;
} int3;

// What grid_shading.glsl reads, in the order of gpu/shaders/grids.comp.
typedef struct grid_uniforms {
    int3 cells, strides; // an image's first two are along its texture
    int32_t components, shows_colors;
    mote_vec4 tint;
    float range_start, range_scale;
    mote_vec4 window; // the first sample's place, and the steps from it: in cells, or in the view

    int32_t first_row, taps, is_tone_mapped;

    mote_vec3 per_fade; // 1 over the cells in which it fades out toward each side
    float extinction_scale, glow, shadow;
    float light_step;   // metres
    mote_vec3 to_light; // one such step, in cells
    mote_vec3 light_color, ambient;
    mote_vec3 eye, right, up, forward; // in cells, and cells to the metre
    float perspective;                 // 1 or 0
    float nearest, thickness;          // of the slabs
    int32_t steps;                     // through each

    mote_vec3 corner, cell_x, cell_y, cell_z; // the first cell, from the stage's centre; and steps
    float cell_volume;
    int32_t has_haze, has_other_lights;
} grid_uniforms;

// Texels, from the first up to the end along each axis.
typedef struct texel_box {
    int first[2], end[2];
} texel_box;

typedef struct grid_layer {
    const render_layer *source;
    const mote_grid_info *grid;
    int columns[GRID_COLUMNS]; // or NO_COLUMN
    int texture;
    int most_texels;   // in each frame of its texture
    mote_vec4 *voxels; // of a volume

    // Of the current frame.
    grid_uniforms uniforms;
    bool is_seen;
    int first_texel;
    mote_vec3 first_cell, cell_axes[3]; // of a volume, in the camera's frame
    texel_box filled[VOLUME_SLABS];     // once the CPU has painted it: all else is clear
} grid_layer;

// A translucent image sorts by its far corner, so that all on the camera's side of it is on top. A
// card on the other side adds that depth to its own, which puts it under the image and keeps its
// order among the others there.
typedef struct image_plane {
    mote_vec3 away; // from the camera
    float offset;   // a point is behind the image if its dot product with `away` is above this
    float depth;
} image_plane;

typedef struct grid_layers {
    const mote_context *context;
    LIST(grid_layer) all;
    bool is_tone_mapped; // by one of mote's renderers, so images undo its curve
    mote_vec4 *texels;
    int most_texels, texel_count; // whole rows

    mote_card *cards;
    uint32_t *keys; // to sort by: the inverted bits of their depths
    int most_cards, card_count;

    image_plane *planes;
    int plane_count;
} grid_layers;

// What a card sorts by. gpu/shaders/card_batch.glsl does the same.
static inline float sorting_depth(const grid_layers *layers, const mote_card *card, float depth) {
    mote_vec3 middle = mote_vec3_lerp(card->ends[0].middle, card->ends[1].middle, 0.5f);
    for (const image_plane *plane = layers->planes; plane < layers->planes + layers->plane_count;
         plane++)
        depth += mote_vec3_dot(middle, plane->away) > plane->offset ? plane->depth : 0;
    return depth;
}

static inline int grid_layer_number(const grid_layers *layers, const render_layer *drawn) {
    int number = 0;
    while (layers->all.items[number].source != drawn)
        number++;
    return number;
}

bool mote_is_opaque_image(const mote_effect *effect, const render_layer *layer);

// An image's middle, and the vectors from there to its right and top edges.
void mote_place_image(const render_layer *layer, const mote_sim *sim, mote_vec3 place[3]);

// `texture` is the index that the layer's texture will have. False if memory runs out.
bool mote_add_grid_layer(arena *memory, grid_layers *layers, const mote_effect *effect,
                         const render_layer *drawn, int texture);
bool mote_reserve_grid_layers(arena *memory, grid_layers *layers);
void mote_release_grid_layers(grid_layers *layers);

// Makes the cards for a view, and sizes their textures. It reads no column.
MOTE_PRIVATE_API void mote_aim_grid_layers(grid_layers *layers, const mote_sim *sim,
                                           const frame_camera *lens, const lighting *lights,
                                           mote_texture *textures);

// grid_paint.c

// Then fills the textures.
void mote_paint_grid_layers(grid_layers *layers, const mote_sim *sim, const haze_map *haze,
                            const mote_texture *textures);

// Runs one of the haze's tasks over a volume's cells.
void mote_splat_grid(const grid_layers *layers, const render_layer *drawn, const mote_sim *sim,
                     const haze_map *haze, const haze_task *work);
