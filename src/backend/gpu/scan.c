// Prefix sums, and a radix sort.
//
// Both give each work group one slice of the words. No group waits for another, as OpenGL does not
// guarantee that such a wait ends.
#include "backend/gpu/scan.h"

#include "device/shared_constants.h"

#define MAX_GROUPS 1024
#define MIN_SLICE 3328 // words for a group; one tile of a sort
#define DIGIT_BITS 8   // a digit for each thread of a group

// So few groups of a sort each count all the keys sooner than a dispatch could do it for them.
#define MAX_COUNTING_GROUPS 4
#define BAND 32 // groups of a sort whose histograms are also summed

static int groups_for(size_t capacity) {
    return (int)MIN(DIVIDE_UP(MAX(capacity, 1), MIN_SLICE), MAX_GROUPS);
}

typedef struct scan_arguments {
    gpu_array count, terms, sums, totals;
} scan_arguments;

gpu_scan mote_gpu_make_scan(gpu_heap *heap, size_t capacity) {
    gpu_scan scan = {.groups = groups_for(capacity)};
    scan.totals = mote_gpu_array(heap, scan.groups, NULL);
    if (scan.groups > 1)
        scan.reduce = mote_gpu_program(heap, "scan.comp", "#define REDUCE", sizeof(scan_arguments));
    scan.downsweep = mote_gpu_program(heap, "scan.comp", "", sizeof(scan_arguments));
    return scan;
}

void mote_gpu_scan(const gpu_scan *scan, gpu_array terms, gpu_array sums, gpu_array count) {
    scan_arguments arguments = {count, terms, sums, scan->totals};
    if (scan->reduce)
        mote_gpu_dispatch(scan->reduce, &arguments, scan->groups * GPU_GROUP_SIZE);
    mote_gpu_dispatch(scan->downsweep, &arguments, scan->groups * GPU_GROUP_SIZE);
}

typedef struct sort_arguments {
    gpu_array count, histograms;
    gpu_array keys[2], order[2]; // from, and to
    uint32_t shift;
} sort_arguments;

gpu_sort mote_gpu_make_sort(gpu_heap *heap, size_t capacity, int bits) {
    gpu_sort sort = {.digits = DIVIDE_UP(MAX(bits, 1), DIGIT_BITS), .groups = groups_for(capacity)};
    sort.keys = mote_gpu_array(heap, capacity, NULL);
    sort.spare_keys = mote_gpu_array(heap, capacity, NULL);
    sort.sorted_keys = sort.digits % 2 ? sort.spare_keys : sort.keys;
    sort.order = mote_gpu_array(heap, capacity, NULL);
    sort.spare_order = mote_gpu_array(heap, sort.digits > 1 ? capacity : 0, NULL);
    if (sort.groups <= MAX_COUNTING_GROUPS) {
        sort.scatter = mote_gpu_program(heap, "sort.comp", "", sizeof(sort_arguments));
        return sort;
    }

    size_t histograms = (size_t)sort.groups + DIVIDE_UP(sort.groups, BAND);
    sort.histograms = mote_gpu_atomic_array(heap, histograms << DIGIT_BITS, NULL);
    sort.histogram = mote_gpu_program(heap, "sort.comp", SHARE(BAND) "#define HISTOGRAM",
                                      sizeof(sort_arguments));
    sort.scatter = mote_gpu_program(heap, "sort.comp", SHARE(BAND), sizeof(sort_arguments));
    return sort;
}

void mote_gpu_sort(const gpu_sort *sort, gpu_array count) {
    const gpu_array keys[] = {sort->keys, sort->spare_keys};
    const gpu_array orders[] = {sort->order, sort->spare_order};

    for (int digit = 0; digit < sort->digits; digit++) {
        int left = sort->digits - digit;
        sort_arguments arguments = {count,
                                    sort->histograms,
                                    {keys[digit % 2], keys[(digit + 1) % 2]},
                                    {orders[left % 2], orders[(left + 1) % 2]},
                                    digit * DIGIT_BITS};
        if (sort->histogram)
            mote_gpu_dispatch(sort->histogram, &arguments, sort->groups * GPU_GROUP_SIZE);
        mote_gpu_dispatch(sort->scatter, &arguments, sort->groups * GPU_GROUP_SIZE);
    }
}
