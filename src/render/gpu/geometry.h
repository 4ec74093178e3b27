// Builds a GPU sim's cards and instances on the GPU, as render/geometry does on the CPU.
#pragma once

#include "backend/gpu/executor.h"
#include "render/gpu/renderer.h"

// Shaders know these by name.
// clang-format off
#define DEVICE_TASKS(X) \
    X(TASK_APPEND) X(TASK_GATHER) X(TASK_INVERT) X(TASK_KEYS) X(TASK_CARDS) \
    X(TASK_RIBBON_KEYS) X(TASK_PLACE) X(TASK_IMAGE) X(TASK_VOXELS) X(TASK_MARCH) \
    X(TASK_RIBBON_LENGTHS)
// clang-format on
#define AS_ENUMERATOR(name) name,

typedef enum device_task {
    DEVICE_TASKS(AS_ENUMERATOR)
} device_task;

// The uniforms of shaders/points.glsl and card_batch.glsl, in their order.

typedef struct point_uniforms {
    gpu_array rows, positions[3], velocities[3], motions[3], axis_scales[2], colors[4], facings[4];
    gpu_array ids, seeds, scales, ages, lives, angles, frames, parents, next_id;
    mote_vec3 tint;
    float base_size;
    int32_t is_alpha;
    float opacity;
    int32_t facing;
    mote_vec3 facing_direction;
    mote_quat pose;
    mote_vec3 pose_scale;
    float lag, shown_time;
} point_uniforms;

typedef struct batch_uniforms {
    uint32_t task;
    gpu_array results, first_slot, destinations, depth_keys, tie_keys;
    uint32_t batch_index;
    gpu_array image_planes;
    uint32_t plane_count;

    int32_t image;
    mote_vec3 image_size;
    int32_t kind, is_from_file, is_shuffled, is_tile;
    float fps, streak_seconds, taper, shadow_strength;
    int32_t bokeh, is_adjusted;
    mote_vec2 layer_scale, pivot;
    float given_softness, given_near_fade, tile_length;

    float shutter, paint;
    mote_vec3 earlier_position, earlier_right, earlier_up, earlier_forward;
    float earlier_zoom;

    gpu_array strand_numbers, leaders;
    uint32_t leader_count;
    gpu_array strands, distances, head_ids, head_rows, head_count, head_jumps, head_positions[3];

    gpu_array haze_table;
    mote_vec3 stage_centre, light_color, ambient;
    int32_t has_other_lights;
} batch_uniforms;

typedef struct geometry_arguments {
    view_uniforms eye;
    point_uniforms points;
    batch_uniforms batch;
} geometry_arguments;

typedef struct permute_arguments {
    uint32_t task;
    gpu_array extent, to, from, indices, bias;
} permute_arguments;

// The uniforms of haze_task.glsl.
typedef struct haze_uniforms {
    gpu_array table, deposits;
    haze_task work;
} haze_uniforms;

typedef struct haze_arguments {
    light_uniforms lights;
    haze_uniforms haze;
} haze_arguments;

typedef struct haze_point_arguments {
    view_uniforms eye;
    point_uniforms points;
    haze_uniforms haze;
} haze_point_arguments;

typedef struct grid_arguments {
    haze_uniforms haze;
    uint32_t task;
    gpu_array columns[GRID_COLUMNS], palette, voxels, texels;
    int32_t texture_size[2];
    grid_uniforms uniforms;
} grid_arguments;

typedef struct device_batch {
    const card_batch *source;
    gpu_array strands, distances, leaders, head_ids, head_rows;
    geometry_arguments arguments; // of the current frame
} device_batch;

typedef struct device_geometry {
    arena memory;
    gpu_heap heap;
    int resizes; // the drawing's, when this was laid out

    // Borrows the banks of `heap` and then those of the sim, so that one program reaches both.
    gpu_heap joined_heap;
    gpu_program *permute, *billboards, *ribbons, *meshes, *grids, *haze, *haze_points;

    LIST(device_batch) batches;
    gpu_array cards, slots, first_slots; // `slots` is an extent
    gpu_array tints, tint_slots;         // the same for cards that multiply, which need no order
    gpu_array destinations, depth_keys, tie_keys;
    gpu_array haze_table, deposits;

    // Of grids' layers. They take turns with the voxels, and their cards are made on the CPU.
    gpu_array palettes, voxels, texels, grid_cards, image_planes;

    gpu_sort sort;
    gpu_array sort_count, first_order;

    gpu_array *instances; // for each solid
    gl_items *instance_items;
} device_geometry;

// geometry_layout.c

// Points `joined_heap` at a sim's buffers, and links the programs again if the number of banks has
// changed.
bool mote_join_heaps(mote_gl_renderer *renderer, const gpu_sim *sim);
