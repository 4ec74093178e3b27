// A flock's rules, as its vector code sees them.
#pragma once

#include "solvers/neighbour_grid/grid.h"

// A boid sees nothing in its very own place, and so not itself.
#define LEAST_SQUARED 1e-24f

typedef struct boids_job {
    mote_boids_desc rules;
    float least_cosine; // of the angle from a boid's heading to what it sees
} boids_job;

float mote_least_cosine(float field_of_view);

LANES_DECLARE(group_visitor, mote_boids_visit);
