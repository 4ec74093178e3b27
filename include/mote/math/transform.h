// An object's place as translation, rotation and scale, and hierarchies of objects.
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

// T R S: scales, then turns, then moves.
MOTE_API mote_mat4 mote_mat4_from_transform(mote_transform transform);

// A mirror comes out as a negative scale along x. Shear and perspective are lost. An axis that was
// scaled to nothing gets some direction across the others.
MOTE_API mote_transform mote_transform_from_mat4(mote_mat4 m);

// Finds each node's world matrix from its local one. A root's parent is -1, and any other comes
// before its children. `worlds` may be `locals` itself, and is untouched on failure.
MOTE_API bool mote_hierarchy_to_world(const mote_mat4 *locals, const int *parents, int count,
                                      mote_mat4 *worlds, mote_error *error);

#endif
