// The vector interpreter. Each instruction sweeps a block of points that stays in the L1 cache, so
// the cost of decoding it is shared by all of them.
#pragma once

#include "base/simd/lookahead.h"
#include "compiler/ir/ir.h"
#include "data/grid.h"
#include "data/scatter.h"
#include "mote/kernel.h"

#include <stdatomic.h>

// Rows are swept in groups of this many. So every column needs VM_GROUP padding rows at its end,
// and a job overwrites the rows from its end up to a whole number of groups from its start.
#define VM_GROUP 32

#define CACHE_LINE_ROWS (MEMORY_ALIGNMENT / 4)

typedef struct vm_program vm_program;

// The program lives in `memory`, as must the source locations of the function's loops.
vm_program *mote_vm_assemble(const ir_function *function, arena *memory, arena *scratch);

// From now on the program runs as this native code, which was generated from its function.
void mote_vm_use_kernel(vm_program *program, const mote_kernel *kernel);

// The scratch that each worker needs, for mote_reserve_scratch.
size_t mote_vm_scratch_size(const vm_program *program);

// The number of instructions that run for each point.
int mote_vm_length(const vm_program *program);

typedef mote_kernel_table vm_table;

// Where the values that are scattered to a column wait. It is all zeros between stages.
typedef struct vm_sums {
    scatter_kind kind;
    int rows;

    // One copy for each worker, or else one that they share through atomics.
    _Atomic uint64_t *words;
    int copies;
    size_t stride; // from one copy to the next

    // For each of `words`, the bits of its sum above it. Few sums reach them.
    _Atomic uint64_t *carries;
    atomic_bool has_carries;
} vm_sums;

#define MAX_SERIES_OPERANDS 512 // a program with more is prepared anew for each job

// Short jobs that follow each other on one worker, as those of many small sims do. A job that has
// the program of the last one computes only the uniforms whose inputs differ.
typedef struct vm_series {
    const vm_program *program; // that the arrays are ready for; start with NULL
    lookahead ahead;           // for later jobs. The first call that prefetches it empties it.
    void *operands[MAX_SERIES_OPERANDS];
    uint32_t uniforms[MAX_SERIES_OPERANDS];
} vm_series;

typedef struct vm_job {
    const vm_program *program;
    const uint32_t *inputs;
    const vm_table *tables;
    vm_sums *sums;        // for each scatter target
    void *const *sources; // the columns that loads and gathers read
    void *const *targets; // the columns that stores write; the sources, unless gathered from
    int count;            // rows in the columns
    int first;            // the rows to run
    int end;
    int max_iterations; // of all loops together, for one block

    // A bit for each row, set for points that are killed or have a non-finite value in a watched
    // target.
    atomic_uint *dead;
    const int *watched;
    int watched_count;

    // For a batch: the copy of the sums that is its own, and a mask for each row that only fills
    // the block, and so must not scatter.
    int first_copy;
    const uint32_t *idle;

    // NULL unless the rows are its cells. They cannot die, so a non-finite value becomes 0.
    const mote_grid_info *grid;

    vm_series *series; // NULL unless the context has one thread

    // Only batch.c sets these, for a job of one block.
    const mote_kernel_search *search;
    int32_t *candidates; // room for the current one of each group
} vm_job;

typedef struct vm_outcome {
    int killed;
    int non_finite;
    uint64_t saturated;                  // scattered values that were too large, or not numbers
    const source_location *endless_loop; // if not NULL, the job stopped part of the way
} vm_outcome;

// The caller has entered the float mode.
vm_outcome mote_vm_run(const mote_context *context, const vm_job *job);

// Runs the rows from `split` on with the program `later`. All share one round of the workers, which
// a few such rows would otherwise leave idle. The first function says whether a job is fit for it.
bool mote_vm_can_split(const mote_context *context, const vm_job *job, int split);
vm_outcome mote_vm_run_split(const mote_context *context, const vm_job *job,
                             const vm_program *later, int split);

// Combines the sums with a column, or else puts a measure in its place, and clears them. `count` is
// that of the points that scattered.
void mote_vm_deliver(const mote_context *context, vm_sums *sums, float *column, bool replaces,
                     int count);
