// Seeded noise, as one sample, a batch or a grid. It needs no context and allocates nothing.
//
// Each form, and each function of the same name in kernels, gives the same bits on every CPU.
// Values run from -1 to 1, and features are about one unit across. Every coordinate gives a finite
// result, a NaN too, though a float has no detail left past a few million.
#ifndef MOTE_NOISE_H
#define MOTE_NOISE_H

#include "mote/math/vec2.h"
#include "mote/math/vec4.h"

// Plain samples

// Random values at whole coordinates, blended with a quintic fade. The cheapest, and blocky.
MOTE_API float mote_value_noise1(float x, uint32_t seed);
MOTE_API float mote_value_noise2(mote_vec2 p, uint32_t seed);
MOTE_API float mote_value_noise3(mote_vec3 p, uint32_t seed);
MOTE_API float mote_value_noise4(mote_vec4 p, uint32_t seed);

// Random slopes at whole coordinates, where it is 0. The fastest on grids.
MOTE_API float mote_perlin_noise1(float x, uint32_t seed);
MOTE_API float mote_perlin_noise2(mote_vec2 p, uint32_t seed);
MOTE_API float mote_perlin_noise3(mote_vec3 p, uint32_t seed);
MOTE_API float mote_perlin_noise4(mote_vec4 p, uint32_t seed);

// Random slopes on a lattice of triangles or their like. It favours no axis.
MOTE_API float mote_simplex_noise1(float x, uint32_t seed);
MOTE_API float mote_simplex_noise2(mote_vec2 p, uint32_t seed);
MOTE_API float mote_simplex_noise3(mote_vec3 p, uint32_t seed);
MOTE_API float mote_simplex_noise4(mote_vec4 p, uint32_t seed);

// 2 d - 1, where d is the distance to the nearest of one random point a cell, at most 1.
MOTE_API float mote_cellular_noise2(mote_vec2 p, uint32_t seed);
MOTE_API float mote_cellular_noise3(mote_vec3 p, uint32_t seed);

// A swirling flow with no divergence, so that what it carries neither bunches nor thins out. The
// root mean square of its length is 1.
MOTE_API mote_vec2 mote_curl_noise2(mote_vec2 p, uint32_t seed);
MOTE_API mote_vec3 mote_curl_noise3(mote_vec3 p, uint32_t seed);

// The 3D curl repeats exactly along y at this distance, so a flow can slide along y for ever.
#define MOTE_CURL_PERIOD 768

// Octaves of value noise from 0 to 1, in the manner of p5's noise(), whose detail is 4 octaves with
// a falloff of 0.5. `octaves` is clamped to 1..MOTE_NOISE_MAX_OCTAVES, and `falloff` to 0..1.
MOTE_API float mote_noise01(mote_vec3 p, uint32_t seed, int octaves, float falloff);

// Any noise, by description

#define MOTE_NOISE_MAX_OCTAVES 16
#define MOTE_NOISE_MAX_LACUNARITY 16

typedef enum mote_noise_kind {
    MOTE_NOISE_VALUE,
    MOTE_NOISE_PERLIN,
    MOTE_NOISE_SIMPLEX,

    // These have 2 or 3 dimensions.
    MOTE_NOISE_CELLULAR,
    MOTE_NOISE_CELL_EDGE,  // as cellular, with d the second distance less the first: cracks
    MOTE_NOISE_CELL_VALUE, // a random value for the nearest point: flat tiles
    MOTE_NOISE_CURL,
} mote_noise_kind;

// "cell-edge", say; NULL past the last one.
MOTE_API const char *mote_noise_kind_name(mote_noise_kind kind);

typedef struct mote_noise_desc {
    size_t size;
    mote_noise_kind kind;
    int dimensions; // 1 to 4
    uint32_t seed;
    float frequency; // multiplies the coordinates

    // Fractal Brownian motion: a weighted mean of octaves, each finer and fainter than the last.
    int octaves;
    float lacunarity; // the ratio of their frequencies, from 1
    float gain;       // the ratio of their weights, from 0 to 1

    // The rest is not for curl.

    // Moves each point by up to this many cells first, along a field of the same noise.
    float warp;

    // The cells after which each axis repeats, or 0 for never. Not for simplex, whose lattice is
    // not square. With octaves, the lacunarity must be a whole number.
    int period[4];

    bool ridged;      // each octave n counts as 1 - 2 |n|, which makes sharp crests
    bool zero_to_one; // maps -1..1 to 0..1
    bool gradient;    // asks for the analytic derivative along each axis too
} mote_noise_desc;

static inline mote_noise_desc mote_noise_defaults(mote_noise_kind kind, int dimensions) {
    mote_noise_desc desc = {sizeof desc, kind, dimensions,   0,     1,     1,    2,
                            0.5f,        0,    {0, 0, 0, 0}, false, false, false};
    return desc;
}

// The numbers that a point gives, at most 5: the value, then its derivatives if they were asked
// for; or the components of a curl. 0 if the description is wrong.
MOTE_API int mote_noise_outputs(const mote_noise_desc *desc, mote_error *error);

// `point` has a number for each dimension, and `out` room for each output. They may overlap.
MOTE_API bool mote_noise_sample(const mote_noise_desc *desc, const float *point, float *out,
                                mote_error *error);

// `coordinates` has an array of `count` numbers for each dimension. Output k of point i goes to
// out[k * count + i], which must not overlap them.
MOTE_API bool mote_noise_batch(const mote_noise_desc *desc, const float *const *coordinates,
                               size_t count, float *out, mote_error *error);

// Along each of the noise's dimensions, sample i is at origin + (float)i * step.
typedef struct mote_noise_grid {
    int counts[4];
    float origin[4];
    float step[4];
} mote_noise_grid;

// As a batch of all the grid's points, with x running fastest. Value and Perlin noise share work
// along rows, which makes them several times faster than a batch.
MOTE_API bool mote_noise_fill(const mote_noise_desc *desc, const mote_noise_grid *grid, float *out,
                              mote_error *error);

#endif
