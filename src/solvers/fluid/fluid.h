// The SPH constants that the SIMD and GPU code share.
//
// Density is relative to that at rest. With u = 1 - (distance / reach)^2, a neighbour adds
// weight u^3 (KERNEL_CUBIC + u^4) to it. From half a spacing out, that follows Wendland's kernel of
// a ninth more reach, under which points do not pair up. But it has a quarter fewer neighbours, and
// takes no square root, which would cost more than all the rest.
#pragma once

#include "solvers/neighbour_grid/grid.h"

#include <math.h>

#define KERNEL_CUBIC 0.84f
#define SLOPE_SQUARE 0.36f // 3/7 of that: the kernel's slope along u is 7 u^2 (this + u^4)

// Pressure stops growing here, so that points on top of each other do not explode.
#define MAX_COMPRESSION 0.2f

// Points that are born too near each other take that density as their own density at rest. Their
// volume at rest then grows by this share of the full one a second, so they spread out with no more
// pressure than that takes. Where they cannot, as against a collider, it waits at this compression.
#define SETTLING_RATE 0.4f // 1/s
#define SETTLING_COMPRESSION 0.03f

// Newborn points compress an older one by at most this share, which keeps pumped water flowing
// away. What they add beyond that is added to its density at rest.
#define PUMPING_COMPRESSION 0.03f

// A strain of 1. It is the root mean square in water that has lost about 1% of its depth.
#define BEARABLE_COMPRESSION 0.0125f

#define WALL_GAP 0.1f     // spacings: the nearest that a point comes to a wall
#define FLUID_NUDGE 1e-4f // spacings

// Which of a sorted cloud's work arrays holds what.
enum {
    FLUID_PRESSURE,        // over the density squared
    FLUID_VISCOSITY_SCALE, // 1 unless the point is overcompressed
};

// The uniforms of solvers/fluid/gpu/fluid.comp are these floats, in this order.
typedef struct fluid_job {
    float reach;        // m
    float weight;       // so that a square lattice has density 1
    float slope_weight; // 14 weight / reach^2
    float stiffness;    // the speed of sound, squared
    float viscosity;    // as FLUID_PRESSURE, for each unit of two points' velocity dot their offset
    float cohesion;     // as FLUID_PRESSURE, for each metre beyond a spacing

    // A wall stands in for the fluid beyond it. Half a spacing away it fills `wall_share` of a
    // point's surroundings, as more of the lattice would, and that falls by 1 a spacing, so that it
    // pushes with the point's own pressure. Nearer it goes on straight; further it fades to
    // `wall_reach`.
    float tank_min[3];
    float tank_max[3];
    float spacing;
    float wall_reach;
    float wall_share;

    // A wall that fills all of a point's surroundings damps its speed v at the rate
    // linear + quadratic v + damping / (1 + (v / damping_speed)^2).
    struct {
        float linear;
        float quadratic;
        float damping;
        float damping_speed;
    } wall_drag;
    float return_speed; // m/s, of a point that is outside the tank

    float dt;

    // By row. If `birth_density` is NULL all points rest at 1, and otherwise it needs the others.
    float *density;
    float *birth_density;           // as for settle()
    float *position[3];             // a point that is born outside the tank is moved into it
    const float *collider_cover[4]; // see parts/fluid_boundary.glsl; NULL with no colliders
    atomic_uint *strain;            // as in a solver_call, or NULL
} fluid_job;

// Returns a point's next `birth_density`, whose magnitude is its density at rest. That column
// starts as 0. It is negative for a substep, after which the tank or a collider may have pushed the
// newborn point against others.
static inline float settle(float before, float density, float dt) {
    float lowered = MAX(before / (1.0f + SETTLING_RATE * dt * fabsf(before)),
                        density * (1.0f - SETTLING_COMPRESSION));
    float rest = before > 0 ? MIN(MIN(lowered, before), density) : density;
    rest = MAX(rest, 1.0f);
    return before == 0 ? -rest : rest;
}

// Runs a planned job.
bool mote_run_fluid(mote_grid *grid, const fluid_job *job, const mote_cloud *points,
                    float *const acceleration[3], mote_error *error);

// Checks the descriptor, and fills all but the arrays.
MOTE_PRIVATE_API bool mote_plan_fluid(fluid_job *job, const mote_fluid_desc *desc, int axes,
                                      float dt, mote_error *error);

LANES_DECLARE(group_visitor, mote_fluid_density);
LANES_DECLARE(group_visitor, mote_fluid_forces);
