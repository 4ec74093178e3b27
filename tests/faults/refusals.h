// Refuses a job's allocations one at a time, those that an arena would serve from its block too.
#pragma once

#include "support/check.h"

// Makes its calls, destroys what they made, and says whether all succeeded. It must not assert.
typedef bool job(mote_context *context, const void *argument, mote_error *error);

// Each fails the test unless every refusal gives MOTE_ERROR_MEMORY and leaves nothing behind. They
// try each place that allocates, unless an earlier job did. With REFUSALS=ways in the environment
// they try it for each way that leads there, and with REFUSALS=all they try every allocation. They
// return the number of refusals.

// Runs the job once, and forks at each refusal. So it must write no files and start no threads.
int refuse_in_forks(job *work, const void *argument);

// Runs the job again for each refusal.
int refuse_in_turns(job *work, const void *argument);
