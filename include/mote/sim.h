// A sim is a running instance of an effect. It allocates all its memory when it is created, but for
// the systems that grow: see mote_system_info.
//
// The API calls particles "points", and their spawning "births". Units are metres and seconds. A
// `system` argument is a particle system's name, and may be NULL if the effect has only one.
#ifndef MOTE_SIM_H
#define MOTE_SIM_H

#include "mote/effect.h"
#include "mote/math/shapes.h"

typedef struct mote_sim mote_sim;
typedef struct mote_colliders mote_colliders;

#define MOTE_SCENE_SEED (-1)

typedef struct mote_sim_desc {
    size_t size;
    int64_t seed;       // from 0 to 2^32 - 1, or MOTE_SCENE_SEED for the scene's `seed`
    int max_catch_up;   // if above 0, a number of steps that replaces `max_catch_up_seconds`
    bool interpolate;   // blend what is shown between steps; 8 bytes for each value that moves
    mote_vec3 position; // the initial pose: see mote_sim_move
    mote_quat rotation;

    // The most time that one mote_sim_advance simulates, rounded up to whole steps; 0.25 by
    // default. The rest of a longer frame is dropped, so that slow frames cannot snowball.
    double max_catch_up_seconds;

    mote_colliders *colliders; // your own, from mote/colliders.h; or NULL

    // Multiplies all that is relative to the sim, and the sizes that are drawn; 0 counts as 1.
    float scale;
    bool mirrored; // flips the sim's own x axis
} mote_sim_desc;

MOTE_API void mote_sim_desc_init(mote_sim_desc *desc, size_t size);

static inline mote_sim_desc mote_sim_defaults(void) {
    mote_sim_desc desc;
    mote_sim_desc_init(&desc, sizeof desc);
    return desc;
}

// Creates a sim at time 0. It already holds the particles from each emitter's `count` or file, and
// from the scene's `prewarm`. A NULL `desc` gives the defaults. Destroy the sim before its effect.
//
// If you move the sim or set a parameter before any time has passed, and before you spawn or edit
// particles, those first particles are spawned again when they are next needed.
MOTE_API mote_sim *mote_sim_create(const mote_effect *effect, const mote_sim_desc *desc,
                                   mote_error *error);
MOTE_API void mote_sim_destroy(mote_sim *sim);

// Makes a sim as it would be if it were created now from `desc`, without allocating. It keeps its
// `interpolate` and `colliders`, and fails if `desc` asks for one that it does not have.
MOTE_API bool mote_sim_restart(mote_sim *sim, const mote_sim_desc *desc, mote_error *error);

// Advancing
//
// Step, advance and seek all run the same fixed steps, so they pass through the same states. They
// fail on a bad argument. Once a kernel's loop has exceeded `max_iterations`, they always fail.
// If a system cannot grow, they finish that step without the births that did not fit, and fail with
// MOTE_ERROR_MEMORY. The sim can go on.

// Runs one fixed step, of 1 / step_rate seconds.
MOTE_API bool mote_sim_step(mote_sim *sim, mote_error *error);

// For a game loop: adds a frame's `seconds`, and runs the whole steps that are now due. The
// remainder carries over to the next call and, with `interpolate`, blends what is shown
// between the last two steps.
MOTE_API bool mote_sim_advance(mote_sim *sim, double seconds, mote_error *error);

// mote_sim_advance for many sims of one context, each listed once. Small sims run in parallel, so
// the context's `warn`, `allocate` and `release` may be called on any worker thread, one call at a
// time. If a sim fails, the others still advance, and `error` describes the first failure in the
// list.
MOTE_API bool mote_sims_advance(mote_sim *const *sims, int count, double seconds,
                                mote_error *error);

// For offline rendering: steps until the sim reaches `time`, in seconds. With `interpolate`, the
// display positions are those at exactly `time`. Fails if `time` is before the latest step began.
MOTE_API bool mote_sim_seek(mote_sim *sim, double time, mote_error *error);

// The simulated time in seconds, which is always a whole number of steps.
MOTE_API double mote_sim_time(const mote_sim *sim);

// A hash of all state that affects later steps: particles, counters, parameters, time, pose and
// solvers. Within one release it is the same on every CPU, however time was split into calls.
MOTE_API uint64_t mote_sim_hash(const mote_sim *sim);

// Moves the sim in the world. It travels to this pose during the time that the next step, advance
// or seek adds, and emitters spawn along the path.
MOTE_API bool mote_sim_move(mote_sim *sim, mote_vec3 position, mote_quat rotation,
                            mote_error *error);

// Moves the sim at once: nothing spawns along the path, and the jump adds no velocity.
MOTE_API bool mote_sim_teleport(mote_sim *sim, mote_vec3 position, mote_quat rotation,
                                mote_error *error);

// States the sim's velocity in world space, for `inherit_velocity` and events, until the next call.
// With NULL, as at first, the velocity is worked out from mote_sim_move.
MOTE_API bool mote_sim_set_velocity(mote_sim *sim, const mote_vec3 *velocity, mote_error *error);

// For a floating origin: subtracts `origin` from the sim's position, its world-space particles, and
// the forces, colliders and maps that the scene places in the world. Positions that you set or get
// afterwards are measured from the new origin.
MOTE_API bool mote_sim_shift_origin(mote_sim *sim, mote_vec3 origin, mote_error *error);

// Stops or resumes the emitters. Existing particles live on, and still trigger sub-emitters.
MOTE_API bool mote_sim_set_emitting(mote_sim *sim, bool emitting, mote_error *error);

// Lets the emitters spawn only this share, from 0 to 1, of their particles. One whose particles
// form a whole, such as a lattice or a fluid, spawns all of them unless the share is 0.
MOTE_API bool mote_sim_set_detail(mote_sim *sim, float share, mote_error *error);

// Spawns every emitter's `count` now, as if the sim stood at this pose, so that one sim can serve
// many hits. Fails if a system's `space` is local.
MOTE_API bool mote_sim_burst(mote_sim *sim, mote_vec3 position, mote_quat rotation,
                             mote_error *error);

// Whether the sim has no particles and its emitters will spawn no more, so that it can be
// destroyed.
MOTE_API bool mote_sim_is_over(const mote_sim *sim);

// Built-in event numbers. 0 to 31 are for your own, raised by `raise_event` or raiseEvent in GLSL.
enum {
    MOTE_EVENT_BIRTH = 32,
    MOTE_EVENT_DEATH,
    MOTE_EVENT_COLLISION
};

// Something that happened to a particle, in world space. The particle may have died since.
typedef struct mote_event {
    uint32_t number; // MOTE_EVENT_BIRTH, _DEATH or _COLLISION, or a raised number
    uint32_t id;     // the particle's
    double time;     // sim time, in seconds
    float position[3];
    float velocity[3];
    float normal[3]; // the surface normal of a collision; otherwise 0
} mote_event;

// A system's particles, as arrays of `count` rows. Deaths and solvers reorder the rows, so follow a
// particle by its id, which never changes. The sim owns this struct, and later releases may append
// fields.
typedef struct mote_points {
    int count;
    const uint32_t *id;

    // Display positions, in world space: the attribute P or, with `interpolate`, a blend of P's
    // last two values.
    const float *x;
    const float *y;
    const float *z;

    // Totals since the sim was created.
    uint64_t births;
    uint64_t dropped;    // spawns lost because the system was full
    uint64_t non_finite; // particles removed, or grid values zeroed, for being infinite or NaN
    uint64_t relocated;  // crowd agents that were moved out of a wall or back onto the map

    // The events of the latest create, step, advance or seek, in substep order, and of any
    // mote_sim_spawn since. The system's `events` picks the kinds, and `max_events` limits the
    // count.
    const mote_event *events;
    int event_count;
    uint64_t dropped_events; // the total lost to `max_events`
    size_t event_stride;     // bytes from one of `events` to the next

    // The total of values that its kernels scattered that were too large, or not numbers.
    uint64_t saturated;
} mote_points;

// Returns a system's particles, or NULL if there is no such system. The arrays are the sim's own,
// and are valid until the sim next advances.
MOTE_API const mote_points *mote_sim_points(const mote_sim *sim, const char *system);

// Returns a column, such as "vel.x", or NULL if there is no such system or column. A column has a
// 32-bit value for each particle, of the type in mote_system_info's `column_types`. It is the sim's
// own array, and is valid until the sim next advances.
MOTE_API const void *mote_sim_column(const mote_sim *sim, const char *system, const char *column);

// As mote_sim_column, for drawing. With `interpolate`, the colour, size and angle are blended
// between the last two steps, as the display positions are. P gives those positions.
MOTE_API const void *mote_sim_display_column(const mote_sim *sim, const char *system,
                                             const char *column);

// Returns a column that you may write to until the sim next advances. Fails for "id", and for a
// grid's P. Floats must stay finite. On a GPU sim this costs a read-back and an upload.
MOTE_API void *mote_sim_edit_column(mote_sim *sim, const char *system, const char *column,
                                    mote_error *error);

// Your values for one column of the particles that mote_sim_spawn adds.
typedef struct mote_spawn_column {
    const char *name;
    const void *values; // 32-bit values of the column's type
    size_t stride;      // bytes from one particle's value to the next; 0 gives all the same value
} mote_spawn_column;

// Spawns `count` particles now, even if emitting is stopped. The system's first emitter that is not
// a sub-emitter creates them, `init` runs, and then `columns` overwrite their values, in the
// system's `space`. Particles beyond a stated capacity count as `dropped`. Any other system may
// grow and move its columns, and if it cannot, the call fails and spawns nothing. On a GPU, the
// values are uploaded and nothing is read back, a sim's first spawn compiles shaders, and the
// particles that fit are still spawned if the system cannot grow.
MOTE_API bool mote_sim_spawn(mote_sim *sim, const char *system, int count,
                             const mote_spawn_column *columns, int column_count, mote_error *error);

// Computes the bounding box of the display positions, ignoring particle sizes. Here a NULL `system`
// means all systems. With no particles, `min` is greater than `max`.
MOTE_API bool mote_sim_bounds(const mote_sim *sim, const char *system, mote_aabb3 *bounds,
                              mote_error *error);

// Parameters
//
// A parameter can change while the sim runs if the scene gives it a constant value, as opposed to
// an expression or keyframes. `count` must be its number of components. Colours are linear RGBA,
// and a bool is 0 or 1. Setting fails, and changes nothing, if a value is not finite, is out of
// range, or is not whole where an integer is needed.

// Sets or gets a parameter by name: "system.operator.parameter", or a name in the scene's
// `parameters`. A float rounds integers above 2^24; for those, use the double forms below.
MOTE_API bool mote_sim_set(mote_sim *sim, const char *parameter, const float *values, int count,
                           mote_error *error);
MOTE_API bool mote_sim_get(const mote_sim *sim, const char *parameter, float *values, int count,
                           mote_error *error);

// mote_sim_set without the name lookup. `handle` comes from mote_effect_find_parameter.
MOTE_API bool mote_sim_set_by_handle(mote_sim *sim, int handle, const float *values, int count,
                                     mote_error *error);

// Sets or gets a parameter by handle, as doubles, which hold every float, int and uint exactly. A
// value for a float parameter is rounded to the nearest float.
MOTE_API bool mote_sim_set_doubles(mote_sim *sim, int handle, const double *values, int count,
                                   mote_error *error);
MOTE_API bool mote_sim_get_doubles(const mote_sim *sim, int handle, double *values, int count,
                                   mote_error *error);

#endif
