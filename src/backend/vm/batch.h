// Runs a program that loops over candidates, as a search hands over its groups of points.
//
// A batch collects groups until they fill a block. It then copies their rows together, runs the
// program on the copy, and puts the results back. No result depends on which groups share a batch.
#pragma once

#include "backend/vm/vm.h"

#define BATCH_CANDIDATES 32768 // the most in all of a batch's groups

typedef struct vm_batch vm_batch;

size_t mote_vm_batch_size(const vm_program *program);

// The batch lives in `memory`, which is aligned as scratch is. `sorted` and `nobody` are as in a
// mote_kernel_search.
void mote_vm_begin_batch(vm_batch *memory, const mote_context *context, int worker,
                         const vm_job *job, const uint32_t *const *sorted, int32_t nobody);

// Room for the candidates of the next group, and for a vector more.
int32_t *mote_vm_reserve_candidates(vm_batch *batch, int count);

// From 1 to MOTE_KERNEL_GROUP_ROWS rows, whose candidates the caller has put in that room.
void mote_vm_add_group(vm_batch *batch, const int32_t *rows, int row_count, int candidate_count);

// Runs the groups that are waiting, and returns the outcome of all since the beginning.
vm_outcome mote_vm_finish_batch(vm_batch *batch);
