// How the library calls the C that it generates. Only generated code has a use for this header.
#ifndef MOTE_KERNEL_H
#define MOTE_KERNEL_H

#include "mote/base.h"

// The most rows in a block.
#define MOTE_KERNEL_ROWS 512

typedef struct mote_kernel_table {
    const void *words;
    int count;
} mote_kernel_table;

// One block of rows, for one kernel. Every column has spare rows after its last, which a kernel may
// read and overwrite up to a multiple of 16 from the block's start.
typedef struct mote_kernel_block {
    const uint32_t *inputs;
    const mote_kernel_table *tables;
    void *const *sources; // the columns to read
    void *const *targets; // and those to write
    int count;            // rows in the columns
    int first;            // of this block
    int rows;
    int max_iterations;
    uint32_t *scratch; // aligned to 64 bytes

    // Runs one of the library's functions, such as a noise, over the block.
    void (*call)(struct mote_kernel_block *block, int function, const void *const *inputs,
                 void *const *outputs);

    // A kernel sets those of these that apply. They start as 0.
    const uint32_t *killed; // a mask for each row
    bool may_have_faults;   // among the floats that it stored: infinities or NaNs
    int endless_loop;       // its number + 1
} mote_kernel_block;

typedef struct mote_kernel {
    void (*prepare)(mote_kernel_block *block); // before a pass, with the rows of its longest block
    void (*run)(mote_kernel_block *block);
    size_t scratch_words;
} mote_kernel;

#endif
