// Seeded noise, as one sample, a batch or a grid. It needs no context and allocates nothing.
//
// Single samples, batches, grids and the GLSL functions of the same names give the same bits on
// every CPU. Values run from -1 to 1, and features are about one unit across. The result is finite
// for any input, even NaN, but floats lose all detail beyond coordinates of a few million.
#ifndef MOTE_NOISE_H
#define MOTE_NOISE_H

#include "mote/math/vec2.h"
#include "mote/math/vec4.h"

// Plain samples

// Value noise: random values at integer coordinates, blended with a quintic fade. The cheapest
// kind, and blocky.
MOTE_API float mote_value_noise1(float x, uint32_t seed);
MOTE_API float mote_value_noise2(mote_vec2 p, uint32_t seed);
MOTE_API float mote_value_noise3(mote_vec3 p, uint32_t seed);
MOTE_API float mote_value_noise4(mote_vec4 p, uint32_t seed);

// Perlin noise: random gradients at integer coordinates, where the value is 0. The fastest kind for
// mote_noise_fill.
MOTE_API float mote_perlin_noise1(float x, uint32_t seed);
MOTE_API float mote_perlin_noise2(mote_vec2 p, uint32_t seed);
MOTE_API float mote_perlin_noise3(mote_vec3 p, uint32_t seed);
MOTE_API float mote_perlin_noise4(mote_vec4 p, uint32_t seed);

// Simplex noise: random gradients on a simplex lattice, with no axis-aligned artefacts.
MOTE_API float mote_simplex_noise1(float x, uint32_t seed);
MOTE_API float mote_simplex_noise2(mote_vec2 p, uint32_t seed);
MOTE_API float mote_simplex_noise3(mote_vec3 p, uint32_t seed);
MOTE_API float mote_simplex_noise4(mote_vec4 p, uint32_t seed);

// Cellular (Worley) noise: each cell holds one random point. Returns 2 d - 1, where d is the
// distance to the nearest point, clamped to 1.
MOTE_API float mote_cellular_noise2(mote_vec2 p, uint32_t seed);
MOTE_API float mote_cellular_noise3(mote_vec3 p, uint32_t seed);

// Curl noise: a swirling, divergence-free velocity, so particles that follow it neither bunch up
// nor thin out. The root mean square of its length is 1.
MOTE_API mote_vec2 mote_curl_noise2(mote_vec2 p, uint32_t seed);
MOTE_API mote_vec3 mote_curl_noise3(mote_vec3 p, uint32_t seed);

// 3D curl noise repeats along y with this period, so you can scroll it forever by wrapping y.
#define MOTE_CURL_PERIOD 768

// Octaves of value noise from 0 to 1, in the manner of p5's noise(), whose detail is 4 octaves with
// a falloff of 0.5. `octaves` is clamped to 1..MOTE_NOISE_MAX_OCTAVES, and `falloff` to 0..1.
MOTE_API float mote_noise01(mote_vec3 p, uint32_t seed, int octaves, float falloff);

// Configurable noise

#define MOTE_NOISE_MAX_OCTAVES 16
#define MOTE_NOISE_MAX_LACUNARITY 16

typedef enum mote_noise_kind {
    MOTE_NOISE_VALUE,
    MOTE_NOISE_PERLIN,
    MOTE_NOISE_SIMPLEX,

    // The kinds below work only in 2 or 3 dimensions.
    MOTE_NOISE_CELLULAR,
    MOTE_NOISE_CELL_EDGE,  // cracks: as cellular, with d = second nearest distance - nearest
    MOTE_NOISE_CELL_VALUE, // a random value for the nearest point: flat tiles
    MOTE_NOISE_CURL,
} mote_noise_kind;

// The kind's name, such as "cell-edge", or NULL if `kind` is out of range.
MOTE_API const char *mote_noise_kind_name(mote_noise_kind kind);

typedef struct mote_noise_desc {
    size_t size;
    mote_noise_kind kind;
    int dimensions; // 1 to 4
    uint32_t seed;
    float frequency; // multiplies the coordinates

    // Fractal Brownian motion: a weighted mean of octaves, each finer and fainter than the last.
    int octaves;
    float lacunarity; // each octave's frequency over the previous one's; at least 1
    float gain;       // each octave's weight over the previous one's; from 0 to 1

    // The fields below do not apply to curl noise.

    // Domain warp: first displaces each point by up to this many cells, using the same noise.
    float warp;

    // Tiling: the number of cells after which each axis repeats, or 0 for never. Simplex noise
    // cannot tile. With several octaves, `lacunarity` must be a whole number.
    int period[4];

    bool ridged;      // each octave n counts as 1 - 2 |n|, which makes sharp crests
    bool zero_to_one; // maps -1..1 to 0..1
    bool gradient;    // also outputs the analytic derivative along each axis
} mote_noise_desc;

// The defaults are 1D Perlin noise, so set `kind` and `dimensions` afterwards.
MOTE_API void mote_noise_desc_init(mote_noise_desc *desc, size_t size);

static inline mote_noise_desc mote_noise_defaults(mote_noise_kind kind, int dimensions) {
    mote_noise_desc desc;
    mote_noise_desc_init(&desc, sizeof desc);
    desc.kind = kind;
    desc.dimensions = dimensions;
    return desc;
}

// Returns the number of outputs per point, at most 5, or 0 if `desc` is invalid. The outputs are
// the value and then any derivatives, or for curl noise the vector's components.
MOTE_API int mote_noise_outputs(const mote_noise_desc *desc, mote_error *error);

// Samples one point. `point` has a float for each dimension, and `out` room for each output. They
// may overlap.
MOTE_API bool mote_noise_sample(const mote_noise_desc *desc, const float *point, float *out,
                                mote_error *error);

// Samples `count` points. `coordinates` has an array for each dimension. Output k of point i goes
// to out[k * count + i]. `out` must not overlap the coordinates.
MOTE_API bool mote_noise_batch(const mote_noise_desc *desc, const float *const *coordinates,
                               size_t count, float *out, mote_error *error);

// A regular grid: along each axis, sample i of `counts` is at origin + (float)i * step.
typedef struct mote_noise_grid {
    int counts[4];
    float origin[4];
    float step[4];
} mote_noise_grid;

// Samples every point of a grid, with x varying fastest, and lays out `out` as mote_noise_batch
// does. For value and Perlin noise this is several times faster than a batch.
MOTE_API bool mote_noise_fill(const mote_noise_desc *desc, const mote_noise_grid *grid, float *out,
                              mote_error *error);

#endif
