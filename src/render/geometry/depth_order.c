// Sorts cards by depth: deals them into buckets by their keys' leading bits, and then sorts each
// bucket, which fits in a cache.
#include "render/geometry/depth_order.h"

#include "base/threads/parallel.h"

#define MAX_PARTS 16
#define MAX_BUCKETS 256
#define LEAST_SHARE 4096 // slots for each part, and for each bucket

typedef struct dealing {
    const float *depths;
    const uint32_t *ranks;
    sort_entry *order, *spare;
    int slots, part_size, parts;

    uint32_t lows[MAX_PARTS], highs[MAX_PARTS]; // of each part's keys
    uint32_t first_bucket;
    int shift;

    // For each part and bucket: a count, which becomes where its next entry goes.
    int places[MAX_PARTS][MAX_BUCKETS];
} dealing;

static int part_end(const dealing *job, int part) {
    return (int)MIN((int64_t)(part + 1) * job->part_size, job->slots);
}

static void find_range(void *argument, int part, int worker) {
    (void)worker;
    dealing *job = argument;
    uint32_t low = UINT32_MAX, high = 0;
    for (int slot = part * job->part_size, end = part_end(job, part); slot < end; slot++) {
        uint32_t key = depth_key(job->depths[slot]);
        low = MIN(low, key);
        high = MAX(high, key == depth_key(0) ? 0 : key);
    }
    job->lows[part] = low;
    job->highs[part] = high;
}

SPECIALIZED void sweep(dealing *job, int part, bool writes) {
    const float *depths = job->depths;
    const uint32_t first_bucket = job->first_bucket;
    const int shift = job->shift;
    int *places = job->places[part];
    for (int slot = part * job->part_size, end = part_end(job, part); slot < end; slot++) {
        uint32_t key = depth_key(depths[slot]);
        if (key == depth_key(0))
            continue;

        int place = places[(key >> shift) - first_bucket]++;
        if (writes)
            job->order[place] = sort_entry_of(key, slot);
    }
}

static void count_part(void *argument, int part, int worker) {
    (void)worker;
    sweep(argument, part, false);
}

static void deal_part(void *argument, int part, int worker) {
    (void)worker;
    sweep(argument, part, true);
}

static void sort_bucket(void *argument, int bucket, int worker) {
    (void)worker;
    const dealing *job = argument;
    const int *ends = job->places[job->parts - 1];
    int first = bucket > 0 ? ends[bucket - 1] : 0;
    mote_sort_entries(job->order + first, job->spare + first, ends[bucket] - first, job->ranks);
}

// Returns their number. Every key has its top bit set, so a shift of 31 leaves one.
static int choose_buckets(const mote_context *context, dealing *job) {
    uint32_t most = (uint32_t)MIN(job->slots / LEAST_SHARE, MAX_BUCKETS);
    uint32_t low = UINT32_MAX, high = 0;
    job->shift = 31;
    job->first_bucket = 1;
    if (!job->ranks || most < 2)
        return 1;

    mote_parallel_for(context, job->parts, find_range, job);
    for (int part = 0; part < job->parts; part++) {
        low = MIN(low, job->lows[part]);
        high = MAX(high, job->highs[part]);
    }

    high = MAX(high, low);
    job->shift = 0;
    while ((high >> job->shift) - (low >> job->shift) >= most)
        job->shift++;
    job->first_bucket = low >> job->shift;
    return (int)((high >> job->shift) - job->first_bucket) + 1;
}

int mote_order_by_depth(const mote_context *context, const float *depths, const uint32_t *ranks,
                        int slots, sort_entry *order, sort_entry *spare) {
    dealing job = {depths, ranks, .slots = slots, .parts = MIN(slots / LEAST_SHARE + 1, MAX_PARTS)};
    job.order = order;
    job.spare = spare;
    job.part_size = slots / job.parts + 1;
    int buckets = choose_buckets(context, &job);
    mote_parallel_for(context, job.parts, count_part, &job);

    int count = 0;
    for (int bucket = 0; bucket < buckets; bucket++) {
        for (int part = 0; part < job.parts; part++) {
            int size = job.places[part][bucket];
            job.places[part][bucket] = count;
            count += size;
        }
    }

    mote_parallel_for(context, job.parts, deal_part, &job);
    if (ranks)
        mote_parallel_for(context, buckets, sort_bucket, &job);
    return count;
}
