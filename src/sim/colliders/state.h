// What a sim keeps of its colliders, and the functions that this folder's files share.
#pragma once

#include "sim/colliders.h"
#include "sim/colliders/set.h"

// One of the scene's colliders.
typedef struct collider_progress {
    // What its record was last made from.
    float values[COLLIDER_VALUES];
    bool jumps;
    bool has_record;

    // The last step in which it came near its `max_speed`, and its velocity then; or a velocity of
    // 0.
    int64_t fast_step;
    mote_vec3 fast_velocity;
} collider_progress;

// One of the host's colliders, as this sim has followed it.
typedef struct followed_collider {
    int32_t id;
    uint32_t teleports;
    bool jumps;
    world_pose from; // at the two ends of the step that is running, or that ran last
    world_pose to;
} followed_collider;

typedef struct followed_set {
    mote_colliders *set; // NULL if there is none
    followed_collider *slots;
    double origin[3]; // the sim's, among the set's positions
    uint64_t planned_version;
    uint64_t followed_version;
    double goal_step; // at which the colliders reach the set's poses
    bool is_moving;
    bool is_stale;    // the lists must be made anew, though the set has not changed
    bool has_changed; // in this step
} followed_set;

// One of the effect's interpolated inputs.
typedef struct eased_input {
    float way;        // from its earlier value to what the host had set by its latest frame
    float change;     // in that frame
    float steps_left; // until that frame's end; 0 if the next step is to take all of the change
    float goal;       // what the host has set, while a step runs; else 0
} eased_input;

typedef struct system_lists {
    collider_list scene;
    collider_list world;
} system_lists;

typedef struct collider_state {
    collider_progress *colliders; // for each of the effect's
    system_lists *lists;          // for each system
    eased_input *eased;
    followed_set world;
    bool has_shifted;       // since the last step
    bool steps_after_shift; // the running step is the first since then
} collider_state;

// sim/colliders/easing.c

void mote_reset_easing(mote_sim *sim);
void mote_plan_easing(mote_sim *sim, double steps);
void mote_begin_eased_step(mote_sim *sim);
void mote_serialize_easing(serializer *stream, mote_sim *sim);

// sim/colliders/scene.c

// The collider's values in the substep that the sim's inputs describe.
void mote_evaluate_collider(mote_sim *sim, const collider *of, float values[COLLIDER_VALUES]);
mote_mat3 mote_collider_axes(const collider *of, const float rotation[3]);

// The effect's table of shapes, for one of its colliders that has a field or a tree.
const uint32_t *mote_shapes_of(const mote_sim *sim, const collider *of);

// Returns the widest turn among those that are compiled in, as a collider_list has it. Sets
// `resizes` if any changes its size.
float mote_place_scene_colliders(mote_sim *sim, const system_state *state, bool *resizes);

// This and mote_world_travel give the longest mote_surface_travel.
float mote_scene_travel(mote_sim *sim, const system_state *state);

// sim/colliders/world.c

void mote_follow_set(mote_sim *sim);
void mote_place_world_colliders(mote_sim *sim, const system_state *state);
float mote_world_travel(mote_sim *sim, const system_state *state);

static inline mote_vec3 vector_in(const float *values) {
    return mote_vec3_make(values[0], values[1], values[2]);
}
