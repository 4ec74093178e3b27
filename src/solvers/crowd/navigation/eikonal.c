// Solves the eikonal equation on a grid of costs, a bounded number of cells at a time.
//
// The method is the eight-neighbour scheme of Tsitsiklis, "Efficient Algorithms for Globally
// Optimal Trajectories", 1995. A path leaves a cell for any point between a side neighbour and a
// diagonal one. Its distances never exceed those of eight-connected paths, whereas the
// four-neighbour scheme of fast marching is up to 20% long in a narrow diagonal street, and then
// picks the wrong street.
//
// A cell lies at least 0.41 of its cost beyond the neighbour that it is reached from. So the cells
// in a bucket narrower than that cannot improve each other, and no heap is needed.
#include "solvers/crowd/navigation/eikonal.h"

#define BUCKET_SHIFT 7
#define BUCKET_WIDTH (1 << BUCKET_SHIFT)
#define FARTHEST (UNREACHED - 4 * MAX_WAVE_COST)

_Static_assert(BUCKET_WIDTH < CELL_LENGTH * 41 / 100, "a bucket must not improve itself");
_Static_assert(MAX_WAVE_COST / BUCKET_WIDTH + 2 < BUCKET_COUNT, "the ring must span any one step");

FORCE_INLINE void enqueue(wavefront *front, int cell, int32_t distance) {
    int32_t entry = front->spare;
    if (entry)
        front->spare = front->entries[entry].next;
    else
        entry = ++front->used;

    int32_t *bucket = &front->buckets[(uint32_t)(distance >> BUCKET_SHIFT) % BUCKET_COUNT];
    front->entries[entry] = (wave_entry){cell, *bucket};
    *bucket = entry;
    front->waiting++;
}

void mote_wave_fence(wavefront *front, const nav_grid *map, cell_box area) {
    for (int row = area.top - 1; row <= area.bottom; row++) {
        int hop = row < area.top || row == area.bottom ? 1 : area.right - area.left + 1;
        for (int column = area.left - 1; column <= area.right; column += hop) {
            front->costs[cell_index(map, column, row)] = 0;
            front->distances[cell_index(map, column, row)] = UNREACHED;
        }
    }
}

void mote_wave_start(wavefront *front, int32_t distance) {
    if (front->waiting > 0)
        memset(front->buckets, 0, sizeof front->buckets);
    front->used = front->spare = 0;
    front->waiting = 0;
    front->current = distance >> BUCKET_SHIFT;
}

void mote_wave_seed(wavefront *front, int cell, int32_t distance) {
    front->distances[cell] = distance;
    enqueue(front, cell, distance);
}

// Offers `cell` a way through its settled side neighbour `from`. The cells at `from` +- `across`
// are its diagonal neighbours, which count unless the way there would cut the corner of a wall.
FORCE_INLINE void relax(wavefront *front, int cell, int from, int across) {
    const int32_t *costs = front->costs;
    int32_t *distances = front->distances;
    int32_t base = distances[from];
    int32_t known = distances[cell];
    if (known - BUCKET_WIDTH <= base || costs[cell] == 0)
        return;

    int32_t one = distances[from - across] | (costs[cell - across] ? 0 : UNREACHED);
    int32_t other = distances[from + across] | (costs[cell + across] ? 0 : UNREACHED);
    float cost = (float)costs[cell];
    float drop = (float)MAX(base - MIN(one, other), 0);

    // Past 45 degrees the best way is the diagonal itself.
    float slope = MIN(drop, 0.70710678f * cost);
    float length = sqrtf(cost * cost - slope * slope) - (drop - slope);
    int32_t step = (int32_t)(length + 0.5f);
    int32_t distance = base + MAX(step, BUCKET_WIDTH);
    if (distance >= known)
        return;

    distances[cell] = distance;
    if (distance >> BUCKET_SHIFT != known >> BUCKET_SHIFT)
        enqueue(front, cell, distance);
}

int mote_wave_spread(wavefront *front, int budget) {
    int stride = front->stride;
    int settled = 0;

    while (front->waiting > 0 && settled < budget) {
        int32_t *bucket = &front->buckets[(uint32_t)front->current % BUCKET_COUNT];
        int32_t entry = *bucket;
        if (!entry) {
            front->current++;
            continue;
        }

        int cell = front->entries[entry].cell;
        *bucket = front->entries[entry].next;
        front->entries[entry].next = front->spare;
        front->spare = entry;
        front->waiting--;

        // A cell that was improved has left an entry behind in a later bucket.
        int32_t distance = front->distances[cell];
        if (distance >> BUCKET_SHIFT != front->current || distance > FARTHEST)
            continue;

        relax(front, cell - 1, cell, stride);
        relax(front, cell + 1, cell, stride);
        relax(front, cell - stride, cell, 1);
        relax(front, cell + stride, cell, 1);
        settled++;
    }

    front->settled += settled;
    return settled;
}
