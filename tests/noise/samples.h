// Points, and the values of noise at them, for the tests of this folder.
#pragma once

#include "support/check.h"

#include "noise/basis.h"

// Runs the statement after it with `desc` set to the defaults of each noise in turn.
#define FOR_EACH_NOISE(desc) \
    for (mote_noise_desc desc = first_noise(); desc.size; next_noise(&desc))

mote_noise_desc first_noise(void);
void next_noise(mote_noise_desc *desc); // sets the size to 0 after the last

bool can_tile(mote_noise_kind kind);

typedef struct samples {
    int count;
    float *point[MAX_AXES];
    float *out[MAX_NOISE_OUTPUTS]; // each follows the one before in memory
} samples;

// Scattered evenly from -reach to reach, and the same on every call.
samples scatter(int count, float reach);
void release_samples(samples *set);

// Puts NaN, infinities and huge and tiny numbers among the first hundred points.
void add_hostile_points(samples *set);

// Fills `out` through the public batch call, and returns the number of outputs.
int evaluate(const mote_noise_desc *desc, samples *set);

// Fails the test with the noise's name and the index of the first difference.
void require_same_bits(const mote_noise_desc *desc, const float *actual, const float *expected,
                       int count);
