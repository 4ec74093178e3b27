// What the Python package gives a context: memory that a NumPy array can keep, and a list of
// warnings. Neither calls back into Python, where a Ctrl-C would be swallowed.
#pragma once

#include "mote/base.h"

typedef struct mote_python_block mote_python_block;

// The `user` of one context, under the same rule of one thread at a time. It starts as zeros.
typedef struct mote_python_host {
    mote_python_block *blocks; // those that the context holds, newest first
    mote_error *warnings;      // oldest first
    int warning_count;
} mote_python_host;

MOTE_API mote_context *mote_python_create_context(mote_python_host *host, int threads,
                                                  mote_error *error);

MOTE_API void mote_python_clear_warnings(mote_python_host *host);

// Keeps the block around `address` from being freed, even by the context's end. NULL if the context
// holds no such block.
MOTE_API mote_python_block *mote_python_pin(mote_python_host *host, const void *address);

// Any thread may call this at any time, once for each pin.
MOTE_API void mote_python_unpin(mote_python_block *block);
