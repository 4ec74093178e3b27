// Short-range solvers for your own arrays: nearest neighbours, flocks, fluids and grains.
//
// They need no world bounds, allocate nothing after mote_grid_create, and give the same bits on
// every CPU. Output i belongs to point i, and no output array may overlap an input. A point with a
// non-finite position is ignored, and a non-finite velocity counts as 0.
#ifndef MOTE_NEIGHBOURS_H
#define MOTE_NEIGHBOURS_H

#include "mote/base.h"

// A set of points, with one array for each axis. If position[2] is NULL the points are 2D, and no
// other z array, input or output, is touched.
typedef struct mote_cloud {
    int count;                // with 0, every array may be NULL
    const float *position[3]; // m
    const float *velocity[3]; // m/s; not needed by mote_find_neighbours
} mote_cloud;

// The grid
//
// Working memory in which a solver sorts points into cells. It keeps no points between calls, so
// solvers can share one grid.

typedef struct mote_grid mote_grid;

// A boid or a point of a fluid sees all within its reach, unless the cells around it hold more than
// MOTE_NEIGHBOUR_CAP points. It then sees its nearest MOTE_NEIGHBOUR_SAMPLE. The first time that
// this leaves any out, the context's `warn` is called. The other solvers are exact at any density.
#define MOTE_NEIGHBOUR_CAP 4096
#define MOTE_NEIGHBOUR_SAMPLE 64

// Creates a grid for up to `capacity` points. `other_capacity` is the most points in an `others`
// argument, and may be 0.
MOTE_API mote_grid *mote_grid_create(mote_context *context, int capacity, int other_capacity,
                                     mote_error *error);
MOTE_API void mote_grid_destroy(mote_grid *grid);

// The number of points that saw only their nearest MOTE_NEIGHBOUR_SAMPLE in the last solver call.
MOTE_API int mote_grid_crowded(const mote_grid *grid);

// The nearest neighbours

#define MOTE_MAX_NEIGHBOURS 64
#define MOTE_NO_NEIGHBOUR (-1)

// For each point i, finds up to `most` nearest neighbours closer than `radius`, among `others`, or
// among the rest of `points` if `others` is NULL. Writes their number to counts[i], and the index
// of the kth nearest to rows[k][i], or MOTE_NO_NEIGHBOUR if there are fewer. Ties go to the lower
// index. `most` is at most MOTE_MAX_NEIGHBOURS.
MOTE_API bool mote_find_neighbours(mote_grid *grid, const mote_cloud *points,
                                   const mote_cloud *others, float radius, int most,
                                   int32_t *const *rows, int32_t *counts, mote_error *error);

// Flocks

typedef struct mote_boids_desc {
    size_t size;
    float radius;            // m: how far a boid sees
    float field_of_view;     // degrees, centred on the velocity; a boid at rest sees all round
    float separation;        // m/s^2: a neighbour at distance d < r repels by this * (r/d - d/r)
    float separation_radius; // m: that r
    float alignment;         // 1/s: multiplies the neighbours' mean velocity minus the boid's
    float cohesion;          // 1/s^2: multiplies the offset to the neighbours' centre
    float max_acceleration;  // m/s^2: limits the sum of the three rules
} mote_boids_desc;

MOTE_API void mote_boids_desc_init(mote_boids_desc *desc, size_t size);

static inline mote_boids_desc mote_boids_defaults(void) {
    mote_boids_desc desc;
    mote_boids_desc_init(&desc, sizeof desc);
    return desc;
}

// Writes each boid's acceleration. If `others` is not NULL, boids react to those points instead of
// each other: use separation to flee from them, and cohesion to chase them.
MOTE_API bool mote_steer_boids(mote_grid *grid, const mote_boids_desc *desc,
                               const mote_cloud *boids, const mote_cloud *others,
                               float *const acceleration[3], mote_error *error);

// Fluids
//
// The fluid and grain solvers output accelerations for a semi-implicit Euler step of `dt` seconds:
// add gravity, then velocity += acceleration * dt, then position += velocity * dt. If dt exceeds
// mote_fluid_max_step or mote_grains_max_step, the material gets softer so as to stay stable.

typedef struct mote_fluid_desc {
    size_t size;
    float spacing;     // m between points at rest, on a square lattice
    float sound_speed; // m/s; at a depth d the fluid is squeezed by g d / sound_speed^2
    float viscosity;   // m^2/s, added to a small built-in viscosity that keeps the fluid stable
    float cohesion;    // m/s^2 between two points that are 1.25 spacings apart
    float tank_min[3]; // m: the corners of the walls. An infinity leaves a side open
    float tank_max[3];
} mote_fluid_desc;

MOTE_API void mote_fluid_desc_init(mote_fluid_desc *desc, size_t size);

static inline mote_fluid_desc mote_fluid_defaults(void) {
    mote_fluid_desc desc;
    mote_fluid_desc_init(&desc, sizeof desc);
    return desc;
}

// The longest `dt` at full stiffness, in seconds, or 0 if `desc` is invalid.
MOTE_API float mote_fluid_max_step(const mote_fluid_desc *desc, mote_error *error);

// Writes each point's acceleration. If `density` is not NULL, also writes each point's density
// there, relative to the rest density.
MOTE_API bool mote_push_fluid(mote_grid *grid, const mote_fluid_desc *desc,
                              const mote_cloud *points, float dt, float *const acceleration[3],
                              float *density, mote_error *error);

// Grains: equal spheres, or discs in a plane, that slide but do not roll.

typedef struct mote_grains_desc {
    size_t size;
    float radius;    // m
    float friction;  // Coulomb's coefficient
    float max_speed; // m/s: grains that meet this fast overlap by less than half a radius
} mote_grains_desc;

MOTE_API void mote_grains_desc_init(mote_grains_desc *desc, size_t size);

static inline mote_grains_desc mote_grains_defaults(void) {
    mote_grains_desc desc;
    mote_grains_desc_init(&desc, sizeof desc);
    return desc;
}

// One grain's contact history, which static friction needs. Zero it at first, and keep it with its
// grain from step to step. Its contents are private.
typedef struct mote_grain_memory {
    uint32_t words[62];
} mote_grain_memory;

// The longest `dt` at full stiffness, in seconds, or 0 if `desc` is invalid.
MOTE_API float mote_grains_max_step(const mote_grains_desc *desc, mote_error *error);

// Writes each grain's acceleration. `memories` has an element for each grain. `ids` identifies
// grains if you reorder the arrays between steps, and may otherwise be NULL.
MOTE_API bool mote_push_grains(mote_grid *grid, const mote_grains_desc *desc,
                               const mote_cloud *grains, const uint32_t *ids,
                               mote_grain_memory *memories, float dt, float *const acceleration[3],
                               mote_error *error);

#endif
