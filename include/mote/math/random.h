// Seeded random numbers for games and simulations. Do not use them for cryptography or gambling.
#ifndef MOTE_MATH_RANDOM_H
#define MOTE_MATH_RANDOM_H

#include "mote/math/quat.h"

// A generator is a plain value: copy it to save it. The same calls give the same bits everywhere.
// With a NULL generator, raw draws are 0, chances fail, picks return -1 and shuffles do nothing.
typedef struct mote_random {
    uint64_t state;
    uint64_t increment; // odd for PCG32, and 0 for mulberry32
} mote_random;

// Creates the default generator, PCG32, with a period of 2^64. Give each purpose its own `stream`,
// so that an extra draw for combat does not change the map. Adjacent seeds and streams are
// unrelated.
MOTE_API mote_random mote_random_make(uint64_t seed, uint64_t stream);

// mulberry32, bit for bit, to match JavaScript code. It repeats after 2^32 draws.
MOTE_API mote_random mote_random_mulberry32(uint32_t seed);

// Each of these three advances the generator once.
MOTE_API uint32_t mote_random_bits(mote_random *random);
MOTE_API float mote_random_float(mote_random *random);   // from 0 to below 1, in 24 bits
MOTE_API double mote_random_double(mote_random *random); // from 0 to below 1, in 32 bits

// A uniform float from `from` up to but excluding `to`; `from` if the two are equal.
MOTE_API float mote_random_between(mote_random *random, float from, float to);

// A uniform integer from 0 to count - 1, with no bias. A count of 0 gives 0.
MOTE_API uint32_t mote_random_below(mote_random *random, uint32_t count);

// A uniform integer between `from` and `to` inclusive, which may be in either order.
MOTE_API int32_t mote_random_int(mote_random *random, int32_t from, int32_t to);

// Returns true with this probability, from 0 to 1.
MOTE_API bool mote_random_chance(mote_random *random, float probability);

// A sample of the normal (Gaussian) distribution.
MOTE_API float mote_random_normal(mote_random *random, float mean, float deviation);

// Shuffles `count` items of `size` bytes in place. Every order is equally likely.
MOTE_API void mote_random_shuffle(mote_random *random, void *items, uint32_t count, size_t size);

// Uniform samples of a shape. Circles, discs and spheres have radius 1 and are centred on the
// origin.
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

// Builds a table for mote_random_pick: the cumulative shares of `count` weights. `table` may be
// `weights` itself. Fails if a weight is negative or not finite, or if all are 0.
MOTE_API bool mote_weighted_table(const float *weights, int count, float *table, mote_error *error);

// Picks an index with probability proportional to its weight, in logarithmic time. Returns -1 if
// the table is NULL or empty. A weight of 0 is never picked, and probabilities are exact to about 1
// in 16 million.
MOTE_API int mote_random_pick(mote_random *random, const float *table, int count);

// The chance of at least one hit in `draws` independent tries.
MOTE_API float mote_chance_within(float chance, int draws);

// A pity timer: a chance that grows with each miss, to cut runs of bad luck short. Draws are
// numbered from 1 after the last hit.
typedef struct mote_pity {
    float chance;   // the base chance, from 0 to 1
    int ramp_after; // each draw after this one adds `ramp` to the chance
    float ramp;
    int certain_at; // this draw cannot miss; 0 for none
    int misses;     // since the last hit
} mote_pity;

// The chance that the next draw hits.
MOTE_API float mote_pity_chance(const mote_pity *pity);

// Draws once, updates `misses`, and returns whether the draw hit.
MOTE_API bool mote_pity_draw(mote_pity *pity, mote_random *random);

#endif
