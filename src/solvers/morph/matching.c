// Halves both sets along one axis, pairs half with half, and goes on within each pair of halves:
// Genest and others, "BSP-OT: Sparse transport plans between discrete measures in loglinear time",
// 2025.
#include "solvers/morph/matching.h"

#include "base/threads/parallel.h"

#include <math.h>

#define SHARED_LEVELS 7 // the cuts above the subtrees, which are a task each

typedef struct matching {
    site *from, *to;
    int count;
    int level;
} matching;

// The row settles ties, so that equal sets are cut alike.
static bool is_before(const site *a, const site *b, int axis) {
    return a->at[axis] != b->at[axis] ? a->at[axis] < b->at[axis] : a->row < b->row;
}

// Hoare's selection: afterwards, no site before `middle` is further along than any from there on.
static void halve(site *sites, int count, int middle, int axis) {
    uint32_t draw = (uint32_t)count;
    for (int low = 0, high = count - 1; low < high;) {
        draw = draw * 1664525 + 1013904223;
        site pivot = sites[low + (int)((uint64_t)draw * (uint32_t)(high - low + 1) >> 32)];
        int i = low, j = high;
        while (i <= j) {
            while (is_before(&sites[i], &pivot, axis))
                i++;
            while (is_before(&pivot, &sites[j], axis))
                j--;
            if (i <= j) {
                site moved = sites[i];
                sites[i++] = sites[j];
                sites[j--] = moved;
            }
        }
        low = middle >= i ? i : middle > j ? high : low;
        high = middle <= j ? j : high;
    }
}

static void measure(const site *sites, int count, float sides[3]) {
    for (int k = 0; k < 3; k++) {
        float low = INFINITY, high = -INFINITY;
        for (int i = 0; i < count; i++) {
            low = MIN(low, sites[i].at[k]);
            high = MAX(high, sites[i].at[k]);
        }
        sides[k] = high - low;
    }
}

// A cut saves most where both sets are long. It saves nothing along an axis on which one is flat.
static void cut(site *from, site *to, int count) {
    float a[3], b[3];
    measure(from, count, a);
    measure(to, count, b);

    int axis = 0;
    for (int k = 1; k < 3; k++)
        axis = a[k] * b[k] > a[axis] * b[axis] ? k : axis;
    halve(from, count, count / 2, axis);
    halve(to, count, count / 2, axis);
}

static void match_subtree(site *from, site *to, int count) { // NOLINT(misc-no-recursion)
    if (count < 2)
        return;

    cut(from, to, count);
    match_subtree(from, to, count / 2);
    match_subtree(from + count / 2, to + count / 2, count - count / 2);
}

// The bits of `node` are the way down to it.
static void match_node(void *argument, int node, int worker) {
    (void)worker;
    const matching *job = argument;
    int first = 0, count = job->count;
    for (int bit = job->level - 1; bit >= 0; bit--) {
        bool is_upper = node >> bit & 1;
        first += is_upper ? count / 2 : 0;
        count = is_upper ? count - count / 2 : count / 2;
    }

    if (job->level == SHARED_LEVELS)
        match_subtree(job->from + first, job->to + first, count);
    else if (count > 1)
        cut(job->from + first, job->to + first, count);
}

void mote_match_sites(const mote_context *context, site *from, site *to, int count) {
    if (count < 16 << SHARED_LEVELS) {
        match_subtree(from, to, count);
        return;
    }

    matching job = {from, to, count, 0};
    for (; job.level <= SHARED_LEVELS; job.level++)
        mote_parallel_for(context, 1 << job.level, match_node, &job);
}
