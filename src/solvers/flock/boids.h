// The boid rules and constants that the SIMD and GPU code share.
#pragma once

#include "mote/math/elementary.h"
#include "solvers/neighbour_grid/grid.h"

// A boid ignores anything nearer than this squared distance, and so ignores itself.
#define MIN_DISTANCE_SQUARED 1e-24f

typedef struct boids_job {
    mote_boids_desc rules;
    float min_cosine; // of the angle from a boid's heading to what it sees
} boids_job;

#define HALF_RADIANS_PER_DEGREE 0.008726646f

// Below any cosine, however it was rounded.
#define FULL_CIRCLE_COSINE (-2.0f)

static inline float min_cosine_in_view(float field_of_view) {
    return field_of_view < 360.0f ? mote_cos(field_of_view * HALF_RADIANS_PER_DEGREE)
                                  : FULL_CIRCLE_COSINE;
}

// A predator pulls with all its strength unless it is this near its goal.
#define CHASE_SLACK 1e-3f // m

// Each turns the `radius` and `field_of_view` of `sight` into an operator's rules.
static inline mote_boids_desc flee_rules(mote_boids_desc sight, float strength) {
    sight.separation = strength;
    sight.separation_radius = sight.radius;
    sight.max_acceleration = strength;
    return sight;
}

static inline mote_boids_desc chase_rules(mote_boids_desc sight, float strength) {
    sight.separation_radius = sight.radius;
    sight.cohesion = strength / CHASE_SLACK;
    sight.max_acceleration = strength;
    return sight;
}

LANES_DECLARE(group_visitor, mote_boids_visit);
