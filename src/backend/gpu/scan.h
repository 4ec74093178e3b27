// Prefix sums and a stable sort, over a count of words that is stored on the device.
#pragma once

#include "device/device.h"

typedef struct gpu_scan {
    int groups;
    gpu_array totals; // of each work group's slice
    gpu_program *reduce, *downsweep;
} gpu_scan;

// Call before the heap's commit. It serves any count up to `capacity`.
gpu_scan mote_gpu_make_scan(gpu_heap *heap, size_t capacity);

// With n the word at `count`: sums[i] is the sum of the first i terms, for i from 0 to n, so `sums`
// needs n + 1 words. It may be `terms` itself.
void mote_gpu_scan(const gpu_scan *scan, gpu_array terms, gpu_array sums, gpu_array count);

typedef struct gpu_sort {
    gpu_array keys;        // the caller fills these, and the sort overwrites them
    gpu_array sorted_keys; // ascending; this may be `keys`
    gpu_array order;       // for each sorted key, its index in the input

    int digits;
    int groups;
    gpu_array spare_keys, spare_order;
    gpu_array histograms;
    gpu_program *histogram, *scatter; // a small sort has no `histogram`
} gpu_sort;

// Call before the heap's commit. Keys must be below 2^`bits`, and each 8 of those cost a pass.
gpu_sort mote_gpu_make_sort(gpu_heap *heap, size_t capacity, int bits);

// Sorts as many keys as the word at `count` says. Equal ones keep their order.
void mote_gpu_sort(const gpu_sort *sort, gpu_array count);
