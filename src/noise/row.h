// Value and Perlin noise along a grid's row: each cell wall (see square.h) is computed once, for
// the samples beside it.
#pragma once

#include "noise/square.h"

// Past this many cells in a block, sharing walls saves nothing.
enum {
    MAX_ROW_CELLS = NOISE_BLOCK / 2
};

typedef struct row_walls {
    float slopes[MAX_ROW_CELLS + MAX_LANES];
    float levels[MAX_ROW_CELLS + MAX_LANES];
} row_walls;

// Walls 0 to `last`, counted from the x of `first`.
FORCE_INLINE void find_walls(bool perlin, const noise_site *site, int axes, float first, int last,
                             row_walls *walls) {
    square_axis along[MAX_AXES];
    FOR_EACH_AXIS (axis, axes)
        along[axis] = locate_on_axis(site, axis);

    for (int i = 0; i <= last; i += LANE_COUNT) {
        vfloat cell = vf_add(vf_set(first), vf_from_int(vi_add(vi_lane_numbers(), vi_set(i))));
        wall side = wall_at(perlin, vi_add(site->key, cell_code(site, 0, cell, 0)), along, axes);
        vf_store(walls->slopes + i, side.slope.value);
        vf_store(walls->levels + i, side.level.value);
    }
}

FORCE_INLINE wall wall_of(vfloat slope, vfloat level) {
    return (wall){flat_noise(slope), flat_noise(level)};
}

FORCE_INLINE wall wall_in_all_lanes(const row_walls *walls, int index) {
    return wall_of(vf_set(walls->slopes[index]), vf_set(walls->levels[index]));
}

FORCE_INLINE wall gather_walls(const row_walls *walls, vint indices) {
    return wall_of(vf_from_bits(vi_gather(walls->slopes, indices)),
                   vf_from_bits(vi_gather(walls->levels, indices)));
}

FORCE_INLINE wall select_wall(vint mask, wall a, wall b) {
    return wall_of(vf_select(mask, a.slope.value, b.slope.value),
                   vf_select(mask, a.level.value, b.level.value));
}

// Nothing has to be gathered while each vector advances by a cell at most. False if one does not.
FORCE_INLINE bool sweep_fine_row(bool perlin, const row_walls *walls, const noise_arrays *arrays,
                                 int axes, float first, int count) {
    const float *x = arrays->point[0];
    float *out = arrays->out[0];
    int index = 0;
    float next = first + 1;

    for (int i = 0; i < count; i += LANE_COUNT) {
        noise_site site = {.point = {vf_load(x + i)}};
        square_axis along = locate_on_axis(&site, 0);
        wall lower = wall_in_all_lanes(walls, index);
        wall upper = wall_in_all_lanes(walls, index + 1);

        if (x[i + LANE_COUNT - 1] >= next) {
            if (x[i + LANE_COUNT - 1] >= next + 1)
                return false;

            vint crossed = vf_less_equal(vf_set(next), site.point[0]);
            lower = select_wall(crossed, upper, lower);
            upper = select_wall(crossed, wall_in_all_lanes(walls, index + 2), upper);
            index++;
            next++;
        }
        vf_store(out + i, between_walls(perlin, lower, upper, &along, axes).value);
    }
    return true;
}

FORCE_INLINE void sweep_coarse_row(bool perlin, const row_walls *walls, const noise_arrays *arrays,
                                   int axes, float first, int count) {
    for (int i = 0; i < count; i += LANE_COUNT) {
        noise_site site = {.point = {vf_load(arrays->point[0] + i)}};
        square_axis along = locate_on_axis(&site, 0);
        vint index = vf_to_int(vf_sub(vf_floor(site.point[0]), vf_set(first)));
        wall lower = gather_walls(walls, index);
        wall upper = gather_walls(walls, vi_add(index, vi_set(1)));
        vf_store(arrays->out[0] + i, between_walls(perlin, lower, upper, &along, axes).value);
    }
}

// False, with nothing done, if the row crosses too many cells or is too far out to count them.
SPECIALIZED bool sweep_row(bool perlin, const noise_arrays *arrays, int axes, int count) {
    const float *x = arrays->point[0];
    float first = floorf(x[0]);
    float cells = floorf(x[count - 1]) - first + 1;
    if (!(fabsf(first) < 0x1p20f && cells < (float)MAX_ROW_CELLS))
        return false;

    noise_site site;
    row_walls walls;
    load_site(&site, arrays, axes, 0);
    find_walls(perlin, &site, axes, first, (int)cells, &walls);

    if (!sweep_fine_row(perlin, &walls, arrays, axes, first, count))
        sweep_coarse_row(perlin, &walls, arrays, axes, first, count);
    return true;
}
