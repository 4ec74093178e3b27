// An effect: a scene, checked and compiled. It never changes, and any number of sims can run it.
// mote/scene.h loads one, and mote/draft.h builds one.
#ifndef MOTE_EFFECT_H
#define MOTE_EFFECT_H

#include "mote/base.h"

typedef struct mote_effect mote_effect;

// Destroy its sims first.
MOTE_API void mote_effect_destroy(mote_effect *effect);

// The structs below belong to the library, and later releases may add to their ends.

typedef struct mote_effect_info {
    double step_rate; // steps a second
    double seconds;   // how long the scene asks to be run
    int system_count;
    bool is_native; // its kernels run as machine code, and not on the interpreter
} mote_effect_info;

typedef struct mote_system_info {
    const char *name;
    int capacity; // points
    int substeps;
    int column_count;
    const char *const *columns; // the names of its state: "id", "P.x" and so on
    int bytes_per_point;        // with the columns that the engine adds
    int passes;                 // over memory, in a substep
    int instructions;           // that a point runs in a substep
} mote_system_info;

MOTE_API const mote_effect_info *mote_effect_describe(const mote_effect *effect);

// NULL past the last.
MOTE_API const mote_system_info *mote_effect_system(const mote_effect *effect, int system);

// The number of the system with this name, or -1. A NULL name stands for the only one.
MOTE_API int mote_effect_find_system(const mote_effect *effect, const char *name,
                                     mote_error *error);

// The handle of a constant that a sim can change, or -1: see mote_sim_set. It is also the
// constant's index for mote_effect_parameter.
MOTE_API int mote_effect_find_parameter(const mote_effect *effect, const char *name,
                                        mote_error *error);

#endif
