// Agents sorted into square bins, by a counting sort.
#include "solvers/crowd/motion/bins.h"

bool mote_bins_init(bins *grid, int capacity, arena *memory) {
    return (grid->starts = NEW_ARRAY(memory, int32_t, max_bins(capacity) + 3)) &&
           (grid->order = NEW_ARRAY(memory, int32_t, capacity)) &&
           (grid->keys = NEW_ARRAY(memory, int32_t, capacity));
}

static void lay_out(bins *grid, const nav_grid *map, const float *x, const float *y, int count,
                    float side) {
    mote_vec2 far = {(float)map->width * map->cell, (float)map->height * map->cell};
    mote_vec2 low = far;
    mote_vec2 high = {0, 0};
    for (int i = 0; i < count; i++) {
        low = mote_vec2_min((mote_vec2){x[i], y[i]}, low);
        high = mote_vec2_max((mote_vec2){x[i], y[i]}, high);
    }

    grid->corner = mote_vec2_max(low, (mote_vec2){0, 0});
    mote_vec2 span = mote_vec2_sub(mote_vec2_min(high, far), grid->corner);
    span = mote_vec2_max(span, (mote_vec2){0, 0});

    side = MAX(side, map->cell / 64);
    do {
        grid->per_side = 1 / side;
        grid->columns = 1 + (int)(span.x * grid->per_side);
        grid->rows = 1 + (int)(span.y * grid->per_side);
        side *= 1.1f;
    } while ((int64_t)grid->columns * grid->rows > max_bins(count));
}

void mote_bins_sort(bins *grid, const nav_grid *map, const float *x, const float *y, int count,
                    float side, const float *radii, float widest) {
    lay_out(grid, map, x, y, count, side);
    const bins layout = *grid;
    int bin_count = layout.columns * layout.rows + 1;

    // Counts are stored two slots up, so that the scatter leaves each bin's start at its own index.
    memset(layout.starts, 0, (size_t)(bin_count + 2) * sizeof *layout.starts);
    for (int i = 0; i < count; i++) {
        layout.keys[i] = bin_row(&layout, y[i]) * layout.columns + bin_column(&layout, x[i]);
        if (radii && radii[i] > widest)
            layout.keys[i] = bin_count - 1;
        layout.starts[layout.keys[i] + 2]++;
    }
    for (int bin = 2; bin < bin_count + 2; bin++)
        layout.starts[bin] += layout.starts[bin - 1];
    for (int i = 0; i < count; i++)
        layout.order[layout.starts[layout.keys[i] + 1]++] = i;
}
