// Transforms as translation, rotation and scale, and hierarchies of transforms.
#ifndef MOTE_MATH_TRANSFORM_H
#define MOTE_MATH_TRANSFORM_H

#include "mote/math/quat.h"

typedef struct mote_transform {
    mote_vec3 translation;
    mote_quat rotation;
    mote_vec3 scale;
} mote_transform;

static inline mote_transform mote_transform_identity(void) {
    mote_transform none = {{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}};
    return none;
}

static inline mote_mat4 mote_mat4_rotation(mote_quat rotation) {
    return mote_mat4_from_mat3(mote_mat3_from_quat(rotation));
}

// The matrix T R S: scales, then rotates, then translates.
MOTE_API mote_mat4 mote_mat4_from_transform(mote_transform transform);

// Decomposes a matrix. A reflection becomes a negative scale along x, and shear and perspective are
// lost. An axis with zero scale gets a direction perpendicular to the others.
MOTE_API mote_transform mote_transform_from_mat4(mote_mat4 m);

// Computes each node's world matrix from its local one. parents[i] is -1 for a root, and otherwise
// must be less than i. `worlds` may be `locals` itself, and is untouched on failure.
MOTE_API bool mote_hierarchy_to_world(const mote_mat4 *locals, const int *parents, int count,
                                      mote_mat4 *worlds, mote_error *error);

#endif
