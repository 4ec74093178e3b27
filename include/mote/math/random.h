// Seeded random numbers. They suit games and simulations, and not secrets or stakes.
#ifndef MOTE_MATH_RANDOM_H
#define MOTE_MATH_RANDOM_H

#include "mote/math/quat.h"

// A generator is a plain value: copy it to save it. The same calls give the same bits everywhere.
// A NULL one draws only zeros, never hits, picks -1 and shuffles nothing.
typedef struct mote_random {
    uint64_t state;
    uint64_t increment; // odd for PCG32, and 0 for mulberry32
} mote_random;

// The default, PCG32, with a period of 2^64. Give each purpose a stream of its own, so that one
// more draw for combat leaves the map as it was. Neighbouring seeds and streams are unrelated.
MOTE_API mote_random mote_random_make(uint64_t seed, uint64_t stream);

// mulberry32, bit for bit, to match JavaScript code. It repeats after 2^32 draws.
MOTE_API mote_random mote_random_mulberry32(uint32_t seed);

// Each of these three takes one draw.
MOTE_API uint32_t mote_random_bits(mote_random *random);
MOTE_API float mote_random_float(mote_random *random);   // from 0 to below 1, in 24 bits
MOTE_API double mote_random_double(mote_random *random); // in all 32, as JavaScript's mulberry32

// From `from` up to `to`, which is left out unless the two are equal.
MOTE_API float mote_random_between(mote_random *random, float from, float to);

// From 0 to count - 1, all exactly as likely. A count of 0 gives 0.
MOTE_API uint32_t mote_random_below(mote_random *random, uint32_t count);

// With both ends included, in either order.
MOTE_API int32_t mote_random_int(mote_random *random, int32_t from, int32_t to);

MOTE_API bool mote_random_chance(mote_random *random, float probability);
MOTE_API float mote_random_normal(mote_random *random, float mean, float deviation);

// Puts `count` items of `size` bytes in an order, all orders as likely.
MOTE_API void mote_random_shuffle(mote_random *random, void *items, uint32_t count, size_t size);

// Evenly spread over a shape. The round ones have a radius of 1 about the origin.
MOTE_API mote_vec2 mote_random_on_circle(mote_random *random);
MOTE_API mote_vec2 mote_random_in_disc(mote_random *random);
MOTE_API mote_vec3 mote_random_on_sphere(mote_random *random);
MOTE_API mote_vec3 mote_random_in_sphere(mote_random *random);
MOTE_API mote_vec3 mote_random_in_box(mote_random *random, mote_vec3 min, mote_vec3 max);
MOTE_API mote_vec3 mote_random_in_triangle(mote_random *random, mote_vec3 a, mote_vec3 b,
                                           mote_vec3 c);
MOTE_API mote_quat mote_random_rotation(mote_random *random);

// A unit vector within `half_angle` radians of `axis`. A zero axis counts as +z.
MOTE_API mote_vec3 mote_random_in_cone(mote_random *random, mote_vec3 axis, float half_angle);

// Weighted tables

// Writes the running shares of `count` weights to `table`, which may be `weights` itself. It fails
// if a weight is negative or not finite, or if none is above 0.
MOTE_API bool mote_weighted_table(const float *weights, int count, float *table, mote_error *error);

// An index into the weights, in logarithmic time, or -1 if the table is NULL or empty. A weight of
// 0 never comes up, and chances are kept to about 1 in 16 million.
MOTE_API int mote_random_pick(mote_random *random, const float *table, int count);

// The chance of at least one hit in `draws` independent tries.
MOTE_API float mote_chance_within(float chance, int draws);

// A chance that grows with each miss, to cut runs of bad luck short. Draws count from 1 after the
// last hit.
typedef struct mote_pity {
    float chance;
    int ramp_after; // each draw after this one adds `ramp` to the chance
    float ramp;
    int certain_at; // this draw cannot miss; 0 for none
    int misses;     // so far
} mote_pity;

// The chance that the next draw hits.
MOTE_API float mote_pity_chance(const mote_pity *pity);
MOTE_API bool mote_pity_draw(mote_pity *pity, mote_random *random);

#endif
