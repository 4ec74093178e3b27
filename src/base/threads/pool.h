// The threads that mote runs on when the host brings no task system.
#pragma once

#include "base/common.h"

typedef struct pool pool;

int mote_core_count(void);

// Starts one thread fewer than the context asks for: the caller is the first.
pool *mote_pool_create(const mote_context *context, mote_error *error);
void mote_pool_destroy(const mote_context *context, pool *workers);

// Calls task(argument, i) for each i below `count`, and returns when all are done.
void mote_pool_run(pool *workers, mote_task *task, void *argument, int count);
