// Runs a job's chunks on the context's workers.
#pragma once

#include "base/common.h"

// `worker` is below the context's thread count, and no two chunks hold the same one at once.
typedef void chunk_function(void *job, int chunk, int worker);

// Calls `function` once for each chunk, in any order and in the IEEE mode, and returns when all are
// done. It allocates nothing, and does not nest. To get the same bits on any number of threads, cut
// the chunks by the size of the data alone.
MOTE_PRIVATE_API void mote_parallel_for(const mote_context *context, int chunks,
                                        chunk_function *function, void *job);
