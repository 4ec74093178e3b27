// Defines a sweep (a SIMD loop over arrays) for each kind of noise in each of its dimensions.
#include "noise/basis.h"

#include "noise/cellular.h"
#include "noise/row.h"
#include "noise/simplex.h"

FORCE_INLINE void store_vector(float *const *out, int i, const vfloat *vector, int axes) {
    FOR_EACH_AXIS (axis, axes)
        vf_store(out[axis] + i, vector[axis]);
}

FORCE_INLINE void store_noise(float *const *out, int i, vnoise noise, int axes, bool gradient) {
    vf_store(out[0] + i, noise.value);
    if (gradient)
        store_vector(out + 1, i, noise.gradient, axes);
}

// Each sweep has its own copy of `arrays`, which the compiler need not read again after a store.
SPECIALIZED void sweep_cells(mote_noise_kind kind, int axes, bool gradient, noise_arrays arrays,
                             int count) {
    for (int i = 0; i < count; i += LANE_COUNT) {
        noise_site site;
        load_site(&site, &arrays, axes, i);
        prefetch_row(arrays.next, i);

        bool square = kind == MOTE_NOISE_VALUE || kind == MOTE_NOISE_PERLIN;
        vnoise noise = square ? square_noise(kind == MOTE_NOISE_PERLIN, &site, axes)
                              : cellular_noise(kind, &site, axes);
        store_noise(arrays.out, i, noise, axes, gradient);
    }
}

// The work on a point is one long dependency chain. In short loops, each over a run of vectors, the
// CPU has more points in flight at once.
#define RUN 8

typedef simplex_corner corner_run[RUN][1 + MAX_AXES];

// Points seldom differ in their seeds, so a key serves until one does.
typedef struct keyed_seed {
    vint seed;
    vint key;
} keyed_seed;

FORCE_INLINE void find_corners(const noise_arrays *arrays, int first, int vectors, keyed_seed *last,
                               bool is_space_curl, int axes, corner_run corners) {
    vfloat skewed[RUN][MAX_AXES];
    for (int v = 0; v < vectors; v++) {
        vfloat point[MAX_AXES];
        FOR_EACH_AXIS (axis, axes)
            point[axis] = vf_load(arrays->point[axis] + first + v * LANE_COUNT);
        if (is_space_curl)
            point[1] = wrap_curl_height(point[1]);
        skew_point(point, axes, skewed[v]);
    }

    simplex found[RUN];
    for (int v = 0; v < vectors; v++) {
        vint seed = vi_load(arrays->seeds + (first + v * LANE_COUNT) * arrays->stride);
        if (UNLIKELY(vi_lane_bits(vi_equal(seed, last->seed)) != ALL_LANE_BITS))
            *last = (keyed_seed){seed, key_of(seed)};
        find_simplex(skewed[v], last->key, is_space_curl ? curl_code_steps : code_steps, axes,
                     &found[v]);
    }

    for (int v = 0; v < vectors; v++)
        FOR_EACH_AXIS (step, axes + 1)
            find_corner(&found[v], step, is_space_curl, axes, &corners[v][step]);
}

// One corner at a time fits in the registers. V8 does not align what it spills, which can take up
// to 1.6 times as long, depending on the caller's depth.
FORCE_INLINE void sum_curls(const noise_arrays *arrays, int first, int vectors,
                            corner_run corners) {
    vfloat flows[RUN][3];
    FOR_EACH_AXIS (step, 4) {
        for (int v = 0; v < vectors; v++) {
            prefetch_row(arrays->next, first + (step * vectors + v) * LANE_COUNT / 4);
            add_curl_corner(&corners[v][step], step, flows[v]);
            if (step == 3)
                store_vector(arrays->out, first + v * LANE_COUNT, flows[v], 3);
        }
    }
}

FORCE_INLINE void sum_slopes(mote_noise_kind kind, int axes, bool gradient,
                             const noise_arrays *arrays, int first, int vectors,
                             corner_run corners) {
    corner_slope slopes[RUN][1 + MAX_AXES];
    for (int v = 0; v < vectors; v++) {
        prefetch_row(arrays->next, first + v * LANE_COUNT);
        FOR_EACH_AXIS (step, axes + 1)
            slopes[v][step] = slope_of(&corners[v][step], axes);
    }

    for (int v = 0; v < vectors; v++) {
        vnoise noise = simplex_noise(corners[v], slopes[v], axes);
        if (kind == MOTE_NOISE_SIMPLEX) {
            store_noise(arrays->out, first + v * LANE_COUNT, noise, axes, gradient);
        } else {
            vfloat flow[2];
            plane_curl(noise, flow);
            store_vector(arrays->out, first + v * LANE_COUNT, flow, 2);
        }
    }
}

SPECIALIZED void sweep_simplices(mote_noise_kind kind, int axes, bool gradient, noise_arrays arrays,
                                 int count) {
    const bool is_space_curl = kind == MOTE_NOISE_CURL && axes == 3;
    keyed_seed last = {vi_set(0), key_of(vi_set(0))};
    for (int first = 0; first < count; first += RUN * LANE_COUNT) {
        int vectors = MIN(RUN, (count - first) / LANE_COUNT);
        corner_run corners;
        find_corners(&arrays, first, vectors, &last, is_space_curl, axes, corners);
        if (is_space_curl)
            sum_curls(&arrays, first, vectors, corners);
        else
            sum_slopes(kind, axes, gradient, &arrays, first, vectors, corners);
    }
}

FORCE_INLINE void sweep(mote_noise_kind kind, int axes, bool gradient, noise_arrays arrays,
                        int count) {
    if (kind == MOTE_NOISE_SIMPLEX || kind == MOTE_NOISE_CURL)
        sweep_simplices(kind, axes, gradient, arrays, count);
    else
        sweep_cells(kind, axes, gradient, arrays, count);
}

// Each sweep takes kilobytes of code, for each instruction set.
#define DEFINE_PLAIN(kind, axes)                                            \
    static void plain_##kind##axes(const noise_arrays *arrays, int count) { \
        sweep(MOTE_NOISE_##kind, axes, false, *arrays, count);              \
    }

#define DEFINE_GRADIENT(kind, axes)                                            \
    static void gradient_##kind##axes(const noise_arrays *arrays, int count) { \
        sweep(MOTE_NOISE_##kind, axes, true, *arrays, count);                  \
    }

#define PLAIN_ENTRY(kind, axes) .of[MOTE_NOISE_##kind][axes - 1].plain = plain_##kind##axes,
#define GRADIENT_ENTRY(kind, axes) \
    .of[MOTE_NOISE_##kind][axes - 1].with_gradient = gradient_##kind##axes,

#if defined(LANES_AVX512)

#define COMMONEST(X) IN_2_AND_3(X, SIMPLEX) X(SIMPLEX, 4) X(CURL, 3) IN_2_AND_3(X, PERLIN)

COMMONEST(DEFINE_PLAIN)
DEFINE_GRADIENT(SIMPLEX, 3)

const basis_table LANES_NAME(mote_noise_bases) = {COMMONEST(PLAIN_ENTRY)
                                                      GRADIENT_ENTRY(SIMPLEX, 3)};

#else

// The gradients of cellular noises are rarely wanted, so all kinds share a sweep.
#define DEFINE_SHARED_GRADIENT(unused, axes)                                                \
    NEVER_INLINE void cell_gradient##axes(mote_noise_kind kind, const noise_arrays *arrays, \
                                          int count) {                                      \
        for (int i = 0; i < count; i += LANE_COUNT) {                                       \
            noise_site site;                                                                \
            load_site(&site, arrays, axes, i);                                              \
            store_noise(arrays->out, i, cellular_noise(kind, &site, axes), axes, true);     \
        }                                                                                   \
    }

#define DEFINE_CELL_GRADIENT(kind, axes)                                       \
    static void gradient_##kind##axes(const noise_arrays *arrays, int count) { \
        cell_gradient##axes(MOTE_NOISE_##kind, arrays, count);                 \
    }

#define DEFINE_ROW(kind, axes)                                                       \
    static void row_##kind##axes(const noise_arrays *arrays, int count) {            \
        if (!sweep_row(MOTE_NOISE_##kind == MOTE_NOISE_PERLIN, arrays, axes, count)) \
            plain_##kind##axes(arrays, count);                                       \
    }

#define ROW_ENTRY(kind, axes) .of[MOTE_NOISE_##kind][axes - 1].along_row = row_##kind##axes,

// clang-format off
#define SCALAR_NOISES(X) SQUARE_NOISES(X) SIMPLEX_NOISES(X) CELLULAR_NOISES(X)

SCALAR_NOISES(DEFINE_PLAIN)
IN_2_AND_3(DEFINE_PLAIN, CURL)
SQUARE_NOISES(DEFINE_GRADIENT)
SIMPLEX_NOISES(DEFINE_GRADIENT)
IN_2_AND_3(DEFINE_SHARED_GRADIENT, any)
CELLULAR_NOISES(DEFINE_CELL_GRADIENT)
SQUARE_NOISES(DEFINE_ROW)

const basis_table LANES_NAME(mote_noise_bases) = {
    SCALAR_NOISES(PLAIN_ENTRY)
    IN_2_AND_3(PLAIN_ENTRY, CURL)
    SCALAR_NOISES(GRADIENT_ENTRY)
    SQUARE_NOISES(ROW_ENTRY)
};
// clang-format on

#endif
