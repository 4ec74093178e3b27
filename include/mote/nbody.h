// The pull of many bodies on each other, for gravity or charge, over the caller's own arrays.
//
// The field at p is constant * sum of strength * d / (|d|^2 + softening^2)^1.5, where d leads from
// p to a body. With masses for strengths, that is an acceleration. With charges, a body feels the
// force -charge * field. docs/gravity.md explains the methods.
#ifndef MOTE_NBODY_H
#define MOTE_NBODY_H

#include "mote/base.h"

typedef struct mote_nbody mote_nbody;

// Takes all the memory for up to so many bodies and probes. `probes` may be 0.
MOTE_API mote_nbody *mote_nbody_create(mote_context *context, int bodies, int probes,
                                       mote_error *error);
MOTE_API void mote_nbody_destroy(mote_nbody *nbody);

typedef enum mote_nbody_method {
    MOTE_NBODY_TREE,   // Barnes and Hut's: a far clump counts as one body
    MOTE_NBODY_DIRECT, // every pair
} mote_nbody_method;

typedef struct mote_nbody_desc {
    size_t size;
    mote_nbody_method method;
    float constant;
    float softening;
    float theta; // the widest that a clump may look, as its size over its distance; from 0 to 1

    int count;
    int probe_count;

    const float *position[3]; // x, y and z
    const float *strength;    // of either sign; NULL for all 1

    // Places that feel the bodies without pulling back. With NULL, the bodies feel each other.
    const float *probe[3];

    float *field[3]; // the result, for each probe or else each body
} mote_nbody_desc;

static inline mote_nbody_desc mote_nbody_defaults(void) {
    mote_nbody_desc desc = {sizeof desc, MOTE_NBODY_TREE, 1,    0.01f,  0.5f,  0,
                            0,           {NULL},          NULL, {NULL}, {NULL}};
    return desc;
}

// Bodies at the same place do not pull each other. A body or probe with a non-finite value is left
// out, and its field is 0.
MOTE_API bool mote_nbody_solve(mote_nbody *nbody, const mote_nbody_desc *desc, mote_error *error);

#endif
