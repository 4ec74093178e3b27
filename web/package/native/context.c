// Joins a context to JavaScript's files, warnings, clock and workers.
#include "host.h"

mote_context *mote_web_create_context(int threads, mote_error *error) {
    mote_context_desc desc = mote_context_defaults();
    desc.threads = threads;
    desc.run_tasks = mote_web_run_tasks;
    desc.warn = host_warn;
    desc.read_file = host_read_file;
    return mote_context_create(&desc, error);
}

double (*mote_web_clock(void))(void) {
    return host_seconds;
}
