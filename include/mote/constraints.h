// A rope and cloth solver for your own arrays: linked points keep their distances and resist
// bending.
//
// In each step, first integrate the points as if they had no links. mote_constraints_solve then
// repeats that step with the links enforced. docs/constraints.md explains the method.
#ifndef MOTE_CONSTRAINTS_H
#define MOTE_CONSTRAINTS_H

#include "mote/base.h"

// The links between points, as point indices from 0. The arrays are copied.
typedef struct mote_constraints_desc {
    size_t size;
    int point_count;

    // Rope segments: two indices each. A rope resists bending at a point shared by exactly two.
    int line_count;
    const uint32_t *lines;

    // Cloth: three indices each. Cloth resists bending at an edge shared by exactly two triangles.
    int triangle_count;
    const uint32_t *triangles;
} mote_constraints_desc;

MOTE_API void mote_constraints_desc_init(mote_constraints_desc *desc, size_t size);

static inline mote_constraints_desc mote_constraints_defaults(void) {
    mote_constraints_desc desc;
    mote_constraints_desc_init(&desc, sizeof desc);
    return desc;
}

typedef struct mote_constraints mote_constraints;

// Creates a solver. Nothing is allocated after this call.
MOTE_API mote_constraints *mote_constraints_create(mote_context *context,
                                                   const mote_constraints_desc *desc,
                                                   mote_error *error);
MOTE_API void mote_constraints_destroy(mote_constraints *constraints);

#define MOTE_CONSTRAINTS_MAX_STEPS 100000

// One time step of all points. A vector is three arrays: x, y and z.
typedef struct mote_constraints_move {
    size_t size;
    float seconds; // the length of the step

    // Solver substeps per second; a higher rate is stiffer. One call runs at most
    // MOTE_CONSTRAINTS_MAX_STEPS of them.
    float rate;

    float stretch; // compliance: strain per newton for lines, metres per newton for cloth edges
    float shear;   // added to `stretch` for the diagonal of a quad (two right triangles)
    float bending; // stiffness: in N m^2 for lines, and N m for triangles
    float drag;    // in 1/m: air that meets a surface at speed u slows by drag u^2

    // Each array has `count` rows, in any order. Row r holds point id[r] - first_id, and is left
    // alone if the solver has no such point. A NULL `id` means id[r] = r.
    int count;
    uint32_t first_id;
    const uint32_t *id;

    const float *inverse_mass; // 0 pins a point, which goes straight to `position`; NULL for all 1
    const float *wind[3];      // m/s; NULL for still air

    // The state at the start of the step.
    const float *start_position[3];
    const float *start_velocity[3];

    // In: the state at the end of the step, ignoring links. Out: the state with links enforced.
    float *position[3];
    float *velocity[3];

    // The distance that points keep from each other, in m. With 0 it suits each cloth's spacing,
    // and ropes collide only with cloth.
    float thickness;
    bool self_collision; // true by default
} mote_constraints_move;

MOTE_API void mote_constraints_move_init(mote_constraints_move *move, size_t size);

static inline mote_constraints_move mote_constraints_move_defaults(void) {
    mote_constraints_move move;
    mote_constraints_move_init(&move, sizeof move);
    return move;
}

// Solves one step. The `start_position` of the first call sets the rest shape. A point that is
// missing from a step, or has a non-finite value, loses its links permanently.
MOTE_API bool mote_constraints_solve(mote_constraints *constraints,
                                     const mote_constraints_move *move, mote_error *error);

#endif
