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

// Agents do not stand on a lattice. For the fullest patches to keep to the limit, the mean must be
// less.
#define PACKING 0.85f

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

// Jitter itself makes clumps, which would keep a shallow crowd boiling. So agents who are to
// come to rest ignore this much crush, except at corners, where a slight clump can plug a door.
#define CALM_CRUSH 0.5f

// Motion

#define MAX_STRIDE 64 // cells in a step
#define MAX_SPEED_FACTOR \
    1.1f // pressure and contacts carry an agent no faster than this times its speed
#define THROWN_FACTOR 1.01f // of that top speed: a faster agent is off balance
#define JITTER_SUBSTEPS 32

// As multiples of the steering limit.
#define FRICTION 0.055f // in a packed crowd
#define JITTER 12       // in the worst clump

// In cells. An agent slows down over the outer part of a goal, and has left it when well outside.
#define SLOWING_DEPTH 0.5f
#define LEAVING_GAP 1.0f

// The sine of a slight turn of every contact push, so that two who meet head on pass each other.
#define SIDESTEP 0.05f

// Of two agents in contact, the one with further to go counts as this much as heavy. Among equals,
// the foremost would be held in an arch, as grain is in a hopper, and a door would jam for good.
#define GIVING_WAY 0.05f
#define PEER_MASS_RATIO 4.0f // beyond this, mass alone decides

// Between parties that would let one stream sweep another aside. So there it holds only for an
// agent with this bit in its party: one at a wall, where arches stand; one who is let through; or
// one with more than NO_HURRY metres to go.
#define ALWAYS_RANKED 0x80000000u
#define NO_HURRY 1e8f

// Unless `acceleration` is set, an agent who was knocked off balance slides to a halt at this rate,
// in m/s^2, whatever its walking speed.
#define KNOCK_BRAKING 32.0f
#define LONGEST_REEL 2.0f // seconds

#define CENSUS_SUBSTEPS 128

// Avoidance

#define MAX_MASS 1e9f              // an agent this heavy is immovable
#define BARRIER_MASS_RATIO 1000.0f // a disc this many times as heavy is a wall

// As multiples of the distance at which two discs touch.
#define PERSONAL_SPACE 1.15f // what agents who anticipate try to keep
#define FIRM_CORE 0.97f      // what no barrier gives up
#define PASSING_BIAS 0.2f

#define QUEUEING_PACE 0.5f // of its speed: an agent queues behind any of its party who is slower
#define PERSISTENCE 0.3f   // the share of its wanted velocity that no dodge takes away
#define SOONEST_DODGE 0.2f // seconds
#define SIGHT_BINS 4       // how far an agent can look, in sides of the smallest bins

// Pedestrians

#define LOOK_AHEAD 0.5f // metres
#define OWN_SHARE 1.2f  // of a footprint's peak, which is not counted as other people
#define MIN_PACE 0.15f  // so a jam still passes 1.5 people/s through 1 m

// Of Weidmann's curve, per square metre.
#define WEIDMANN_GAMMA 1.913f
#define JAM_DENSITY 5.4f
