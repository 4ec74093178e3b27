// One sample of 3D value or Perlin noise, with the corners of a wall in four lanes. It gives the
// bits that square.h does, in a third of the time.
#include "noise/cube.h"

#include "noise/square.h"

_Static_assert(LANE_COUNT == 4, "cmake/lanes.cmake compiles this for four lanes only");

// Blends the neighbouring lanes of `a`, and then those of `b`.
FORCE_INLINE vfloat blend_pairs(vfloat a, vfloat b, float fade) {
    return blend_values(vf_evens(a, b), vf_odds(a, b), vf_set(fade));
}

// As hash_of_code, but in the CPU's integer unit, which would otherwise be idle.
FORCE_INLINE vint hash_wall(uint32_t lowest_code) {
    uint32_t hashes[4];
    FOR_EACH_AXIS (corner, 4) {
        uint32_t code = lowest_code + (corner & 1) * code_steps[1] + (corner >> 1) * code_steps[2];
        hashes[corner] = (code ^ code >> 16) * code;
    }
    return vi_set_four(hashes[0], hashes[1], hashes[2], hashes[3]);
}

FORCE_INLINE float cube_noise(bool perlin, float x, float y, float z, uint32_t key) {
    vfloat point = vf_zip_low(vf_zip_low(vf_set(x), vf_set(z)), vf_set(y));
    vint cell = vf_to_int(point);
    cell = vi_add(cell, vf_less(point, vf_from_int(cell)));
    vfloat t = fraction_in_cell(point, vf_from_int(cell));

    uint32_t cells[4];
    float offsets[4], fades[4];
    vi_store(cells, cell);
    vf_store(offsets, t);
    vf_store(fades, fade_of(t));

    uint32_t code = key;
    FOR_EACH_AXIS (axis, 3)
        code += cells[axis] * code_steps[axis];

    vfloat across[2] = {vf_sub(vf_set(offsets[1]), vf_load((float[]){0, 1, 0, 1})),
                        vf_sub(vf_set(offsets[2]), vf_load((float[]){0, 0, 1, 1}))};
    vfloat slopes[2], levels[2];
    FOR_EACH_AXIS (side, 2) {
        vint hash = hash_wall(code + side * code_steps[0]);
        vfloat direction[MAX_AXES];
        edge_direction(hash, 3, direction);
        slopes[side] = direction[0];
        levels[side] = perlin ? dot_of(direction + 1, across, 2) : hash_field(hash, 0);
    }

    // The slopes of the lower and the upper wall, and then their levels.
    float walls[4];
    vfloat level = blend_pairs(levels[0], levels[1], fades[1]);
    vfloat slope = perlin ? blend_pairs(slopes[0], slopes[1], fades[1]) : level;
    vf_store(walls, blend_pairs(slope, level, fades[2]));

    float lower = perlin ? walls[0] * offsets[0] + walls[2] : walls[2];
    float upper = perlin ? walls[1] * (offsets[0] - 1) + walls[3] : walls[3];
    return ((upper - lower) * fades[0] + lower) * square_scale(perlin, 3);
}

float mote_cube_value_noise(float x, float y, float z, uint32_t key) {
    return cube_noise(false, x, y, z, key);
}

float mote_cube_perlin_noise(float x, float y, float z, uint32_t key) {
    return cube_noise(true, x, y, z, key);
}
