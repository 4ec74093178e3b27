// For editors: lists the parameters that can change while a sim runs, and hot-reloads a scene while
// keeping its particles. mote_context_desc's `reading` callback tells you which files to watch.
#ifndef MOTE_LIVE_H
#define MOTE_LIVE_H

#include "mote/sim.h"

// A parameter that mote_sim_set can change. The effect owns this struct, and later releases may
// append fields. A string that does not apply is empty.
typedef struct mote_live_parameter {
    const char *name; // as mote_sim_set takes it
    const char *type; // a GLSL type, or "color"
    int count;        // the number of components, such as 3 for a vec3
    const char *unit;
    const char *help;
    double min; // of each component; infinite where there is no limit
    double max;
    mote_scalar_type scalar_type; // of each component
    const char *osc;              // the OSC address that the scene gives it
    int midi;                     // the number of its MIDI control, or -1
    bool is_used;                 // false if the scene's other choices leave it with no effect
    bool is_style; // of `draw`, `camera` or `render`, which snapshots and hashes leave out
} mote_live_parameter;

// The parameter at `index`, which is also its handle, or NULL if `index` is out of range. The
// scene's `parameters` come first, then the operators', and then those of `draw`, `camera` and
// `render`.
MOTE_API const mote_live_parameter *mote_effect_parameter(const mote_effect *effect, int index);

// Hot reload: copies the particles of `earlier`, which runs another version of the scene, into
// `sim`, which must not have advanced yet. Systems and attributes are matched by name. A system of
// `sim` keeps its own particles instead if
//
// - its emitters' `count` adds up to another number, its `space` differs, or it has ropes or cloth;
// - an attribute has another type, or is new and is none of Cd, pscale, mass and age.
//
// Returns the number of systems that inherited particles, or -1 on failure. If any did, `sim` also
// takes the time, position and rotation of `earlier`. Particles beyond a stated capacity count as
// dropped, and pending sub-emitter spawns are lost. A particle stays stuck to the collider of
// the same name and shape, or of the same set, and otherwise comes free. Set parameters before this
// call, so that colliders start in the right place.
MOTE_API int mote_sim_inherit(mote_sim *sim, const mote_sim *earlier, mote_error *error);

#endif
