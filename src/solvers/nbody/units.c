// Chooses the solver's units from the exponents of the coordinates, and scales the bodies to them.
#include "solvers/nbody/units.h"

#include <math.h>

#define EXPONENTS 256
#define BIAS 127

static int exponent_of(float value) {
    return (int)(bits_of_float(value) >> 23 & 0xff) - BIAS;
}

// The scale that makes 2^unit into 1.
static float scale_for(int unit) {
    return float_of_bits((uint32_t)(BIAS - MAX(MIN(unit, BIAS - 1), 1 - BIAS)) << 23);
}

static void count_exponents(const tree *t, int counts[EXPONENTS]) {
    for (int i = 0; i < t->count; i++) {
        const float *p = t->bodies[i].position;
        float largest = MAX(fabsf(p[0]), fabsf(p[1]));
        counts[exponent_of(MAX(largest, fabsf(p[2]))) + BIAS]++;
    }
}

// A point at the origin says nothing of the scale, so counts[0] is left out.
static int length_unit(const int counts[EXPONENTS], float softening) {
    int total = 0;
    for (int i = 1; i < EXPONENTS; i++)
        total += counts[i];

    int median = -BIAS;
    int largest = exponent_of(softening);
    for (int i = 1, below = 0; i < EXPONENTS; below += counts[i++]) {
        if (counts[i] > 0) {
            median = below <= total / 2 ? i - BIAS : median;
            largest = MAX(largest, i - BIAS);
        }
    }

    // Nothing finer than the softening needs to be resolved.
    return MIN(largest - LARGEST_EXPONENT,
               MAX(median - LOWEST_MEDIAN_EXPONENT, exponent_of(softening) - SOFTENING_EXPONENT));
}

static void scale_bodies(tree *t, float length_scale, float strength_scale) {
    for (body *each = t->bodies; each < t->bodies + t->count; each++) {
        each->strength *= strength_scale;
        UNROLL
        for (int k = 0; k < 3; k++) {
            float scaled = MIN(each->position[k] * length_scale, FARTHEST);
            each->position[k] = MAX(scaled, -FARTHEST);
        }
    }
}

scaled_law mote_change_units(tree *bodies, tree *probes, const mote_nbody_desc *desc) {
    int counts[EXPONENTS] = {0};
    count_exponents(bodies, counts);
    if (probes != bodies)
        count_exponents(probes, counts);

    float strongest = 0;
    for (int i = 0; i < bodies->count; i++)
        strongest = MAX(strongest, fabsf(bodies->bodies[i].strength));

    float length_scale = scale_for(length_unit(counts, desc->softening));
    float strength_scale = scale_for(exponent_of(strongest));
    scale_bodies(bodies, length_scale, strength_scale);
    if (probes != bodies)
        scale_bodies(probes, length_scale, 1);

    float softening = MAX(desc->softening * length_scale, scale_for(-SOFTENING_EXPONENT));
    return (scaled_law){softening * softening,
                        (double)desc->constant * length_scale * length_scale / strength_scale};
}
