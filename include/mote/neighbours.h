// Solvers for points that feel those near them: the nearest neighbours, flocks, fluids and grains.
//
// They work on plain arrays, need no bounds, allocate nothing after mote_grid_create, and give the
// same bits on every CPU. Results are by row, and no result may overlap an input. A point whose
// position is not finite has no neighbours, and is nobody's. Such a velocity counts as 0.
#ifndef MOTE_NEIGHBOURS_H
#define MOTE_NEIGHBOURS_H

#include "mote/base.h"

// Points, as an array for each axis. With no z array they lie in a plane, and every other z array,
// of inputs or results, is left alone.
typedef struct mote_cloud {
    int count;                // with 0, every array may be NULL
    const float *position[3]; // m
    const float *velocity[3]; // m/s; mote_find_neighbours does without
} mote_cloud;

// The grid
//
// The memory in which a solver sorts its points. Nothing in it outlasts a call.

typedef struct mote_grid mote_grid;

// Points look for neighbours eight at a time. If the cells around those hold more than the cap,
// they see only an even sample, and the first call in which that happens warns the context.
#define MOTE_NEIGHBOUR_CAP 4096
#define MOTE_NEIGHBOUR_SAMPLE 64

// For up to `capacity` points, which look at each other or at up to `other_capacity` others.
MOTE_API mote_grid *mote_grid_create(mote_context *context, int capacity, int other_capacity,
                                     mote_error *error);
MOTE_API void mote_grid_destroy(mote_grid *grid);

// How many points saw only a sample in the last call.
MOTE_API int mote_grid_crowded(const mote_grid *grid);

// The nearest neighbours

#define MOTE_MAX_NEIGHBOURS 64
#define MOTE_NO_NEIGHBOUR (-1)

// For each point i, finds the `most` nearest that are closer than `radius`: among `others`, or if
// that is NULL, among the rest of `points`. counts[i] gets their number, and rows[k][i] the row of
// the kth or MOTE_NO_NEIGHBOUR. The nearest is first, and of two as near, the lower row.
MOTE_API bool mote_find_neighbours(mote_grid *grid, const mote_cloud *points,
                                   const mote_cloud *others, float radius, int most,
                                   int32_t *const *rows, int32_t *counts, mote_error *error);

// Flocks

typedef struct mote_boids_desc {
    size_t size;
    float radius;            // m: how far a boid sees
    float field_of_view;     // degrees, around its velocity; at rest it sees all round
    float separation;        // m/s^2: times r / d - d / r, away from each at a distance d below...
    float separation_radius; // ...this r, in m
    float alignment;         // 1/s: times their mean velocity less its own
    float cohesion;          // 1/s^2: times the way to their centre
    float max_acceleration;  // m/s^2, of the three together
} mote_boids_desc;

static inline mote_boids_desc mote_boids_defaults(void) {
    mote_boids_desc desc = {sizeof desc, 1.0f, 270.0f, 4.0f, 0.5f, 3.0f, 2.0f, 30.0f};
    return desc;
}

// Gives each boid's acceleration. With `others` it steers by them and not by its own kind: prey
// flee by separation, and predators chase by cohesion.
MOTE_API bool mote_steer_boids(mote_grid *grid, const mote_boids_desc *desc,
                               const mote_cloud *boids, const mote_cloud *others,
                               float *const acceleration[3], mote_error *error);

// Fluids
//
// This solver and the next give accelerations for a semi-implicit Euler step of `dt` seconds: add
// gravity, then velocity += acceleration * dt, then position += velocity * dt. If dt is longer than
// their _max_step, they stay stable by going softer.

typedef struct mote_fluid_desc {
    size_t size;
    float spacing;     // m between points at rest, on a square lattice
    float sound_speed; // m/s; at a depth d the fluid is squeezed by g d / sound_speed^2
    float viscosity;   // m^2/s, on top of the little that keeps it calm
    float cohesion;    // m/s^2 between two points that are 1.25 spacings apart
    float tank_min[3]; // m: the corners of the walls. An infinity leaves a side open
    float tank_max[3];
} mote_fluid_desc;

static inline mote_fluid_desc mote_fluid_defaults(void) {
    mote_fluid_desc desc = {
        sizeof desc, 0.05f, 30.0f, 0.0f, 0.0f, {-1e30f, -1e30f, -1e30f}, {1e30f, 1e30f, 1e30f}};
    return desc;
}

// In seconds; 0 if the descriptor is wrong.
MOTE_API float mote_fluid_max_step(const mote_fluid_desc *desc, mote_error *error);

// `density` may be NULL. It gets each point's density over that at rest.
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

static inline mote_grains_desc mote_grains_defaults(void) {
    mote_grains_desc desc = {sizeof desc, 0.025f, 0.5f, 5.0f};
    return desc;
}

// What a grain remembers of those that it touches, so that a heap can stand still. Start with
// zeros, and leave the rest to the solver.
typedef struct mote_grain_memory {
    uint32_t words[62];
} mote_grain_memory;

MOTE_API float mote_grains_max_step(const mote_grains_desc *desc, mote_error *error);

// `memories` has one for each row. `ids` tell grains apart when their rows change; if they never
// do, it may be NULL.
MOTE_API bool mote_push_grains(mote_grid *grid, const mote_grains_desc *desc,
                               const mote_cloud *grains, const uint32_t *ids,
                               mote_grain_memory *memories, float dt, float *const acceleration[3],
                               mote_error *error);

#endif
