// Tests of where an emitter puts its points.
#pragma once

#include "support/scenes.h"

#define TURN (2 * PI)

typedef struct sample {
    double p[3];
    double v[3];
} sample;

// Maps a point of a shape to the unit cube, in a way that keeps volumes in proportion, and checks
// what else it knows about the point.
typedef void unfolding(sample s, double unit[3]);

sample sample_at(const running *run, int row);

// Pearson's statistic over 64 cells, for an emitter that lacks its count and its closing brace.
double unevenness(const char *emitter, const run_setup *setup, unfolding *unfold);

// With 63 degrees of freedom, this bound fails an even spread once in 5,000.
#define assert_even(emitter, setup, unfold) \
    assert_between(unevenness(emitter, setup, unfold), 0, 111)

// For a shape with fewer than three dimensions: the finer digits of a coordinate make another.
double finer(double unit);

// From 0 to 1.
double turns_of(double y, double x);

void check_vector(const double actual[3], double x, double y, double z, double tolerance);
