// The run-time state of emitters and events. All of it is plain data.
#pragma once

#include "effect/emission.h"
#include "sim/path.h"

#define MAX_BIRTHS 1e15 // in one batch, so that the count is exact in a double

// In seconds.
typedef struct time_span {
    double start;
    double length;
    double end; // bit for bit the start of the next
} time_span;

// Evenly spaced births. `first_dt` is the time left in the substep after the first, and `spacing`
// the time between them.
typedef struct spawn_batch {
    int64_t count;
    double first_dt;
    double spacing;
    bool tops_up; // spawn only enough to bring the system up to `count`
} spawn_batch;

// A point at the time of one of its events, in its system's space.
typedef struct event_sample {
    int row;
    double time;
    mote_vec3 position;
    mote_vec3 velocity;
    mote_vec3 normal; // 0 except in a collision
} event_sample;

// The children of one parent's event, queued until their system reaches the event's time.
typedef struct spawn_request {
    int64_t substep;
    float dt;
    int count;
    uint32_t parent;
    uint32_t jumps; // that a trail's parent has made
    float frame[FRAME_SIZE];
} spawn_request;

// The ribbon that an emitter is laying.
typedef struct strand_state {
    uint32_t breaks;
    uint32_t teleports; // of the sim, when the strand was last extended
    bool is_open;       // it has points, and may get more
    sim_pose pose;      // the sim's, and the emitter's velocity, at that time
    mote_vec3 velocity;
    mote_vec3 position;   // the emitter's own, at the end of the last substep
    double leap_time;     // when the host last changed that
    uint32_t point_count; // as the emitter's `position` last saw it
} strand_state;

typedef enum leader_kind {
    LEADER_NONE,
    LEADER_PARENT,
    LEADER_EMITTER
} leader_kind;

// What a lane's newest strand extends to. A shader reads this as words.
typedef struct ribbon_leader {
    uint32_t strand;
    uint32_t kind;
    float lag;          // s: the lane's younger points are not yet shown
    mote_vec3 position; // of an emitter, or the offset from a parent; in world space
} ribbon_leader;

typedef struct emitter_state {
    double spawn_remainder; // the fraction of a birth that its rate has accumulated
    uint64_t born;          // so far, counting those that thinning left out
    strand_state strand;

    // A sub-emitter's queue. Each request has a word in `inherited` for each inherited column.
    spawn_request *requests;
    uint32_t *inherited;
    int waiting;
    int max_waiting;
} emitter_state;
