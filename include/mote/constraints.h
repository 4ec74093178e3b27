// Rope and cloth over the caller's own arrays: points that keep their distances and resist bending.
//
// The caller's integrator moves the points as if they were free, and mote_constraints_solve then
// does that move again with the links in force. docs/constraints.md explains the method.
#ifndef MOTE_CONSTRAINTS_H
#define MOTE_CONSTRAINTS_H

#include "mote/base.h"

// Which points are linked, by their numbers from 0. The arrays are copied.
typedef struct mote_constraints_desc {
    size_t size;
    int point_count;

    // Two points each. A point on exactly two lines resists bending.
    int line_count;
    const uint32_t *lines;

    // Three points each. So does an edge of exactly two triangles.
    int triangle_count;
    const uint32_t *triangles;
} mote_constraints_desc;

static inline mote_constraints_desc mote_constraints_defaults(void) {
    mote_constraints_desc desc = {sizeof desc, 0, 0, NULL, 0, NULL};
    return desc;
}

typedef struct mote_constraints mote_constraints;

// Takes all the memory that the solver will ever use.
MOTE_API mote_constraints *mote_constraints_create(mote_context *context,
                                                   const mote_constraints_desc *desc,
                                                   mote_error *error);
MOTE_API void mote_constraints_destroy(mote_constraints *constraints);

#define MOTE_CONSTRAINTS_MAX_STEPS 100000

// One move of all points. Vectors are three arrays: x, y and z.
typedef struct mote_constraints_move {
    size_t size;
    float seconds;
    float rate; // small steps a second, up to MOTE_CONSTRAINTS_MAX_STEPS a move; more are stiffer

    float stretch; // of a line, its strain per newton; of a triangle's edge, metres per newton
    float shear;   // added to that for an edge that is the diagonal of two right triangles
    float bending; // of lines in N m^2, and of triangles in N m
    float drag;    // in 1/m: air that meets a surface at speed u slows by drag u^2

    // The rows may be in any order, and a row is point id[row] - first_id. Rows that are no point
    // of the solver's are left alone. A NULL `id` is the row's own number.
    int count;
    uint32_t first_id;
    const uint32_t *id;

    const float *inverse_mass; // 0 pins a point, which goes straight to `position`; NULL for all 1
    const float *wind[3];      // NULL for still air
    const float *start_position[3];
    const float *start_velocity[3];

    // Going in, those at the end of a free move; coming out, the result.
    float *position[3];
    float *velocity[3];
} mote_constraints_move;

static inline mote_constraints_move mote_constraints_move_defaults(void) {
    mote_constraints_move move = {sizeof move, 1.0f / 60, 3000,   0,     0,    0,
                                  0,           0,         0,      NULL,  NULL, {NULL},
                                  {NULL},      {NULL},    {NULL}, {NULL}};
    return move;
}

// The start of the first move is the shape at rest. A point that is missing from a move, or has a
// non-finite value, is cut loose for good.
MOTE_API bool mote_constraints_solve(mote_constraints *constraints,
                                     const mote_constraints_move *move, mote_error *error);

#endif
