// The granular solver's constants and contact history, which the SIMD and GPU code share.
#pragma once

#include "mote/math/vec3.h"
#include "solvers/neighbour_grid/grid.h"

// As many equal spheres as can touch one. A grain that overlaps more feels the nearest.
#define MAX_CONTACTS 12

// For a unit mass, in units of the step. They are as stiff as a close packing can stand.
#define STIFFNESS 0.12f
#define DAMPING 0.12f
#define SHEAR_STIFFNESS 0.05f
#define SHEAR_DAMPING 0.04f

// Diameters a step, for grains born inside each other. Their springs alone would fling them apart.
#define DEPENETRATION_SPEED 0.004f

// Diameters: a strain of 1, for a grain's deepest contact. A heap is then about 1% lower than a
// rigid one.
#define BEARABLE_OVERLAP 0.005f

#define GRAIN_NUDGE 1e-4f // radii

typedef struct grain_contact {
    uint32_t id;
    float initial_overlap; // m: what is left of their overlap at spawn; it makes no force
    mote_vec3 stretch;     // m: how far the two have slid while they stuck
} grain_contact;

// What a mote_grain_memory holds.
typedef struct grain_memory {
    uint32_t id; // of its owner, since another grain may have moved into the row
    uint32_t count;
    grain_contact contacts[MAX_CONTACTS];
} grain_memory;

typedef struct grains_job {
    float diameter;
    float friction;
    float dt;
    const uint32_t *ids;
    mote_grain_memory *memories;
    float *const *acceleration;
    atomic_uint *strain; // as in a solver_call, or NULL
} grains_job;

bool mote_run_grains(mote_grid *grid, const grains_job *job, const mote_cloud *grains,
                     mote_error *error);

LANES_DECLARE(group_visitor, mote_grains_visit);
