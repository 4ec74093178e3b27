// What all kinds of noise share: cells, their hashes, and random directions.
//
// The functions of this folder that take `axes` are written once for every dimension. They are
// inlined where it is a constant, so their loops unroll, and a gradient that is not stored is
// never computed.
#pragma once

#include "math/elementary.h"
#include "math/hash.h"
#include "noise/basis.h"

#define FOR_EACH_AXIS(axis, axes) UNROLL for (int axis = 0; axis < (axes); axis++)

// Where a noise is asked for.
typedef struct noise_site {
    vfloat point[MAX_AXES];
    vint key; // the hashed seed
    bool tiles;
    vfloat period[MAX_AXES];
} noise_site;

typedef struct vnoise {
    vfloat value;
    vfloat gradient[MAX_AXES];
} vnoise;

FORCE_INLINE void load_site(noise_site *site, const noise_arrays *arrays, int axes, int i) {
    int setting = i * arrays->stride;
    site->key = vi_hash(vi_add(vi_load(arrays->seeds + setting), vi_set(0x9e3779b9)));
    site->tiles = arrays->period[0] != NULL;

    FOR_EACH_AXIS (axis, axes) {
        site->point[axis] = vf_load(arrays->point[axis] + i);
        site->period[axis] = site->tiles ? vf_load(arrays->period[axis] + setting) : vf_set(0);
    }
}

FORCE_INLINE vnoise flat_noise(vfloat value) {
    return (vnoise){value, {vf_set(0), vf_set(0), vf_set(0), vf_set(0)}};
}

FORCE_INLINE vnoise scale_noise(vnoise noise, float factor, int axes) {
    noise.value = vf_mul(noise.value, vf_set(factor));
    FOR_EACH_AXIS (axis, axes)
        noise.gradient[axis] = vf_mul(noise.gradient[axis], vf_set(factor));
    return noise;
}

FORCE_INLINE vfloat dot_of(const vfloat *a, const vfloat *b, int axes) {
    vfloat sum = vf_mul(a[0], b[0]);
    FOR_EACH_AXIS (axis, axes - 1)
        sum = vf_mul_add(a[axis + 1], b[axis + 1], sum);
    return sum;
}

// Cells

// From 0 to 1 whatever x is. All else follows from this, which is why noise is always finite.
FORCE_INLINE vfloat fraction_in_cell(vfloat x, vfloat cell) {
    return vf_max(vf_sub(x, cell), vf_set(0));
}

// A lattice point's code is the key plus a multiple of each of these. They were picked from random
// odd numbers for the least correlation between the hashes of neighbours.
static const uint32_t code_steps[MAX_AXES] = {0x41ab086d, 0x3526c16f, 0x107288b3, 0x72c5e57b};

FORCE_INLINE vint axis_code(vfloat cell, int axis) {
    return vi_mul(vf_to_int(cell), vi_set(code_steps[axis]));
}

// The part of the code that one axis gives to the cell `offset` places from `cell`.
FORCE_INLINE vint cell_code(const noise_site *site, int axis, vfloat cell, int offset) {
    vint code = vi_add(axis_code(cell, axis), vi_set(code_steps[axis] * (uint32_t)offset));
    if (!site->tiles)
        return code;

    // Cells count from the start of their period. A period below 1 is none.
    vfloat period = site->period[axis];
    vfloat start = vf_mul(vf_floor(vf_div(vf_add(cell, vf_set((float)offset)), period)), period);
    return vi_sub(code, axis_code(vf_keep(vf_less_equal(vf_set(1), period), start), axis));
}

// The code has been through one multiplication already, so half of vi_hash is enough.
FORCE_INLINE vint hash_of_code(vint code) {
    return vi_mul(vi_xor(code, vi_shift_right(code, 16)), vi_set(0x7feb352d));
}

// Random numbers and directions

// From -2^31 to 2^31, led by the bits that follow the hash's first `skip`.
FORCE_INLINE vfloat hash_field(vint hash, int skip) {
    return vf_from_int(skip ? vi_shift_left(hash, skip) : hash);
}

// From -1 to 1.
FORCE_INLINE vfloat hash_signed(vint hash, int skip) {
    return vf_mul(hash_field(hash, skip), vf_set(0x1p-31f));
}

// The other leg of a right triangle whose hypotenuse is 1.
FORCE_INLINE vfloat other_leg(vfloat leg) {
    return vf_sqrt(vf_abs(vf_sub(vf_set(1), vf_mul(leg, leg))));
}

// A point on a circle, at an even spread of angles. The polynomial is near sin(t pi/2).
FORCE_INLINE void circle_point(vint hash, int skip, vfloat radius, vfloat *point) {
    static const float terms[] = {1.5706268f, -0.6432292f, 0.0726024f};

    vfloat t = hash_signed(hash, skip + 1);
    vfloat sine = vf_mul(t, vf_polynomial(vf_mul(t, t), terms, COUNT_OF(terms)));
    point[0] = vf_mul(radius, sine);
    point[1] = vf_mul(radius, vf_flip(other_leg(sine), vi_shift_left(hash, skip)));
}

// A unit vector with every direction as likely as the next, where the usual table of a dozen would
// streak the noise along them. In one dimension, any slope from -1 to 1.
FORCE_INLINE void random_direction(vint hash, int axes, vfloat *direction) {
    if (axes == 1) {
        direction[0] = hash_signed(hash, 0);
    } else if (axes == 2) {
        circle_point(hash, 0, vf_set(1), direction);
    } else if (axes == 3) {
        // Archimedes: slices of a sphere that are equally thick have equal area.
        direction[2] = hash_signed(hash, 16);
        circle_point(hash, 0, other_leg(direction[2]), direction);
    } else {
        // In four dimensions it is a plane's share of the squared length that is even.
        vfloat radius = vf_sqrt(vf_abs(hash_signed(hash, 20)));
        circle_point(hash, 0, radius, direction);
        circle_point(hash, 10, other_leg(radius), direction + 2);
    }
}
