// For editors: the parameters that a running sim can take, and a change of scene that keeps the
// points. mote_context_desc's `reading` tells which files to watch.
#ifndef MOTE_LIVE_H
#define MOTE_LIVE_H

#include "mote/sim.h"

// A constant that mote_sim_set can change. It belongs to the effect, and later releases may add to
// its end. A text that does not apply is empty.
typedef struct mote_live_parameter {
    const char *name; // as mote_sim_set takes it
    const char *type; // a GLSL type, or "color"
    int count;        // of components
    const char *unit;
    const char *help;
    double min; // of each component; infinite where there is no limit
    double max;
} mote_live_parameter;

// The scene's own come first, and then each operator's together. NULL past the last.
MOTE_API const mote_live_parameter *mote_effect_parameter(const mote_effect *effect, int index);

// Gives a sim that has not yet moved the points of `earlier`, which runs another version of the
// scene. Systems and attributes are matched by name. A system keeps its own points instead if
//
// - its emitters' `count` adds up to another number, its `space` differs, or it has ropes or cloth;
// - an attribute has another type, or is new and is none of Cd, pscale, mass and age.
//
// Returns the number of systems that took points over, or -1. If any did, the sim takes the time
// and the pose of `earlier` too. Points past a system's capacity are counted as dropped, and
// children that were waiting for their birth are not carried over. Set parameters first, so that
// colliders start in place. Stuck points come free if their system's number of colliders differs.
MOTE_API int mote_sim_inherit(mote_sim *sim, const mote_sim *earlier, mote_error *error);

#endif
