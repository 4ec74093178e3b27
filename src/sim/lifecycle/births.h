// What births, events and a moving sim keep while they run. All of it is plain data.
#pragma once

#include "effect/emission.h"

#define MOST_BIRTHS 1e15 // at once, so that they can be counted

typedef struct sim_pose {
    mote_vec3 position;
    mote_quat rotation;
} sim_pose;

static inline mote_vec3 pose_apply(sim_pose pose, mote_vec3 local) {
    return mote_vec3_add(mote_quat_rotate(pose.rotation, local), pose.position);
}

typedef struct sim_motion {
    sim_pose from; // at the two ends of the step that is running, or that ran last
    sim_pose to;
    sim_pose goal;    // the host's latest
    double goal_step; // when it is reached
    bool is_fresh;    // the goal has no step yet
    bool is_posed;    // the host has ever given another pose than the identity
    bool is_stopped;
} sim_motion;

// In seconds.
typedef struct time_span {
    double start;
    double length;
    double end; // bit for bit the start of the next
} time_span;

// Some births: the part of the substep that is left to the first, and the time between them.
typedef struct spawn_batch {
    int64_t count;
    double first_dt;
    double spacing;
    bool tops_up; // `count` is what the system should then have
} spawn_batch;

// A point at the time of one of its events, in its system's space.
typedef struct event_sample {
    int row;
    double time;
    mote_vec3 position;
    mote_vec3 velocity;
    mote_vec3 normal; // 0, but for a collision
} event_sample;

// Children of one parent at one time, which wait for their system to reach it.
typedef struct spawn_request {
    int64_t substep;
    float dt;
    int count;
    uint32_t parent;
    float frame[FRAME_SIZE];
} spawn_request;

typedef struct emitter_state {
    double owed;   // the part of a birth that its rate has run up
    uint64_t born; // so far, counting those that thinning left out

    // Of a sub-emitter. Each litter has a word in `inherited` for each column that it inherits.
    spawn_request *litters;
    uint32_t *inherited;
    int waiting;
    int most_waiting;
} emitter_state;
