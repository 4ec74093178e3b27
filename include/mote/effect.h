// An effect is a compiled scene: one or more particle systems. It is immutable, and any number of
// sims can run it. Load one with mote/scene.h, or build one with mote/draft.h.
#ifndef MOTE_EFFECT_H
#define MOTE_EFFECT_H

#include "mote/base.h"

typedef struct mote_effect mote_effect;

// Frees an effect. Destroy its sims, drawings and renderers first.
MOTE_API void mote_effect_destroy(mote_effect *effect);

// The effect owns the structs below, and later releases may append fields to them.

typedef struct mote_effect_info {
    double step_rate; // fixed steps per second
    double seconds;   // the scene's `seconds`: its suggested running time
    int system_count;
    bool is_native;    // kernels run as machine code instead of on the interpreter
    const char *audio; // the path of the scene's sound file, or NULL

    // A picture shows what its renderer drew in this many seconds before. It is 0 with no
    // `render.trails`, and infinite if those change.
    double trail_seconds;
} mote_effect_info;

// What lies beyond a grid's sides.
typedef enum mote_grid_wrap {
    MOTE_GRID_CLAMP,  // the nearest cell's values
    MOTE_GRID_REPEAT, // the grid again
    MOTE_GRID_CLOSED, // walls: it reads as with MOTE_GRID_CLAMP, and nothing leaves
    MOTE_GRID_ZERO,   // zeros
} mote_grid_wrap;

// A box of cells. Cell (x, y, z) is row x + cells[0] * (y + cells[1] * z) of its system's columns.
typedef struct mote_grid_info {
    int cells[3];
    int dimensions;    // 2 or 3. A 2D grid lies in x-y, and is one cell deep
    float size[3];     // of the whole box, in metres
    float position[3]; // of its centre, in the scene's coordinates
    mote_grid_wrap wrap;
} mote_grid_info;

// One particle system. Its particles are stored as columns: an array of 32-bit values for each
// component of each attribute.
typedef struct mote_system_info {
    const char *name;
    int capacity; // the most particles alive at once
    int substeps; // per step; a fluid or grains may take more while they are squashed
    int column_count;
    const char *const *columns; // the columns' names: "id", "P.x" and so on
    int bytes_per_point;        // per particle, including internal columns
    int passes;                 // sweeps over the particles in a substep
    int instructions;           // interpreter instructions per particle per substep

    // The type of each of `columns`.
    const mote_scalar_type *column_types;

    // The scene neither states a capacity nor bounds the particles, so a sim starts with little
    // room for them, and allocates more as they are born. `capacity` is then only mote's own limit.
    // A derived capacity grows too, if your spawns, or a rate or life that you raise, outrun it.
    bool grows;

    const mote_grid_info *grid; // NULL unless its particles are the centres of a grid's cells
} mote_system_info;

// The effect's overall settings, or NULL if `effect` is NULL.
MOTE_API const mote_effect_info *mote_effect_describe(const mote_effect *effect);

// The system with this index, in the scene's order, or NULL if the index is out of range.
MOTE_API const mote_system_info *mote_effect_system(const mote_effect *effect, int system);

// Returns the index of the named system, or -1 with an error. `name` may be NULL if the effect has
// only one system.
MOTE_API int mote_effect_find_system(const mote_effect *effect, const char *name,
                                     mote_error *error);

// Returns the index of a column, such as "vel.x", in the `columns` and `column_types` of the system
// with index `system`, or -1 with an error.
MOTE_API int mote_effect_find_column(const mote_effect *effect, int system, const char *name,
                                     mote_error *error);

// Returns the handle of a parameter that can change at run time, or -1 with an error. `name` is as
// for mote_sim_set. The handle is also the parameter's index for mote_effect_parameter.
MOTE_API int mote_effect_find_parameter(const mote_effect *effect, const char *name,
                                        mote_error *error);

#endif
