// Runs another program, with no shell, and feeds its standard input.
#include "io/os/process.h"

int mote_process_start(process *child, const char *const *arguments) {
    *child = (process){.name = arguments[0], .cleanup.process = &child->running};
    mote_os_lock();
    int fault = mote_os_start(&child->running, arguments);
    if (!fault)
        mote_add_cleanup(&child->cleanup);
    mote_os_unlock();
    return fault;
}

static process_end wait_for_exit(process *child) {
    mote_os_lock();
    mote_cancel_cleanup(&child->cleanup);
    mote_os_unlock();
    return mote_os_wait(&child->running);
}

// Joins the log's tail into one line, and returns its length.
static int flatten_log_tail(os_process *child) {
    const char *end = child->log_tail + child->log_tail_size;
    const char *from = child->log_tail;
    if (child->log_tail_size == sizeof child->log_tail) {
        const char *cut_line_end = memchr(from, '\n', child->log_tail_size - 1);
        from = cut_line_end ? cut_line_end : from;
    }

    int length = 0;
    for (bool needs_space = false; from < end; from++) {
        bool is_blank = (unsigned char)*from <= ' ';
        if (!is_blank && needs_space)
            child->log_tail[length++] = ' ';
        if (!is_blank)
            child->log_tail[length++] = *from;
        needs_space = is_blank && length > 0;
    }
    return length;
}

static bool report_exit(process *child, process_end end, mote_error *error) {
    char how[80];
    if (end.cause == PROCESS_LOST)
        snprintf(how, sizeof how, "may have failed: the host's handling of SIGCHLD hid its status");
    else if (end.cause == PROCESS_SIGNALLED)
        snprintf(how, sizeof how, "was ended by signal %d", end.number);
    else if (end.number != 0)
        snprintf(how, sizeof how, "failed with status %d", end.number);
    else
        snprintf(how, sizeof how, "stopped before the end of its input");

    int length = flatten_log_tail(&child->running);
    return FAIL(error, MOTE_ERROR_SYSTEM, "%s %s%s%.*s", child->name, how, length ? ": " : "",
                length, child->running.log_tail);
}

bool mote_process_feed(process *child, const void *bytes, size_t size, mote_error *error) {
    if (mote_os_feed(&child->running, bytes, size))
        return true;

    mote_os_end_input(&child->running);
    return report_exit(child, wait_for_exit(child), error);
}

bool mote_process_finish(process *child, mote_error *error) {
    mote_os_end_input(&child->running);
    process_end end = wait_for_exit(child);
    return (end.cause == PROCESS_EXITED && end.number == 0) || report_exit(child, end, error);
}

void mote_process_kill(process *child) {
    if (!child->running.id)
        return;

    mote_os_kill(&child->running);
    wait_for_exit(child);
}
