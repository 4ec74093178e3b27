// Makes a sweep of each kind of noise in each of its dimensions.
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

        bool square = kind == MOTE_NOISE_VALUE || kind == MOTE_NOISE_PERLIN;
        vnoise noise = square ? square_noise(kind == MOTE_NOISE_PERLIN, &site, axes)
                              : cellular_noise(kind, &site, axes);
        store_noise(arrays.out, i, noise, axes, gradient);
    }
}

FORCE_INLINE simplex simplex_at(mote_noise_kind kind, int axes, const noise_arrays *arrays, int i) {
    noise_site site;
    load_site(&site, arrays, axes, i);
    if (kind == MOTE_NOISE_CURL && axes == 3)
        return find_curl_simplex(&site);
    return find_simplex(&site, code_steps, axes);
}

// Finding a simplex is one long chain of waits, so it runs a vector ahead of the work on corners.
SPECIALIZED void sweep_simplices(mote_noise_kind kind, int axes, bool gradient, noise_arrays arrays,
                                 int count) {
    simplex next = simplex_at(kind, axes, &arrays, 0);
    for (int i = 0; i < count; i += LANE_COUNT) {
        simplex found = next;
        if (i + LANE_COUNT < count)
            next = simplex_at(kind, axes, &arrays, i + LANE_COUNT);

        if (kind == MOTE_NOISE_SIMPLEX) {
            store_noise(arrays.out, i, simplex_noise(&found, axes), axes, gradient);
            continue;
        }

        vfloat flow[3];
        if (axes == 2)
            plane_curl(&found, flow);
        else
            space_curl(&found, flow);
        store_vector(arrays.out, i, flow, axes);
    }
}

#define DEFINE_SWEEPS(sweep, kind, axes)                                       \
    static void plain_##kind##axes(const noise_arrays *arrays, int count) {    \
        sweep(MOTE_NOISE_##kind, axes, false, *arrays, count);                 \
    }                                                                          \
    static void gradient_##kind##axes(const noise_arrays *arrays, int count) { \
        sweep(MOTE_NOISE_##kind, axes, true, *arrays, count);                  \
    }

#define DEFINE_CELL_SWEEPS(kind, axes) DEFINE_SWEEPS(sweep_cells, kind, axes)
#define DEFINE_SIMPLEX_SWEEPS(kind, axes) DEFINE_SWEEPS(sweep_simplices, kind, axes)

#define DEFINE_ROW_SWEEP(kind, axes)                                                 \
    static void row_##kind##axes(const noise_arrays *arrays, int count) {            \
        if (!sweep_row(MOTE_NOISE_##kind == MOTE_NOISE_PERLIN, arrays, axes, count)) \
            plain_##kind##axes(arrays, count);                                       \
    }

SQUARE_NOISES(DEFINE_CELL_SWEEPS)
SQUARE_NOISES(DEFINE_ROW_SWEEP)
SIMPLEX_NOISES(DEFINE_SIMPLEX_SWEEPS)
CELLULAR_NOISES(DEFINE_CELL_SWEEPS)

static void curl2(const noise_arrays *arrays, int count) {
    sweep_simplices(MOTE_NOISE_CURL, 2, false, *arrays, count);
}

static void curl3(const noise_arrays *arrays, int count) {
    sweep_simplices(MOTE_NOISE_CURL, 3, false, *arrays, count);
}

#define ENTRY(kind, axes) \
    [MOTE_NOISE_##kind][axes - 1] = {plain_##kind##axes, gradient_##kind##axes, NULL},
#define ROW_ENTRY(kind, axes) \
    [MOTE_NOISE_##kind][axes - 1] = {plain_##kind##axes, gradient_##kind##axes, row_##kind##axes},

// clang-format off
const basis_table LANES_NAME(mote_noise_bases) = {{
    SQUARE_NOISES(ROW_ENTRY)
    SIMPLEX_NOISES(ENTRY)
    CELLULAR_NOISES(ENTRY)
    [MOTE_NOISE_CURL][1] = {curl2, NULL, NULL},
    [MOTE_NOISE_CURL][2] = {curl3, NULL, NULL},
}};
// clang-format on
