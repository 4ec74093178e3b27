// Fails a job's allocations one at a time, those that an arena would serve from its block too.
#pragma once

#include "support/check.h"

// Makes its calls, destroys what they made, and says whether all succeeded. It must not assert.
typedef bool job(mote_context *context, const void *argument, mote_error *error);

// Each fails the test unless every failed allocation gives MOTE_ERROR_MEMORY and leaks nothing.
// They try each call site that allocates, unless an earlier job did. With REFUSALS=ways in the
// environment they try each call path to each site, and with REFUSALS=all every allocation. They
// return the number of failures injected.

// Runs the job once, and forks at each failure. So it must write no files and start no threads.
int inject_in_forks(job *work, const void *argument);

// Runs the job again for each failure.
int inject_in_reruns(job *work, const void *argument);

// Makes the next job try every call site, those that earlier jobs tried included.
void forget_call_sites(void);
