// Agents sorted into square bins, by a stable counting sort.
//
// For several threads, slices of the rows are first dealt into bands of consecutive bins, and then
// each band is sorted alone. The result is the same.
#include "solvers/crowd/motion/bins.h"

#include "base/context.h"
#include "base/threads/parallel.h"

#define MAX_SLICES 32
#define SLICE_AGENTS 2048 // at least
#define MAX_BANDS 64

typedef struct sort_job {
    bins *grid;
    const bin_input *in;
    const bin_sweeps *sweeps;
    int slices, slice_rows;
    int bin_count;
    int band_shift; // a band has 2 to this power of bins

    mote_aabb2 boxes[MAX_SLICES];
    int32_t places[MAX_SLICES][MAX_BANDS]; // in `dealt`, of each slice's next row of each band
    int32_t band_starts[MAX_BANDS + 1];
} sort_job;

// `starts` is read four at a time.
bool mote_bins_init(bins *grid, int capacity, arena *memory) {
    return (grid->starts = NEW_ARRAY(memory, int32_t, max_bins(capacity) + 4)) &&
           (grid->order = NEW_ARRAY(memory, int32_t, capacity)) &&
           (grid->keys = NEW_ARRAY(memory, int32_t, capacity)) &&
           (grid->dealt = RESERVE_ARRAY(memory, int32_t, capacity));
}

static int slice_end(const sort_job *job, int slice) {
    return MIN((slice + 1) * job->slice_rows, job->in->count);
}

static void bound_slice(void *argument, int slice, int worker) {
    (void)worker;
    sort_job *job = argument;
    job->sweeps->bound(job->in, slice * job->slice_rows, slice_end(job, slice), &job->boxes[slice]);
}

static void lay_out(const mote_context *context, sort_job *job, const nav_grid *map) {
    mote_vec2 far = {(float)map->width * map->cell, (float)map->height * map->cell};
    mote_aabb2 box = {far, {0, 0}};
    for (int i = 0; i < job->slices; i++)
        job->boxes[i] = box;
    mote_parallel_for(context, job->slices, bound_slice, job);
    for (int i = 0; i < job->slices; i++)
        box = (mote_aabb2){mote_vec2_min(job->boxes[i].min, box.min),
                           mote_vec2_max(job->boxes[i].max, box.max)};

    bins *grid = job->grid;
    grid->corner = mote_vec2_max(box.min, (mote_vec2){0, 0});
    mote_vec2 span = mote_vec2_sub(mote_vec2_min(box.max, far), grid->corner);
    span = mote_vec2_max(span, (mote_vec2){0, 0});

    float side = MAX(job->in->side, map->cell / 64);
    do {
        grid->per_side = 1 / side;
        grid->columns = 1 + (int)(span.x * grid->per_side);
        grid->rows = 1 + (int)(span.y * grid->per_side);
        side *= 1.1f;
    } while ((int64_t)grid->columns * grid->rows > max_bins(job->in->count));
    job->bin_count = grid->columns * grid->rows + 1;
}

static void count_slice(void *argument, int slice, int worker) {
    (void)worker;
    sort_job *job = argument;
    int start = slice * job->slice_rows;
    int end = slice_end(job, slice);
    job->sweeps->find_keys(job->grid, job->in, start, end);

    int32_t *counts = memset(job->places[slice], 0, sizeof job->places[slice]);
    for (int row = start, shift = job->band_shift; row < end; row++)
        counts[job->grid->keys[row] >> shift]++;
}

static void deal_slice(void *argument, int slice, int worker) {
    (void)worker;
    sort_job *job = argument;
    const bins grid = *job->grid;
    int32_t *places = job->places[slice];
    int end = slice_end(job, slice);
    for (int row = slice * job->slice_rows, shift = job->band_shift; row < end; row++)
        grid.dealt[places[grid.keys[row] >> shift]++] = row;
}

// Sorts the places from `start` to `end`, which hold all rows of the bins from `first` up to
// `last`. With no `dealt`, each holds its own row.
FORCE_INLINE void sort_range(bins grid, const int32_t *dealt, int start, int end, int first,
                             int last) {
    memset(grid.starts + first, 0, (size_t)(last - first) * sizeof *grid.starts);
    for (int i = start; i < end; i++)
        grid.starts[grid.keys[dealt ? dealt[i] : i]]++;

    // Filled from the back, each bin's end turns into its start.
    for (int bin = first, sum = start; bin < last; bin++)
        grid.starts[bin] = sum += grid.starts[bin];
    for (int i = end - 1; i >= start; i--) {
        int row = dealt ? dealt[i] : i;
        grid.order[--grid.starts[grid.keys[row]]] = row;
    }
}

static void sort_band(void *argument, int band, int worker) {
    (void)worker;
    const sort_job *job = argument;
    sort_range(*job->grid, job->grid->dealt, job->band_starts[band], job->band_starts[band + 1],
               band << job->band_shift, MIN((band + 1) << job->band_shift, job->bin_count));
}

static void sort_in_bands(const mote_context *context, sort_job *job) {
    job->band_shift = 0;
    while ((job->bin_count - 1) >> job->band_shift >= MAX_BANDS)
        job->band_shift++;
    int bands = ((job->bin_count - 1) >> job->band_shift) + 1;
    mote_parallel_for(context, job->slices, count_slice, job);

    int32_t next = 0;
    for (int band = 0; band < bands; band++) {
        job->band_starts[band] = next;
        for (int slice = 0; slice < job->slices; slice++) {
            int32_t count = job->places[slice][band];
            job->places[slice][band] = next;
            next += count;
        }
    }
    job->band_starts[bands] = next;

    mote_parallel_for(context, job->slices, deal_slice, job);
    mote_parallel_for(context, bands, sort_band, job);
}

void mote_bins_sort(const mote_context *context, bins *grid, const nav_grid *map, bin_input in) {
    sort_job job;
    job.grid = grid;
    job.in = &in;
    job.sweeps = LANES_CHOOSE(context->desc.simd, mote_bin_sweeps);
    job.slices = context->desc.threads > 1 ? MIN(1 + in.count / SLICE_AGENTS, MAX_SLICES) : 1;
    job.slice_rows = ROUND_UP(DIVIDE_UP(in.count, job.slices), MAX_LANES);
    lay_out(context, &job, map);

    if (job.slices > 1) {
        sort_in_bands(context, &job);
    } else {
        job.sweeps->find_keys(grid, &in, 0, in.count);
        sort_range(*grid, NULL, 0, in.count, 0, job.bin_count);
    }
    grid->starts[job.bin_count] = in.count;
}
