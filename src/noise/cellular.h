// Cellular noise, after Worley's "A Cellular Texture Basis Function" (1996): each cell holds one
// point, anywhere in it, and the noise is made from the two that are nearest.
//
// Those are not always in the next cell, so the search goes two cells out. It skips what is too far
// off to matter in any lane, which leaves few of the outer cells and changes no result.
#pragma once

#include "noise/lattice.h"

// The cells that are searched along an axis, the likeliest first.
#define SEARCH_WIDTH 5
static const int search_offsets[SEARCH_WIDTH] = {0, -1, 1, -2, 2};

typedef struct search_cell {
    vint code;
    vfloat middle; // from the point to the middle of the cell
    vfloat gap;    // the squared distance from the point to the cell's nearer wall
} search_cell;

typedef struct feature {
    vfloat square; // of the distance
    vfloat offset[3];
    vint hash;
} feature;

FORCE_INLINE void list_cells(const noise_site *site, int axis, search_cell *cells) {
    vfloat cell = vf_floor(site->point[axis]);
    vfloat fraction = fraction_in_cell(site->point[axis], cell);

    FOR_EACH_AXIS (i, SEARCH_WIDTH) {
        vfloat middle = vf_sub(vf_set((float)search_offsets[i] + 0.5f), fraction);
        vfloat gap = vf_max(vf_sub(vf_abs(middle), vf_set(0.5f)), vf_set(0));
        cells[i] =
            (search_cell){cell_code(site, axis, cell, search_offsets[i]), middle, vf_mul(gap, gap)};
    }
}

FORCE_INLINE feature select_feature(vint mask, feature a, feature b, int axes) {
    b.square = vf_select(mask, a.square, b.square);
    b.hash = vi_select(mask, a.hash, b.hash);
    FOR_EACH_AXIS (axis, axes)
        b.offset[axis] = vf_select(mask, a.offset[axis], b.offset[axis]);
    return b;
}

FORCE_INLINE void visit_cell(vint code, const vfloat *middle, int axes, feature *nearest) {
    feature point = {.hash = hash_of_code(code)};
    random_vector(point.hash, axes, point.offset);
    FOR_EACH_AXIS (axis, axes)
        point.offset[axis] = vf_mul_add(point.offset[axis], vf_set(0x1p-32f), middle[axis]);

    // Summed in the order of the gaps, so that rounding cannot take it below them.
    point.square = vf_mul(point.offset[axes - 1], point.offset[axes - 1]);
    FOR_EACH_AXIS (k, axes - 1)
        point.square =
            vf_mul_add(point.offset[axes - 2 - k], point.offset[axes - 2 - k], point.square);

    vint first = vf_less(point.square, nearest[0].square);
    vint second = vf_less(point.square, nearest[1].square);
    nearest[1] =
        select_feature(first, nearest[0], select_feature(second, point, nearest[1], axes), axes);
    nearest[0] = select_feature(first, point, nearest[0], axes);
}

FORCE_INLINE bool within_reach(vfloat gap, const feature *farthest) {
    return vi_lane_bits(vf_less(gap, farthest->square)) != 0;
}

// Finds the nearest point, and the next too if `wanted` is 2.
FORCE_INLINE void find_features(const noise_site *site, int axes, int wanted, feature *nearest) {
    search_cell cells[3][SEARCH_WIDTH];
    cells[2][0] = (search_cell){vi_set(0), vf_set(0), vf_set(0)};
    FOR_EACH_AXIS (axis, axes)
        list_cells(site, axis, cells[axis]);

    nearest[0] = nearest[1] = (feature){.square = vf_set(4)};
    const feature *farthest = &nearest[wanted - 1];

    for (const search_cell *z = cells[2]; z < cells[2] + (axes == 3 ? SEARCH_WIDTH : 1); z++) {
        if (!within_reach(z->gap, farthest))
            continue;

        for (const search_cell *y = cells[1]; y < cells[1] + SEARCH_WIDTH; y++) {
            vfloat gap = vf_add(y->gap, z->gap);
            if (!within_reach(gap, farthest))
                continue;

            // Testing the three inner cells would cost more in missed branches than it saves.
            vint code = vi_add(site->key, vi_add(y->code, z->code));
            FOR_EACH_AXIS (i, SEARCH_WIDTH) {
                const search_cell *x = &cells[0][i];
                vfloat middle[3] = {x->middle, y->middle, z->middle};
                if (i < 3 || within_reach(vf_add(x->gap, gap), farthest))
                    visit_cell(vi_add(code, x->code), middle, axes, nearest);
            }
        }
    }
}

// At the point itself, the gradient is 0.
FORCE_INLINE vnoise distance_to(const feature *point, int axes) {
    vnoise distance = flat_noise(vf_sqrt(point->square));
    vfloat scale = vf_div(vf_set(-1), vf_max(distance.value, vf_set(0x1p-60f)));
    FOR_EACH_AXIS (axis, axes)
        distance.gradient[axis] = vf_mul(point->offset[axis], scale);
    return distance;
}

FORCE_INLINE vnoise cellular_noise(mote_noise_kind kind, const noise_site *site, int axes) {
    feature nearest[2];
    find_features(site, axes, kind == MOTE_NOISE_CELL_EDGE ? 2 : 1, nearest);
    if (kind == MOTE_NOISE_CELL_VALUE)
        return flat_noise(vf_mul(hash_field(vi_hash(nearest[0].hash), 0), vf_set(0x1p-31f)));

    vnoise noise = distance_to(&nearest[0], axes);
    if (kind == MOTE_NOISE_CELL_EDGE) {
        vnoise second = distance_to(&nearest[1], axes);
        noise.value = vf_sub(second.value, noise.value);
        FOR_EACH_AXIS (axis, axes)
            noise.gradient[axis] = vf_sub(second.gradient[axis], noise.gradient[axis]);
    }

    vint below_limit = vf_less(noise.value, vf_set(1));
    noise = scale_noise(noise, 2, axes);
    noise.value = vf_min(vf_sub(noise.value, vf_set(1)), vf_set(1));
    FOR_EACH_AXIS (axis, axes)
        noise.gradient[axis] = vf_keep(below_limit, noise.gradient[axis]);
    return noise;
}
