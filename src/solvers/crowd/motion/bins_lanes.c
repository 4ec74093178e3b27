// The sweeps over agents' positions that begin a sort into bins.
#include "solvers/crowd/motion/bins.h"

static void bound(const bin_input *in, int start, int end, mote_aabb2 *box) {
    vpoint low = {vf_set(box->min.x), vf_set(box->min.y)};
    vpoint high = {vf_set(box->max.x), vf_set(box->max.y)};
    for (int i = start; i < end; i += LANE_COUNT) {
        vint live = vi_before(i, end);
        vpoint at = vp_load(in->x, in->y, i);
        low = vp_select(live, (vpoint){vf_min(at.x, low.x), vf_min(at.y, low.y)}, low);
        high = vp_select(live, (vpoint){vf_max(at.x, high.x), vf_max(at.y, high.y)}, high);
    }
    *box = (mote_aabb2){{least_lane(low.x), least_lane(low.y)},
                        {greatest_lane(high.x), greatest_lane(high.y)}};
}

static void find_keys(const bins *shared, const bin_input *input, int start, int end) {
    const bins grid = *shared;
    const bin_input in = *input;
    vint columns = vi_set((uint32_t)grid.columns);
    for (int i = start; i < end; i += LANE_COUNT) {
        vint column = bin_along(vf_load(in.x + i), grid.corner.x, grid.per_side, grid.columns);
        vint row = bin_along(vf_load(in.y + i), grid.corner.y, grid.per_side, grid.rows);
        vint key = vi_add(vi_mul(row, columns), column);
        if (in.radii)
            key = vi_select(vf_less(vf_set(in.widest), vf_load(in.radii + i)),
                            vi_set((uint32_t)(grid.columns * grid.rows)), key);
        vi_store(grid.keys + i, key);
    }
}

const bin_sweeps LANES_NAME(mote_bin_sweeps) = {bound, find_keys};
