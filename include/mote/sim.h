// A sim: the running state of an effect. It takes all its memory when it is created.
#ifndef MOTE_SIM_H
#define MOTE_SIM_H

#include "mote/effect.h"

typedef struct mote_sim mote_sim;

#define MOTE_SCENE_SEED (-1)

typedef struct mote_sim_desc {
    size_t size;
    int64_t seed;     // from 0 to 2^32 - 1, or MOTE_SCENE_SEED
    int max_catch_up; // steps in one mote_sim_advance; the time beyond them is dropped
    bool interpolate; // show positions between steps, for 24 more bytes a point
} mote_sim_desc;

static inline mote_sim_desc mote_sim_defaults(void) {
    mote_sim_desc desc = {sizeof desc, MOTE_SCENE_SEED, 8, false};
    return desc;
}

// The sim starts at time 0, with the points that a `count` or a file gives. A NULL `desc` gives the
// defaults.
MOTE_API mote_sim *mote_sim_create(const mote_effect *effect, const mote_sim_desc *desc,
                                   mote_error *error);
MOTE_API void mote_sim_destroy(mote_sim *sim);

// Three ways to move on. All take the same fixed steps, and so pass through the same states. They
// fail on a bad argument, or for good once a kernel's loop has run past `max_iterations`.

// One step.
MOTE_API bool mote_sim_step(mote_sim *sim, mote_error *error);

// A game's frame: the whole steps that are due. The rest is carried over, and says how far the
// positions shown have come between the last two steps.
MOTE_API bool mote_sim_advance(mote_sim *sim, double seconds, mote_error *error);

// A film's frame: steps until the sim has reached `time`, and shows the positions at that time. It
// cannot go back further than the last step.
MOTE_API bool mote_sim_seek(mote_sim *sim, double time, mote_error *error);

// The time of the state, in seconds.
MOTE_API double mote_sim_time(const mote_sim *sim);

// Equal for equal states, on every CPU.
MOTE_API uint64_t mote_sim_hash(const mote_sim *sim);

// What a kernel's raiseEvent(number) tells the host. The point's state is that at the end of its
// birth or of the substep, and the point may have died since.
typedef struct mote_event {
    uint32_t number; // from 0 to 31
    uint32_t id;
    float position[3];
    float velocity[3];
} mote_event;

// A system's points. It belongs to the sim, and later releases may add to its end. Deaths and
// solvers move points between rows; an id is for life.
typedef struct mote_points {
    int count;
    const uint32_t *id;
    const float
        *x; // the positions to show: P, or with `interpolate` a blend of its last two values
    const float *y;
    const float *z;

    // Since the start.
    uint64_t births;
    uint64_t dropped;    // births that found the system full
    uint64_t non_finite; // points removed because a value became infinite or NaN
    uint64_t relocated;  // agents of a crowd that were in a wall or off the map, and were moved

    // Raised during the last call that created the sim or moved it on: substep by substep, and
    // within one by row and then by number. Those past the system's `max_events` are dropped.
    const mote_event *events;
    int event_count;
    uint64_t dropped_events; // since the start
} mote_points;

// These give the columns themselves, which are good until the sim next moves on. They give NULL
// for a name that the sim does not have. A NULL `system` stands for the only one.
MOTE_API const mote_points *mote_sim_points(const mote_sim *sim, const char *system);

// One of mote_system_info's columns, such as "vel.x": floats, or 32-bit integers for an attribute
// of such a type.
MOTE_API const void *mote_sim_column(const mote_sim *sim, const char *system, const char *column);

// A parameter that is a constant can be changed while running: one of the scene's own by its name,
// or an operator's as "system.operator.parameter". `count` is its number of components, and colours
// are linear RGBA.
MOTE_API bool mote_sim_set(mote_sim *sim, const char *parameter, const float *values, int count,
                           mote_error *error);
MOTE_API bool mote_sim_get(const mote_sim *sim, const char *parameter, float *values, int count,
                           mote_error *error);

#endif
