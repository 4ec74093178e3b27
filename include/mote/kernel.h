// The interface between the library and the C code that it generates for baked and native effects.
// Your own code does not need this header.
#ifndef MOTE_KERNEL_H
#define MOTE_KERNEL_H

#include "mote/base.h"

// The most rows in a block.
#define MOTE_KERNEL_ROWS 512

typedef struct mote_kernel_table {
    const void *words;
    int count;
} mote_kernel_table;

// The rows of a group lie near each other, and so share the candidates for their neighbours.
#define MOTE_KERNEL_GROUP_ROWS 8

typedef struct mote_kernel_group {
    const int32_t *candidates; // indices into the sorted arrays
    int count;
} mote_kernel_group;

// For a kernel that loops over neighbours. Its block is a copy of rows from all over the system.
typedef struct mote_kernel_search {
    const uint32_t *rows;            // the system's row for each of the block's
    const mote_kernel_group *groups; // those with the most candidates come first
    const uint32_t *const *sorted;   // the searched points' rows, and then their columns
    int32_t nobody;                  // the index of a candidate that is near no point
} mote_kernel_search;

// One block of rows (particles) for a kernel to process. Columns are padded, so a kernel may read
// and write past the block's last row, up to a multiple of 16 rows from the block's start.
typedef struct mote_kernel_block {
    const uint32_t *inputs;
    const mote_kernel_table *tables;
    void *const *sources; // the columns to read
    void *const *targets; // the columns to write
    int count;            // rows in the columns
    int first;            // the block's first row
    int rows;             // rows in the block
    int max_iterations;
    uint32_t *scratch; // aligned to 64 bytes

    // Runs one of the library's functions, such as a noise, over the block.
    void (*call)(struct mote_kernel_block *block, int function, const void *const *inputs,
                 void *const *outputs);

    // Results, which start as 0. A kernel sets the ones that apply.
    const uint32_t *killed; // a mask for each row
    bool may_have_faults;   // the kernel may have stored an infinity or a NaN
    int endless_loop;       // 1 + the index of a loop that exceeded `max_iterations`

    // In a grid: for each of the kernel's loads at a nearby cell, a value for each row.
    const uint32_t *const *shifted;

    const mote_kernel_search *search; // NULL for most kernels
    int turn;                         // the kernel's own: how many candidates it has tried

    // Sends a float for each row of the block to a row of another system.
    void (*scatter)(struct mote_kernel_block *block, int target, const uint32_t *rows,
                    const uint32_t *values);
} mote_kernel_block;

typedef struct mote_kernel {
    void (*prepare)(mote_kernel_block *block); // called before a pass, with its largest `rows`
    void (*run)(mote_kernel_block *block);
    size_t scratch_words;
} mote_kernel;

#endif
