// Value and Perlin noise, which blend the corners of a square lattice's cell.
//
// The other axes are blended before x. That leaves a line in x for each of the cell's two walls,
// which every sample of a grid's row in that cell can share without changing a bit.
#pragma once

#include "noise/lattice.h"

typedef struct square_axis {
    vfloat offset[2]; // to the point, from the lower and the upper wall
    vint code[2];
    vfloat fade;
    vfloat fade_slope;
} square_axis;

// What a corner or a wall contributes at a distance dx from it along x: slope * dx + level.
typedef struct wall {
    vnoise slope;
    vnoise level;
} wall;

// The fade is 6 t^5 - 15 t^4 + 10 t^3, from Perlin's "Improving Noise" (2002).
FORCE_INLINE vfloat fade_of(vfloat t) {
    static const float terms[] = {10, -15, 6};
    return vf_mul(vf_mul(vf_mul(t, t), t), vf_polynomial(t, terms, 3));
}

FORCE_INLINE square_axis locate_on_axis(const noise_site *site, int axis) {
    vfloat cell = vf_floor(site->point[axis]);
    vfloat t = fraction_in_cell(site->point[axis], cell);

    square_axis along;
    along.offset[0] = t;
    along.offset[1] = vf_sub(t, vf_set(1));
    along.code[0] = cell_code(site, axis, cell, 0);
    along.code[1] = cell_code(site, axis, cell, 1);
    along.fade = fade_of(t);

    vfloat both = vf_mul(along.offset[0], along.offset[1]);
    along.fade_slope = vf_mul(vf_mul(both, both), vf_set(30));
    return along;
}

FORCE_INLINE vfloat blend_values(vfloat a, vfloat b, vfloat fade) {
    return vf_mul_add(vf_sub(b, a), fade, a);
}

FORCE_INLINE vnoise blend(vnoise a, vnoise b, const square_axis *along, int axis, int axes) {
    vnoise mix = flat_noise(blend_values(a.value, b.value, along->fade));
    FOR_EACH_AXIS (k, axes)
        mix.gradient[k] = blend_values(a.gradient[k], b.gradient[k], along->fade);

    vfloat rise = vf_sub(b.value, a.value);
    mix.gradient[axis] = vf_mul_add(rise, along->fade_slope, mix.gradient[axis]);
    return mix;
}

// 1 or -1, by the bit that follows the hash's first `skip`.
FORCE_INLINE vfloat hash_sign(vint hash, int skip) {
    vint sign = vi_and(vi_shift_left(hash, skip), vi_set(0x80000000));
    return vf_from_bits(vi_or(sign, vf_bits(vf_set(1))));
}

// Two components are 1 or -1 and the rest are 0, as in "Improving Noise". Past two dimensions, unit
// vectors in any direction would leave much of the range unused.
FORCE_INLINE void edge_direction(vint hash, int axes, vfloat *direction) {
    vint first = vf_bits(hash_sign(hash, 12));
    vint second = vf_bits(hash_sign(hash, 13));

    // The hash's thirds choose which of x, y and z is 0.
    vint not_x = vi_less(hash, vi_set(0xd5555555));
    vint not_z = vi_less(vi_set(0x2aaaaaaa), hash);
    vint edge[MAX_AXES] = {vi_and_not(first, not_x),
                           vi_or(vi_and(first, not_x), vi_and(second, not_z)),
                           vi_and_not(second, not_z)};

    // Half of the time, 4D takes that axis and w in place of the other two.
    if (axes == 4) {
        vint swap = vi_shift_right_signed(vi_shift_left(hash, 14), 31);
        FOR_EACH_AXIS (axis, 3)
            edge[axis] =
                vi_select(swap, vi_and(vi_equal(edge[axis], vi_set(0)), first), edge[axis]);
        edge[3] = vi_and(swap, second);
    }

    FOR_EACH_AXIS (axis, axes)
        direction[axis] = vf_from_bits(edge[axis]);
}

FORCE_INLINE void unit_direction(vint hash, int axes, vfloat *direction) {
    vfloat scale = vf_div(vf_set(1), random_slope(hash, axes, direction));
    FOR_EACH_AXIS (axis, axes)
        direction[axis] = vf_mul(direction[axis], scale);
}

// Bit k of `corner` is its side on axis k + 1.
FORCE_INLINE wall corner_of(bool perlin, vint code, const square_axis *along, int corner,
                            int axes) {
    vfloat offset[MAX_AXES];
    FOR_EACH_AXIS (k, axes - 1) {
        code = vi_add(code, along[k + 1].code[corner >> k & 1]);
        offset[k + 1] = along[k + 1].offset[corner >> k & 1];
    }

    vint hash = hash_of_code(code);
    if (!perlin)
        return (wall){flat_noise(vf_set(0)), flat_noise(hash_field(hash, 0))};

    vfloat direction[MAX_AXES];
    if (axes <= 2)
        unit_direction(hash, axes, direction);
    else
        edge_direction(hash, axes, direction);

    vnoise level = flat_noise(axes > 1 ? dot_of(direction + 1, offset + 1, axes - 1) : vf_set(0));
    FOR_EACH_AXIS (k, axes - 1)
        level.gradient[k + 1] = direction[k + 1];
    return (wall){flat_noise(direction[0]), level};
}

FORCE_INLINE wall blend_walls(wall a, wall b, const square_axis *along, int axis, int axes) {
    return (wall){blend(a.slope, b.slope, &along[axis], axis, axes),
                  blend(a.level, b.level, &along[axis], axis, axes)};
}

// The wall at one x, where `code` is that x's part of the code, with the key.
FORCE_INLINE wall wall_at(bool perlin, vint code, const square_axis *along, int axes) {
    // Pairs are blended as soon as both are known, which keeps few of them in registers.
    wall waiting[MAX_AXES];
    UNROLL
    for (int corner = 0; corner < 1 << (axes - 1); corner++) {
        wall sum = corner_of(perlin, code, along, corner, axes);
        FOR_EACH_AXIS (k, axes) {
            if (!(corner >> k & 1)) {
                waiting[k] = sum;
                break;
            }
            sum = blend_walls(waiting[k], sum, along, k + 1, axes);
        }
    }
    return waiting[axes - 1];
}

FORCE_INLINE vnoise wall_contribution(bool perlin, wall side, vfloat dx, int axes) {
    if (!perlin)
        return side.level;

    vnoise noise = flat_noise(vf_mul_add(side.slope.value, dx, side.level.value));
    noise.gradient[0] = side.slope.value;
    FOR_EACH_AXIS (k, axes - 1)
        noise.gradient[k + 1] =
            vf_mul_add(side.slope.gradient[k + 1], dx, side.level.gradient[k + 1]);
    return noise;
}

// Just under one over the largest value that any choice of directions gives.
FORCE_INLINE float square_scale(bool perlin, int axes) {
    static const float perlin_scales[MAX_AXES] = {1.9999f, 1.4141f, 0.9648f, 0.9315f};
    return perlin ? perlin_scales[axes - 1] : 0.9999f * 0x1p-31f;
}

FORCE_INLINE vnoise between_walls(bool perlin, wall lower, wall upper, const square_axis *x,
                                  int axes) {
    vnoise noise = blend(wall_contribution(perlin, lower, x->offset[0], axes),
                         wall_contribution(perlin, upper, x->offset[1], axes), x, 0, axes);
    return scale_noise(noise, square_scale(perlin, axes), axes);
}

FORCE_INLINE vnoise square_noise(bool perlin, const noise_site *site, int axes) {
    square_axis along[MAX_AXES];
    FOR_EACH_AXIS (axis, axes)
        along[axis] = locate_on_axis(site, axis);

    wall lower = wall_at(perlin, vi_add(site->key, along[0].code[0]), along, axes);
    wall upper = wall_at(perlin, vi_add(site->key, along[0].code[1]), along, axes);
    return between_walls(perlin, lower, upper, &along[0], axes);
}
