// Finds the cells that agents are in.
#pragma once

#include "solvers/crowd/agents.h"
#include "solvers/crowd/constants.h"
#include "solvers/crowd/navigation/nav_grid.h"
#include "solvers/crowd/vectors.h"

// The map's dimensions, in every lane.
typedef struct vmap {
    vfloat per_cell;
    vpoint last; // the greatest coordinates that are still on the map, in cells
    vint stride, origin;
} vmap;

typedef struct vlocation {
    vpoint point;  // in cells, and on the map whatever the position was
    vpoint within; // the cell, from 0 to 1
    vint cell;
} vlocation;

FORCE_INLINE vmap vmap_of(const nav_grid *map) {
    return (vmap){vf_set(map->per_cell),
                  {vf_set(float_of_bits(bits_of_float((float)map->width) - 1)),
                   vf_set(float_of_bits(bits_of_float((float)map->height) - 1))},
                  vi_set((uint32_t)map->stride),
                  vi_set((uint32_t)cell_index(map, 0, 0))};
}

FORCE_INLINE vlocation locate(const vmap *map, vpoint position) {
    vpoint point = {vf_clamp(vf_mul(position.x, map->per_cell), vf_set(0), map->last.x),
                    vf_clamp(vf_mul(position.y, map->per_cell), vf_set(0), map->last.y)};
    vint column = vf_to_int(point.x);
    vint row = vf_to_int(point.y);
    return (vlocation){point, vp_sub(point, (vpoint){vf_from_int(column), vf_from_int(row)}),
                       vi_add(vi_add(vi_mul(row, map->stride), column), map->origin)};
}

// Load a caller's columns, clamped to the ranges that the solver can handle.
FORCE_INLINE vint load_group(const agent_columns *agents, int row, const nav_grid *map) {
    vint last = vi_set((uint32_t)map->group_count - 1);
    return agents->group ? vi_min(vi_max(vi_load(agents->group + row), vi_set(0)), last)
                         : vi_set(0);
}

FORCE_INLINE vfloat by_group(const nav_grid *map, const float *values, vint group) {
    return map->group_count > 1 ? vf_from_bits(vi_gather(values, group)) : vf_set(*values);
}

FORCE_INLINE vfloat load_mass(const float *mass) {
    return vf_clamp(vf_load(mass), vf_set(1e-9f), vf_set(MAX_MASS));
}

FORCE_INLINE vfloat load_speed(const float *speed) {
    return vf_clamp(vf_load(speed), vf_set(0), vf_set(1e6f));
}
