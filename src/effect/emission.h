// Emitters' schedules, and the routing of a system's events to the host and to sub-emitters.
#pragma once

#include "base/memory.h"
#include "mote/sim.h"

#include <math.h>

#define NO_INPUT (-1)

// An internal event, after the numbers of mote_event.
#define EVENT_TRAIL (MOTE_EVENT_COLLISION + 1) // every point, in every substep

#define EVENT_BIT(number) ((uint64_t)1 << (number))
#define RAISED_EVENTS (EVENT_BIT(MOTE_EVENT_BIRTH) - 1)

// A time this near a burst, in seconds, has reached it.
#define TIME_EPSILON 1e-9

typedef struct inherited_column {
    int parent;
    int child;
} inherited_column;

// Where a sub-emitter's points come from.
typedef struct birth_source {
    int system;
    int event;
    bool aligns;
    int parent_column;
    LIST(inherited_column) inherited;
    int remainder_column; // a trail's fraction of a birth, for each parent point
} birth_source;

// A value's keys, in the inputs: each is a time, and then the components.
typedef struct key_span {
    int first;
    int count;
} key_span;

typedef struct birth_schedule {
    double start; // s
    double stop;
    double every; // 0 for a single burst
    int burst;    // points in each, or for each event of a sub-emitter's source
    bool respawns;
    bool loops;    // its bursts come again in each lap of the scene's loop
    int per_metre; // its input, or NO_INPUT
} birth_schedule;

static inline double total_bursts(const birth_schedule *times) {
    if (times->burst == 0)
        return 0;
    return times->every > 0 ? ceil((times->stop - times->start - TIME_EPSILON) / times->every) : 1;
}

// How many bursts have fired by `time`, inclusive.
static inline double bursts_by(const birth_schedule *times, double time) {
    double since = time - times->start + TIME_EPSILON;
    if (since < 0)
        return 0;
    return fmin(total_bursts(times), times->every > 0 ? floor(since / times->every) + 1 : 1);
}

// A ribbon joins the points of one parent and one strand. A strand's number has its emitter's lane
// in the top bits, and below them counts how often that emitter has paused or jumped, and how
// often the parent has jumped. An emitter that spawns over time has a lane of its own, its index
// plus 1. The children of events share the last lane, and single bursts share lane 0.
#define LANE_SHIFT 24
#define EVENT_LANE 255

// A sub-emitter that listens to a system's events.
typedef struct listener {
    int system;
    int emitter;
} listener;

typedef struct system_events {
    uint64_t reported;   // to the host: an EVENT_BIT for each
    uint64_t subscribed; // by the host or a listener
    LIST(listener) listeners;

    // These columns exist only if an event that needs them is subscribed to.
    int start_column; // P at the start of the substep
    int hit_column;   // hitP, hitN and hitSince

    // If it has trails, and something can teleport its points: these two, which last with a point.
    int jumps_column;

    int age_column; // if there is a `life`
    int life_column;
} system_events;

// From `jumps_column` on.
enum {
    JUMPS_HALVES, // twice the point's jumps, less 1 in the substep of a jump
    JUMPS_PACE,   // its recent speed
    JUMPS_SIZE
};

// From `hit_column` on.
enum {
    HIT_P,
    HIT_N = HIT_P + 3,
    HIT_SINCE = HIT_N + 3,
    HIT_SIZE
};

// The columns that hold the parent's frame for a sub-emitter's births, from its system's
// `frame_column` on.
enum {
    FRAME_P,
    FRAME_VEL = FRAME_P + 3,
    FRAME_ROTATION = FRAME_VEL + 3, // a quaternion, if any emitter aligns
    FRAME_SIZE = FRAME_ROTATION + 4
};
