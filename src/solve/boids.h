// A flock's rules, as its vector code sees them.
#pragma once

#include "solve/grid.h"

typedef struct boids_job {
    mote_boids_desc rules;
    float least_cosine; // of the angle from a boid's heading to what it sees
} boids_job;

LANES_DECLARE(group_visitor, mote_boids_visit);
