// The path along which the host moves a sim. The host's frames and the sim's steps end at different
// times, so each frame's motion is kept as a leg until the steps have covered it.
#pragma once

#include "mote/math/quat.h"

#include <stdint.h>

// Past this many frames in one step, the shortest legs are joined.
#define MAX_LEGS 8

typedef struct sim_pose {
    mote_vec3 position;
    mote_quat rotation;
} sim_pose;

static inline mote_vec3 pose_apply(sim_pose pose, mote_vec3 local) {
    return mote_vec3_add(mote_quat_rotate(pose.rotation, local), pose.position);
}

// The rotation as a mirror shows it, if this scale flips x.
static inline mote_quat mirror_rotation(mote_vec3 scale, mote_quat q) {
    return scale.x < 0 ? mote_quat_make(q.x, -q.y, -q.z, q.w) : q;
}

// From the sim's space to the world's, or back. The axes have unit length, and may be mirrored.
typedef struct sim_frame {
    mote_mat3 axes;
    float scale;
    mote_vec3 offset;
} sim_frame;

static inline mote_vec3 frame_apply(const sim_frame *frame, mote_vec3 point) {
    return mote_vec3_add_scaled(frame->offset, mote_mat3_mul_vec3(frame->axes, point),
                                frame->scale);
}

// In world space, and per second of the host's time, some of which a long frame drops.
typedef struct sim_velocity {
    mote_vec3 linear;
    mote_vec3 angular;
} sim_velocity;

// `offset` leads from the sim's position to a point that moves with the sim, in world space.
static inline mote_vec3 velocity_at(sim_velocity velocity, mote_vec3 offset) {
    return mote_vec3_add(velocity.linear, mote_vec3_cross(velocity.angular, offset));
}

// A stretch of steady motion.
typedef struct path_leg {
    double start, end; // in steps, from the start of the step that is running or comes next
    sim_pose from, to;
    sim_velocity velocity;
    uint32_t teleports; // before this leg
    bool is_stopped;
} path_leg;

typedef struct sim_motion {
    // What the host last set.
    sim_pose goal;
    mote_vec3 stated_velocity;
    bool states_velocity;
    bool is_stopped;
    bool is_posed;       // the pose has ever been other than the identity
    bool moved_in_pause; // the goal was set while emission was stopped
    uint32_t teleports;

    // The end of the path so far, from where the next leg leads to the goal.
    sim_pose reached;
    sim_velocity velocity;
    double host_time;     // in steps, as a leg's; after a seek, below 0
    double spare_seconds; // of frames that were too short for a leg

    path_leg step;  // the step that is running or ran last, from its last teleport on
    path_leg birth; // the leg on which the emitter that is running spawns
    int leg_count;
    path_leg legs[MAX_LEGS];
} sim_motion;

sim_motion mote_motion_at_origin(void);
bool mote_same_pose(const sim_pose *a, const sim_pose *b);

// Makes the goal the end of the path, with no leg that leads there.
void mote_jump_to_goal(sim_motion *motion);

// Extends the path to the goal, for a frame that took the host `seconds` and ends at `end`.
void mote_add_leg(sim_motion *motion, double end, double seconds);
void mote_forget_legs(sim_motion *motion);

sim_velocity mote_velocity_between(const sim_pose *from, const sim_pose *to, double seconds);

static inline sim_velocity latest_velocity(const sim_motion *motion) {
    return (sim_velocity){motion->states_velocity ? motion->stated_velocity
                                                  : motion->velocity.linear,
                          motion->velocity.angular};
}

// A leg that stays at the goal, but has the sim's velocity, for what spawns between steps.
path_leg mote_leg_at_goal(const sim_motion *motion);

// These bracket a step, which the legs must cover.
void mote_begin_path_step(sim_motion *motion);
void mote_end_path_step(sim_motion *motion);

void mote_shift_path(sim_motion *motion, mote_vec3 origin);
sim_pose mote_pose_on_leg(const path_leg *leg, double time);
