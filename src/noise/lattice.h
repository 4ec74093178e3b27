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

// Where a noise is sampled, with its seed and period.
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

FORCE_INLINE vint key_of(vint seed) {
    return vi_hash(vi_add(seed, vi_set(0x9e3779b9)));
}

FORCE_INLINE void load_site(noise_site *site, const noise_arrays *arrays, int axes, int i) {
    int setting = i * arrays->stride;
    site->key = key_of(vi_load(arrays->seeds + setting));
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

// A lattice point's code is the key plus a multiple of each of these. They are random odd numbers,
// checked for points that share a code: none are within 1,900 cells in 3D, or 160 in 4D.
static const uint32_t code_steps[MAX_AXES] = {0x41ab086d, 0x3526c16f, 0x107288b3, 0x72c5e57b};

FORCE_INLINE vint axis_code(vfloat cell, int axis) {
    return vi_mul(vf_to_int(cell), vi_set(code_steps[axis]));
}

// The part of the code that one axis gives to the cell `offset` cells from `cell`.
FORCE_INLINE vint cell_code(const noise_site *site, int axis, vfloat cell, int offset) {
    vint code = vi_add(axis_code(cell, axis), vi_set(code_steps[axis] * (uint32_t)offset));
    if (!site->tiles)
        return code;

    // Cells count from the start of their period. A period below 1 is none.
    vfloat period = site->period[axis];
    vfloat start = vf_mul(vf_floor(vf_div(vf_add(cell, vf_set((float)offset)), period)), period);
    return vi_sub(code, axis_code(vf_keep(vf_less_equal(vf_set(1), period), start), axis));
}

// Only the top 24 bits are good. Multiplying by a constant in place of the code itself would cost
// the same, and leave lines in the spectrum.
FORCE_INLINE vint hash_of_code(vint code) {
    return vi_mul(vi_xor(code, vi_shift_right(code, 16)), code);
}

// Random numbers and directions

// From -2^31 to 2^31, led by the bits that follow the hash's first `skip`.
FORCE_INLINE vfloat hash_field(vint hash, int skip) {
    return vf_from_int(skip ? vi_shift_left(hash, skip) : hash);
}

// A point in a cube about the origin, whose half side is 2^31.
FORCE_INLINE void random_vector(vint hash, int axes, vfloat *vector) {
    FOR_EACH_AXIS (axis, axes)
        vector[axis] = hash_field(hash, axis * (24 / axes));
}

// A slope to be divided by the result. That leaves it of unit length and in any direction, where
// the usual table of a dozen would streak the noise along them. In 1D it is any from -1 to 1.
FORCE_INLINE vfloat random_slope(vint hash, int axes, vfloat *slope) {
    random_vector(hash, axes, slope);
    return axes == 1 ? vf_set(0x1p31f) : vf_sqrt(vf_add(dot_of(slope, slope, axes), vf_set(1)));
}
