// A sim: the running state of an effect. It takes all its memory when it is created.
#ifndef MOTE_SIM_H
#define MOTE_SIM_H

#include "mote/effect.h"
#include "mote/math/shapes.h"

typedef struct mote_sim mote_sim;

#define MOTE_SCENE_SEED (-1)

typedef struct mote_sim_desc {
    size_t size;
    int64_t seed;       // from 0 to 2^32 - 1, or MOTE_SCENE_SEED
    int max_catch_up;   // steps in one mote_sim_advance; the time beyond them is dropped
    bool interpolate;   // show positions between steps, for 24 more bytes a point
    mote_vec3 position; // where it starts: see mote_sim_move
    mote_quat rotation;
} mote_sim_desc;

static inline mote_sim_desc mote_sim_defaults(void) {
    mote_sim_desc desc = {sizeof desc, MOTE_SCENE_SEED, 8, false, {0, 0, 0}, {0, 0, 0, 1}};
    return desc;
}

// The sim starts at time 0, with the points that a `count` or a file gives, or that `prewarm`
// has run up. A NULL `desc` gives the defaults.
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

// The same for many sims of one context, each listed once. The small ones share the threads, so the
// context's `warn` may be called on any of them, one call at a time. A sim that fails does not stop
// the others, and the first in the list gives the error.
MOTE_API bool mote_sims_advance(mote_sim *const *sims, int count, double seconds,
                                mote_error *error);

// A film's frame: steps until the sim has reached `time`, and shows the positions at that time. It
// cannot go back further than the last step.
MOTE_API bool mote_sim_seek(mote_sim *sim, double time, mote_error *error);

// The time of the state, in seconds.
MOTE_API double mote_sim_time(const mote_sim *sim);

// Of all that decides what the sim does next: points, counters, constants, time, place and solvers.
// Within one release it is the same on every CPU, and however the time was divided into calls.
MOTE_API uint64_t mote_sim_hash(const mote_sim *sim);

// Places the sim in the world. It gets there at an even pace over the next call that moves it on,
// and its emitters leave their births along the way.
MOTE_API bool mote_sim_move(mote_sim *sim, mote_vec3 position, mote_quat rotation,
                            mote_error *error);

// The same at once, with no births or velocity from the jump.
MOTE_API bool mote_sim_teleport(mote_sim *sim, mote_vec3 position, mote_quat rotation,
                                mote_error *error);

// For large worlds: takes `origin` from the sim's position, and from its points in world space.
MOTE_API bool mote_sim_shift_origin(mote_sim *sim, mote_vec3 origin, mote_error *error);

// Stops or resumes the emitters. The points live on, and still feed sub-emitters.
MOTE_API bool mote_sim_set_emitting(mote_sim *sim, bool emitting, mote_error *error);

// Whether it has no points, and will have none unless it is told to emit again.
MOTE_API bool mote_sim_is_over(const mote_sim *sim);

// The numbers below these are those of raiseEvent.
enum {
    MOTE_EVENT_BIRTH = 32,
    MOTE_EVENT_DEATH,
    MOTE_EVENT_COLLISION
};

// Something that happened to a point, in world space. The point may have died since.
typedef struct mote_event {
    uint32_t number;
    uint32_t id;
    double time; // s
    float position[3];
    float velocity[3];
    float normal[3]; // of a collision; else 0
} mote_event;

// A system's points. It belongs to the sim, and later releases may add to its end. Deaths and
// solvers move points between rows; an id is for life.
typedef struct mote_points {
    int count;
    const uint32_t *id;

    // The positions to show, in world space: P, or with `interpolate` a blend of its last two
    // values.
    const float *x;
    const float *y;
    const float *z;

    // Since the start.
    uint64_t births;
    uint64_t dropped;    // births that found the system full
    uint64_t non_finite; // points removed because a value became infinite or NaN
    uint64_t relocated;  // agents of a crowd that were in a wall or off the map, and were moved

    // From the last call that created the sim or moved it on, substep by substep, and from spawns
    // since. Those past the system's `max_events` are dropped.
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

// The same column, to write to until the sim next moves on. Any but "id" can be, and its floats
// must stay finite. On a GPU it costs a read-back and an upload.
MOTE_API void *mote_sim_edit_column(mote_sim *sim, const char *system, const char *column,
                                    mote_error *error);

// One column of the points that a host spawns.
typedef struct mote_spawn_column {
    const char *name;
    const void *values;
    size_t stride; // in bytes, from one point's value to the next; 0 gives them all the same
} mote_spawn_column;

// Adds points at once, even while the sim is not emitting. The system's first emitter that has no
// `source` makes them, and `init` runs; then the host's columns replace theirs, in the system's
// space. Points past the capacity are dropped and counted. A sim on a GPU refuses.
MOTE_API bool mote_sim_spawn(mote_sim *sim, const char *system, int count,
                             const mote_spawn_column *columns, int column_count, mote_error *error);

// The box around the positions shown, without the points' sizes. A NULL `system` stands for all of
// them. With no points, `min` is above `max`.
MOTE_API bool mote_sim_bounds(const mote_sim *sim, const char *system, mote_aabb3 *bounds,
                              mote_error *error);

// A parameter that is a constant can be changed while running: one of the scene's own by its name,
// or an operator's as "system.operator.parameter". `count` is its number of components, and colours
// are linear RGBA.
MOTE_API bool mote_sim_set(mote_sim *sim, const char *parameter, const float *values, int count,
                           mote_error *error);
MOTE_API bool mote_sim_get(const mote_sim *sim, const char *parameter, float *values, int count,
                           mote_error *error);

// The same with no search, by the handle that mote_effect_find_parameter gave for the sim's effect.
MOTE_API bool mote_sim_set_by_handle(mote_sim *sim, int handle, const float *values, int count,
                                     mote_error *error);

#endif
