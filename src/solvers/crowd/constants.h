// The crowd solver's tuning constants. solvers/crowd/gpu/definitions.c passes them to the shaders.
#pragma once

// The step

// Pressure spreads about a cell in a substep, and must far outrun the agents.
#define MAX_SUBSTEP_STRIDE 0.09f // cells
#define MAX_CROWD_SUBSTEPS 16

// The lowest typical speed, in m/s and in cells a second. A crowd that stands still must still be
// able to spread out.
#define MIN_TYPICAL_SPEED 0.5f

// Congestion is a mean over about this long, or the crowd would swing from one door to the other.
#define CONGESTION_SECONDS 2.0f
#define REPLAN_SECONDS 0.25f

// Pressure

#define MAX_PRESSURE 1e15f // far more than any crowd can make, and far from overflowing

// These were found by trial, on crowds settling at a goal and flowing through a city.
#define STIFFNESS 5.0f // for each unit of steering gain
#define MAX_STIFFNESS 1.5f
#define COMPLIANCE 0.008f
#define BRAKING_DEPTH 6.0f // the cells of crowd whose push halves an agent's own

// Plain Jacobi would let a checkerboard flip for ever.
#define RELAXATION 0.85f

#define SHARPNESS 0.35f // see read_field
#define MAX_BRAKE 0.92f // see brake_at
#define CRUSH_FILL 1.1f // of the limit: no clump gets jitter below this density

// Motion

#define MAX_STRIDE 64 // cells in a step
#define MAX_SPEED_FACTOR \
    1.1f // pressure and contacts carry an agent no faster than this times its speed
#define JITTER_SUBSTEPS 32

// As multiples of the steering limit.
#define FRICTION 0.055f // in a packed crowd
#define JITTER 12       // in the worst clump

// In cells. An agent slows down over the outer part of a goal, and has left it when well outside.
#define SLOWING_DEPTH 0.5f
#define LEAVING_GAP 1.0f

// The sine of a slight turn of every contact push, so that two who meet head on pass each other.
#define SIDESTEP 0.05f

// Pedestrians

#define LOOK_AHEAD 0.5f // metres
#define OWN_SHARE 1.2f  // of a footprint's peak, which is not counted as other people
#define MIN_PACE 0.15f  // so a jam still passes 1.5 people/s through 1 m

// Of Weidmann's curve, per square metre.
#define WEIDMANN_GAMMA 1.913f
#define JAM_DENSITY 5.4f
