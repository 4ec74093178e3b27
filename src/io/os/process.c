// Runs another program, with no shell, and feeds its standard input.
//
// The pipes are socket pairs. A write to a plain pipe whose reader has died raises SIGPIPE, and a
// library may not change how its host handles that; a socket can be told not to raise it.
#include "io/os/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum {
    PARENT_END,
    CHILD_END
};

static int spawn(pid_t *id, const char *const *arguments, int input, int log) {
    posix_spawn_file_actions_t actions;
    int fault = posix_spawn_file_actions_init(&actions);
    if (fault)
        return fault;

    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO && !fault; stream++)
        fault = posix_spawn_file_actions_adddup2(&actions, stream == STDIN_FILENO ? input : log,
                                                 stream);
    if (!fault)
        fault = posix_spawnp(id, arguments[0], &actions, NULL, (char *const *)arguments, environ);

    posix_spawn_file_actions_destroy(&actions);
    return fault;
}

static void close_if_open(int descriptor) {
    if (descriptor >= 0)
        close(descriptor);
}

static void reset(process *child) {
    close_if_open(child->input);
    close_if_open(child->log);
    child->id = 0;
}

int mote_process_start(process *child, const char *const *arguments) {
    int input[2] = {-1, -1};
    int log[2] = {-1, -1};
    bool has_pipes = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, input) == 0 &&
                     socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, log) == 0;

    *child = (process){.name = arguments[0], .input = input[PARENT_END], .log = log[PARENT_END]};
    int fault = has_pipes ? spawn(&child->id, arguments, input[CHILD_END], log[CHILD_END]) : errno;

    close_if_open(input[CHILD_END]);
    close_if_open(log[CHILD_END]);
    if (fault)
        reset(child);
    return fault;
}

// Waits for more of the log, and keeps only its end.
static void read_log(process *child) {
    char fresh[sizeof child->log_tail];
    ssize_t size = read(child->log, fresh, sizeof fresh);
    if (size < 0 && errno == EINTR)
        return;
    if (size <= 0) {
        close(child->log);
        child->log = -1;
        return;
    }

    size_t kept = MIN(child->log_tail_size, sizeof fresh - size);
    memmove(child->log_tail, child->log_tail + child->log_tail_size - kept, kept);
    memcpy(child->log_tail + kept, fresh, size);
    child->log_tail_size = kept + size;
}

// Joins the log's tail into one line, and returns its length.
static int flatten_log_tail(process *child) {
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

// The status as waitpid gives it, or -1 if the host has reaped the child first.
static int wait_for_exit(process *child) {
    int status = -1;
    while (waitpid(child->id, &status, 0) < 0 && errno == EINTR)
        continue;
    reset(child);
    return status;
}

static int end_input_and_wait(process *child) {
    shutdown(child->input, SHUT_WR);
    while (child->log >= 0)
        read_log(child);
    return wait_for_exit(child);
}

static bool report_exit(process *child, int status, mote_error *error) {
    char how[80];
    if (status == -1)
        snprintf(how, sizeof how, "may have failed: the host's handling of SIGCHLD hid its status");
    else if (WIFSIGNALED(status))
        snprintf(how, sizeof how, "was ended by signal %d", WTERMSIG(status));
    else if (status != 0)
        snprintf(how, sizeof how, "failed with status %d", WEXITSTATUS(status));
    else
        snprintf(how, sizeof how, "stopped before the end of its input");

    int length = flatten_log_tail(child);
    return FAIL(error, MOTE_ERROR_SYSTEM, "%s %s%s%.*s", child->name, how, length ? ": " : "",
                length, child->log_tail);
}

// The log is read meanwhile, because a program that cannot write there would stop reading.
bool mote_process_feed(process *child, const void *bytes, size_t size, mote_error *error) {
    const char *at = bytes;
    while (size > 0) {
        struct pollfd ends[] = {{child->input, POLLOUT, 0}, {child->log, POLLIN, 0}};
        if (poll(ends, COUNT_OF(ends), -1) > 0 && ends[1].revents)
            read_log(child);

        ssize_t sent = send(child->input, at, size, MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent >= 0) {
            at += sent;
            size -= sent;
        } else if (errno != EAGAIN && errno != EINTR) {
            return report_exit(child, end_input_and_wait(child), error);
        }
    }
    return true;
}

bool mote_process_finish(process *child, mote_error *error) {
    int status = end_input_and_wait(child);
    return status == 0 || report_exit(child, status, error);
}

void mote_process_kill(process *child) {
    if (!child->id)
        return;

    kill(child->id, SIGKILL);
    wait_for_exit(child);
}
