// The batched calls of mote/flow.h in vector code.
#include "solvers/crowd/flow.h"

#include <math.h>

// Addresses are worked out a block ahead, so that no load waits for its address to be stored.
#define BLOCK 256

static void splat(const flow_batch *batch, int start, int end) {
    const mote_flow_grid grid = batch->grid;
    int32_t cells[BLOCK];

    for (int first = start; first < end; first += BLOCK) {
        int count = MIN(end - first, BLOCK);
        for (int i = 0; i < count; i += LANE_COUNT)
            vi_store(cells + i, flow_cell(&grid, vp_load(batch->x, batch->y, first + i)));

        if (batch->amounts) {
            for (int i = 0; i < count; i++)
                if (isfinite(batch->amounts[first + i]))
                    grid.density[cells[i]] += batch->amounts[first + i];
            continue;
        }
        for (int i = 0; i < count; i += LANE_COUNT) {
            UNROLL
            for (int lane = 0; lane < LANE_COUNT; lane++)
                grid.density[cells[i + lane]] += 1;
        }
    }
}

// One quad holds the velocities of two cells side by side.
FORCE_INLINE vpoint blend_pair(const float *velocities, const int32_t *starts, vfloat t) {
    vfloat pair[4];
    vf_gather_quads(velocities, starts, pair);
    return (vpoint){vf_blend(pair[0], pair[2], t), vf_blend(pair[1], pair[3], t)};
}

FORCE_INLINE void bilinear(const flow_batch *shared, int start, int end, bool advance) {
    const flow_batch batch = *shared;
    const mote_flow_grid *grid = &batch.grid;
    const float *velocities = &grid->velocity->x;
    int32_t starts[BLOCK];
    float across[BLOCK], down[BLOCK];

    for (int first = start; first < end; first += BLOCK) {
        int count = MIN(end - first, BLOCK);
        for (int i = 0; i < count; i += LANE_COUNT) {
            vfloat x = flow_coordinate(grid, vf_load(batch.x + first + i), 0.5f, grid->width - 1);
            vfloat y = flow_coordinate(grid, vf_load(batch.y + first + i), 0.5f, grid->height - 1);
            vint column = vi_min(vf_to_int(x), vi_set((uint32_t)grid->width - 2));
            vint row = vi_min(vf_to_int(y), vi_set((uint32_t)grid->height - 2));
            vi_store(starts + i, vi_shift_left(flow_index(grid, column, row), 1));
            vf_store(across + i, vf_sub(x, vf_from_int(column)));
            vf_store(down + i, vf_sub(y, vf_from_int(row)));
        }

        for (int i = 0; i < count; i += LANE_COUNT) {
            vpoint north = blend_pair(velocities, starts + i, vf_load(across + i));
            vpoint south =
                blend_pair(velocities + 2 * grid->width, starts + i, vf_load(across + i));
            vpoint result = {vf_blend(north.x, south.x, vf_load(down + i)),
                             vf_blend(north.y, south.y, vf_load(down + i))};
            if (advance)
                result = vp_add(vp_load(batch.x, batch.y, first + i),
                                vp_scale(result, vf_set(batch.seconds)));
            vp_store(batch.out_x, batch.out_y, first + i, result);
        }
    }
}

static vpoint nearest(const mote_flow_grid *grid, vpoint position) {
    vint start = vi_shift_left(flow_cell(grid, position), 1);
    return (vpoint){vf_from_bits(vi_gather(&grid->velocity->x, start)),
                    vf_from_bits(vi_gather(&grid->velocity->y, start))};
}

static void sample(const flow_batch *batch, int start, int end) {
    const mote_flow_grid *grid = &batch->grid;
    if (batch->reading == MOTE_FLOW_BILINEAR) {
        bilinear(batch, start, end, false);
        return;
    }

    for (int i = start; i < end; i += LANE_COUNT) {
        vpoint at = vp_load(batch->x, batch->y, i);
        vp_store(batch->out_x, batch->out_y, i,
                 batch->reading == MOTE_FLOW_NEAREST
                     ? nearest(grid, at)
                     : flow_gradient(grid, flow_column(grid, at.x), flow_row(grid, at.y)));
    }
}

static void advance(const flow_batch *batch, int start, int end) {
    bilinear(batch, start, end, true);
}

const flow_sweeps LANES_NAME(mote_flow_sweeps) = {
    {[FLOW_SPLAT] = splat, [FLOW_SAMPLE] = sample, [FLOW_ADVANCE] = advance}};
