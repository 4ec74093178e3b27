// The units that the N-body solver works in.
//
// The cube of a distance fits a float only from 2^-42 to 2^42, and SI units go far beyond that both
// ways. So lengths and strengths are scaled to suit the bodies. The units are powers of two, which
// changes no other bit of the result.
#pragma once

#include "mote/nbody.h"
#include "solvers/nbody/tree.h"

// Exponents of two, in the solver's units. The largest coordinate is scaled to LARGEST_EXPONENT,
// unless it is an outlier and that would take the median one below LOWEST_MEDIAN_EXPONENT.
#define LARGEST_EXPONENT 14
#define LOWEST_MEDIAN_EXPONENT (-8)

// With no strength above 4, this softening keeps every pull finite. So a body needs no test to keep
// it from pulling itself.
#define SOFTENING_EXPONENT (-32)

// An outlier is brought this near, where it is still out of reach, and its square is finite.
#define FARTHEST 1e18f

typedef struct scaled_law {
    float softening_squared;
    double constant; // gives the field in the caller's units
} scaled_law;

// Rescales the bodies and the probes of two filled trees, which may be the same.
scaled_law mote_change_units(tree *bodies, tree *probes, const mote_nbody_desc *desc);
