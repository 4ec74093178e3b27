// Simplex noise, and the curl of a potential on the same lattice.
//
// A sample sums the corners of the simplex that it is in. Each corner's weight is t^3, with
// t = 1/2 - r^2, which reaches 0 exactly at the opposite face. The 0.6 that is often seen in place
// of 1/2 reaches past it, and leaves seams.
#pragma once

#include "noise/lattice.h"

// A point's position among the simplices of a skewed cube.
typedef struct simplex {
    vint code;               // of the cube's lowest corner
    vfloat offset[MAX_AXES]; // from that corner to the point

    // The walk to the highest corner takes the axes in the order of their fractions, largest first.
    // For each pair of axes, this says whether it takes the later one first.
    vint swapped[MAX_AXES * (MAX_AXES - 1) / 2];
} simplex;

#define PAIR(earlier, later) ((later) * ((later)-1) / 2 + (earlier))

typedef struct simplex_corner {
    vfloat offset[MAX_AXES]; // from the corner to the point
    vfloat t;
    vint hash;
} simplex_corner;

// A corner's slope, before it is divided by its length.
typedef struct corner_slope {
    vfloat length;
    vfloat ramp; // what it rises from the corner to the point
} corner_slope;

// (sqrt(n + 1) - 1) / n, and (1 - 1 / sqrt(n + 1)) / n.
static const float skews[MAX_AXES] = {0.41421356f, 0.3660254f, 0.33333333f, 0.309017f};
static const float unskews[MAX_AXES] = {0.29289322f, 0.21132487f, 0.16666667f, 0.1381966f};

// One period along y is (256, 1024, 256) skewed cells, and x + 4 y + z of these is a multiple of
// 2^24, so it adds nothing to a code.
static const uint32_t curl_code_steps[MAX_AXES] = {0x63b8345f, 0x3c7c93a9, 0x27557cfd};
_Static_assert(MOTE_CURL_PERIOD == 3 * 256, "the curl's code steps are made for this period");

FORCE_INLINE vfloat sum_of(const vfloat *terms, int axes) {
    vfloat sum = terms[0];
    FOR_EACH_AXIS (axis, axes - 1)
        sum = vf_add(sum, terms[axis + 1]);
    return sum;
}

FORCE_INLINE void skew_point(const vfloat *point, int axes, vfloat *skewed) {
    vfloat skew = vf_mul(sum_of(point, axes), vf_set(skews[axes - 1]));
    FOR_EACH_AXIS (axis, axes)
        skewed[axis] = vf_add(point[axis], skew);
}

FORCE_INLINE void find_simplex(const vfloat *skewed, vint key, const uint32_t *steps, int axes,
                               simplex *found) {
    vint code = key;
    vfloat fraction[MAX_AXES];
    FOR_EACH_AXIS (axis, axes) {
        vfloat cell = vf_floor(skewed[axis]);
        fraction[axis] = fraction_in_cell(skewed[axis], cell);
        code = vi_add(code, vi_mul(vf_to_int(cell), vi_set(steps[axis])));
    }

    found->code = code;
    vfloat unskew = vf_mul(sum_of(fraction, axes), vf_set(unskews[axes - 1]));
    FOR_EACH_AXIS (later, axes) {
        found->offset[later] = vf_sub(fraction[later], unskew);
        FOR_EACH_AXIS (earlier, later)
            found->swapped[PAIR(earlier, later)] = vf_less(fraction[earlier], fraction[later]);
    }
}

// Whether the walk takes `axis` before the nth of the other axes.
FORCE_INLINE vint leads(const simplex *found, int axis, int n) {
    return n < axis ? found->swapped[PAIR(n, axis)] : vi_not(found->swapped[PAIR(axis, n + 1)]);
}

// Corners are numbered by the steps that the walk takes to them, from 0 to `axes`.
FORCE_INLINE vint has_taken(const simplex *found, int axis, int step, int axes) {
    if (step == 0 || step == axes)
        return vi_set(step ? 0xffffffff : 0);

    vint all = leads(found, axis, 0);
    vint any = all;
    vint two = vi_set(0);
    FOR_EACH_AXIS (n, axes - 2) {
        vint next = leads(found, axis, n + 1);
        two = vi_or(two, vi_and(any, next));
        any = vi_or(any, next);
        all = vi_and(all, next);
    }
    return step == 1 ? all : step == axes - 1 ? any : two;
}

FORCE_INLINE vint corner_code(const simplex *found, int step, const uint32_t *steps, int axes) {
    vint added = vi_set(0);
    FOR_EACH_AXIS (axis, axes)
        added = vi_add(added, vi_and(has_taken(found, axis, step, axes), vi_set(steps[axis])));
    return vi_add(found->code, added);
}

FORCE_INLINE void find_corner(const simplex *found, int step, bool is_space_curl, int axes,
                              simplex_corner *corner) {
    float unskew = (float)step * unskews[axes - 1];
    vfloat *offset = corner->offset;
    FOR_EACH_AXIS (axis, axes) {
        vfloat shift =
            vf_select(has_taken(found, axis, step, axes), vf_set(unskew - 1), vf_set(unskew));
        offset[axis] = step ? vf_add(found->offset[axis], shift) : found->offset[axis];
    }

    corner->t = vf_max(vf_sub(vf_set(0.5f), dot_of(offset, offset, axes)), vf_set(0));
    corner->hash = is_space_curl ? vi_hash(corner_code(found, step, curl_code_steps, 3))
                                 : hash_of_code(corner_code(found, step, code_steps, axes));
}

FORCE_INLINE corner_slope slope_of(const simplex_corner *corner, int axes) {
    vfloat slope[MAX_AXES];
    vfloat length = random_slope(corner->hash, axes, slope);
    return (corner_slope){length, dot_of(slope, corner->offset, axes)};
}

FORCE_INLINE vnoise simplex_noise(const simplex_corner *corners, const corner_slope *slopes,
                                  int axes) {
    // Just under one over the largest value that any choice of directions gives.
    static const float scales[MAX_AXES] = {26.81f, 32.98f, 37.83f, 41.4f};

    vnoise sum = flat_noise(vf_set(0));
    FOR_EACH_AXIS (step, axes + 1) {
        const simplex_corner *corner = &corners[step];
        vfloat square = vf_div(vf_mul(corner->t, corner->t), slopes[step].length);
        vfloat weight = vf_mul(square, corner->t);
        sum.value = vf_mul_add(weight, slopes[step].ramp, sum.value);

        vfloat slope[MAX_AXES];
        random_vector(corner->hash, axes, slope);
        vfloat outward = vf_mul(vf_mul(square, slopes[step].ramp), vf_set(-6));
        FOR_EACH_AXIS (axis, axes) {
            vfloat rise = vf_mul_add(outward, corner->offset[axis], vf_mul(weight, slope[axis]));
            sum.gradient[axis] = vf_add(sum.gradient[axis], rise);
        }
    }
    return scale_noise(sum, scales[axes - 1], axes);
}

// These bring the root mean square of the length to 1.
#define CURL2_SCALE 0.3552f
#define CURL3_SCALE 23.31f

// In the plane, the curl of a potential is its gradient turned by a quarter.
FORCE_INLINE void plane_curl(vnoise noise, vfloat *flow) {
    vnoise potential = scale_noise(noise, CURL2_SCALE, 2);
    flow[0] = potential.gradient[1];
    flow[1] = vf_neg(potential.gradient[0]);
}

// Wrapping y makes the repeat exact to the bit, and the code steps hide the seam.
FORCE_INLINE vfloat wrap_curl_height(vfloat y) {
    vfloat laps = vf_floor(vf_mul_add(y, vf_set(1.0f / MOTE_CURL_PERIOD), vf_set(0.5f)));
    return vf_mul_add(laps, vf_set(-MOTE_CURL_PERIOD), y);
}

// Each corner adds a smoke ring that spins about its own axis a, to the left or to the right. At
// the offset d, its vector potential and the curl of that are
//
//     t^3 (a x d -+ a)      and      2 t^2 ((4 t - 3/2) a + 3 (a . d) d +- 3 d x a).
//
// The ring is fastest at the corner, and the spin between corners. In this proportion they add up
// to nearly the same mean speed everywhere, which hides the lattice.
//
// Call it for the steps 0 to 3 in turn. The last finishes `flow`.
FORCE_INLINE void add_curl_corner(const simplex_corner *corner, int step, vfloat *flow) {
    const vfloat *d = corner->offset;
    vfloat a[3];
    random_vector(corner->hash, 3, a);

    vfloat square = vf_mul(corner->t, corner->t);
    vfloat along = vf_mul(square, vf_mul_add(corner->t, vf_set(4.0f / 3), vf_set(-0.5f)));
    vfloat outward = vf_mul(square, dot_of(a, d, 3));
    vfloat spin = vf_flip(square, vi_shift_left(corner->hash, 31));

    FOR_EACH_AXIS (x, 3) {
        int y = (x + 1) % 3;
        int z = (x + 2) % 3;
        vfloat around = vf_sub(vf_mul(d[y], a[z]), vf_mul(d[z], a[y]));
        vfloat ring = vf_mul_add(along, a[x], vf_mul(outward, d[x]));
        vfloat both = vf_mul_add(spin, around, ring);
        flow[x] = step ? vf_add(flow[x], both) : both;
        if (step == 3)
            flow[x] = vf_mul(flow[x], vf_set(CURL3_SCALE * 0x1p-31f));
    }
}
