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

// For a curl in space, `flow` has all corners but the last.
FORCE_INLINE void finish_simplex(mote_noise_kind kind, int axes, bool gradient,
                                 const simplex *found, const vint *hashes, vfloat *flow,
                                 float *const *out, int i) {
    if (kind == MOTE_NOISE_SIMPLEX) {
        store_noise(out, i, simplex_noise(found, hashes, axes), axes, gradient);
        return;
    }

    if (axes == 2)
        plane_curl(found, hashes, flow);
    else
        add_curl_corner(found, hashes, 3, flow);
    store_vector(out, i, flow, axes);
}

// The work on a point is one long dependency chain. In three short loops, each over a run of
// vectors, the CPU has more points in flight at once.
#define RUN 8

SPECIALIZED void sweep_simplices(mote_noise_kind kind, int axes, bool gradient, noise_arrays arrays,
                                 int count) {
    const bool is_space_curl = kind == MOTE_NOISE_CURL && axes == 3;
    for (int first = 0; first < count; first += RUN * LANE_COUNT) {
        int vectors = MIN(RUN, (count - first) / LANE_COUNT);
        simplex found[RUN];
        vint hashes[RUN][1 + MAX_AXES];
        vfloat flows[RUN][3];

        for (int v = 0; v < vectors; v++) {
            noise_site site;
            load_site(&site, &arrays, axes, first + v * LANE_COUNT);
            if (is_space_curl)
                find_curl_simplex(&site, &found[v]);
            else
                find_simplex(&site, code_steps, axes, &found[v]);
        }
        for (int v = 0; v < vectors; v++)
            hash_corners(&found[v], is_space_curl, axes, hashes[v]);

        // One corner at a time fits in the registers. V8 does not align what it spills, which can
        // take up to 1.6 times as long, depending on the caller's depth.
        if (is_space_curl) {
            FOR_EACH_AXIS (step, 3)
                for (int v = 0; v < vectors; v++)
                    add_curl_corner(&found[v], hashes[v], step, flows[v]);
        }

        for (int v = 0; v < vectors; v++) {
            prefetch_row(arrays.next, first + v * LANE_COUNT);
            finish_simplex(kind, axes, gradient, &found[v], hashes[v], flows[v], arrays.out,
                           first + v * LANE_COUNT);
        }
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
