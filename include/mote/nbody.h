// An N-body solver for your own arrays: the gravitational or electric field of many bodies.
//
// The field at p is constant * sum of strength * d / (|d|^2 + softening^2)^1.5, where d leads from
// p to a body. With masses for strengths, that is an acceleration. With charges, a body feels the
// force -charge * field. docs/gravity.md explains the methods.
#ifndef MOTE_NBODY_H
#define MOTE_NBODY_H

#include "mote/base.h"

typedef struct mote_nbody mote_nbody;

// Creates a solver for up to `bodies` bodies and `probes` probes. `probes` may be 0. Nothing is
// allocated after this call.
MOTE_API mote_nbody *mote_nbody_create(mote_context *context, int bodies, int probes,
                                       mote_error *error);
MOTE_API void mote_nbody_destroy(mote_nbody *nbody);

typedef enum mote_nbody_method {
    MOTE_NBODY_TREE,   // Barnes-Hut: a distant cluster is approximated as a whole
    MOTE_NBODY_DIRECT, // sums over every pair
} mote_nbody_method;

typedef struct mote_nbody_desc {
    size_t size;
    mote_nbody_method method;
    float constant;  // such as the gravitational constant
    float softening; // a length that keeps the field finite near a body
    float theta;     // Barnes-Hut opening angle, from 0 to 1.5; smaller is slower and more exact

    int count; // of bodies
    int probe_count;

    const float *position[3]; // x, y and z
    const float *strength;    // mass or charge, of either sign; NULL for all 1

    // Positions at which to evaluate the field; they exert no force. If NULL, the field is
    // evaluated at the bodies.
    const float *probe[3];

    float *field[3]; // output: a value for each probe, or without probes for each body
} mote_nbody_desc;

MOTE_API void mote_nbody_desc_init(mote_nbody_desc *desc, size_t size);

static inline mote_nbody_desc mote_nbody_defaults(void) {
    mote_nbody_desc desc;
    mote_nbody_desc_init(&desc, sizeof desc);
    return desc;
}

// Computes the field into desc->field. Bodies at the same position do not act on each other. A body
// or probe with a non-finite value is ignored, and gets a field of 0.
MOTE_API bool mote_nbody_solve(mote_nbody *nbody, const mote_nbody_desc *desc, mote_error *error);

#endif
