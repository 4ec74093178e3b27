// Makes a sweep of each kind of noise in each of its dimensions.
#include "noise/basis.h"

#include "noise/cellular.h"
#include "noise/row.h"
#include "noise/simplex.h"

FORCE_INLINE vnoise noise_at(mote_noise_kind kind, const noise_site *site, int axes) {
    if (kind == MOTE_NOISE_VALUE || kind == MOTE_NOISE_PERLIN)
        return square_noise(kind == MOTE_NOISE_PERLIN, site, axes);
    return kind == MOTE_NOISE_SIMPLEX ? simplex_noise(site, axes)
                                      : cellular_noise(kind, site, axes);
}

// `arrays` is a copy, so that the compiler need not read it again after each store.
FORCE_INLINE void sweep(mote_noise_kind kind, int axes, bool gradient, noise_arrays arrays,
                        int count) {
    for (int i = 0; i < count; i += LANE_COUNT) {
        noise_site site;
        load_site(&site, &arrays, axes, i);

        vnoise noise = noise_at(kind, &site, axes);
        vf_store(arrays.out[0] + i, noise.value);
        if (!gradient)
            continue;

        FOR_EACH_AXIS (axis, axes)
            vf_store(arrays.out[1 + axis] + i, noise.gradient[axis]);
    }
}

FORCE_INLINE void sweep_curl(int axes, noise_arrays arrays, int count) {
    for (int i = 0; i < count; i += LANE_COUNT) {
        noise_site site;
        load_site(&site, &arrays, axes, i);

        vfloat flow[3];
        if (axes == 2)
            plane_curl(&site, flow);
        else
            space_curl(&site, flow);
        FOR_EACH_AXIS (axis, axes)
            vf_store(arrays.out[axis] + i, flow[axis]);
    }
}

#define DEFINE_SWEEPS(kind, axes)                                              \
    static void plain_##kind##axes(const noise_arrays *arrays, int count) {    \
        sweep(MOTE_NOISE_##kind, axes, false, *arrays, count);                 \
    }                                                                          \
    static void gradient_##kind##axes(const noise_arrays *arrays, int count) { \
        sweep(MOTE_NOISE_##kind, axes, true, *arrays, count);                  \
    }

#define DEFINE_ROW_SWEEP(kind, axes)                                                 \
    static void row_##kind##axes(const noise_arrays *arrays, int count) {            \
        if (!sweep_row(MOTE_NOISE_##kind == MOTE_NOISE_PERLIN, arrays, axes, count)) \
            plain_##kind##axes(arrays, count);                                       \
    }

SQUARE_NOISES(DEFINE_SWEEPS)
SQUARE_NOISES(DEFINE_ROW_SWEEP)
SIMPLEX_NOISES(DEFINE_SWEEPS)
CELLULAR_NOISES(DEFINE_SWEEPS)

static void curl2(const noise_arrays *arrays, int count) {
    sweep_curl(2, *arrays, count);
}

static void curl3(const noise_arrays *arrays, int count) {
    sweep_curl(3, *arrays, count);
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
