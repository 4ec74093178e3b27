// Processes and signals on Linux, macOS and the like.
//
// The pipes are socket pairs. A write to a plain pipe whose reader has died raises SIGPIPE, and a
// library may not change how its host handles that; a socket can be told not to raise it.
#include "io/os/system.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <spawn.h>
#include <stdatomic.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MAX_ISOLATED_SECONDS 300

extern char **environ;

enum {
    PARENT_END,
    CHILD_END
};

// macOS cannot set the flag in the same step.
static bool open_pair(int ends[2]) {
#ifdef SOCK_CLOEXEC
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
#else
    return socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 &&
           fcntl(ends[0], F_SETFD, FD_CLOEXEC) == 0 && fcntl(ends[1], F_SETFD, FD_CLOEXEC) == 0;
#endif
}

static void close_if_open(intptr_t descriptor) {
    if (descriptor >= 0)
        close((int)descriptor);
}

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

int mote_os_start(os_process *child, const char *const *arguments) {
    int input[2] = {-1, -1};
    int log[2] = {-1, -1};
    pid_t id = 0;
    bool has_pipes =
        open_pair(input) && open_pair(log) && fcntl(input[PARENT_END], F_SETFL, O_NONBLOCK) == 0;
    int fault = has_pipes ? spawn(&id, arguments, input[CHILD_END], log[CHILD_END]) : errno;

    *child = (os_process){.id = fault ? 0 : id, .input = input[PARENT_END], .log = log[PARENT_END]};
    close_if_open(input[CHILD_END]);
    close_if_open(log[CHILD_END]);
    if (fault) {
        close_if_open(child->input);
        close_if_open(child->log);
    }
    return fault;
}

// Waits for more of the log, and keeps only its end.
static void read_log(os_process *child) {
    char fresh[sizeof child->log_tail];
    ssize_t size = read((int)child->log, fresh, sizeof fresh);
    if (size < 0 && errno == EINTR)
        return;
    if (size <= 0) {
        close((int)child->log);
        child->log = -1;
        return;
    }

    size_t kept = MIN(child->log_tail_size, sizeof fresh - size);
    memmove(child->log_tail, child->log_tail + child->log_tail_size - kept, kept);
    memcpy(child->log_tail + kept, fresh, size);
    child->log_tail_size = kept + size;
}

// The log is read meanwhile, because a program that cannot write there would stop reading.
bool mote_os_feed(os_process *child, const void *bytes, size_t size) {
    const char *at = bytes;
    while (size > 0) {
        struct pollfd ends[] = {{(int)child->input, POLLOUT, 0}, {(int)child->log, POLLIN, 0}};
        if (poll(ends, COUNT_OF(ends), -1) > 0 && ends[1].revents)
            read_log(child);

        ssize_t sent = send((int)child->input, at, size, MSG_NOSIGNAL);
        if (sent >= 0) {
            at += sent;
            size -= sent;
        } else if (errno != EAGAIN && errno != EINTR) {
            return false;
        }
    }
    return true;
}

void mote_os_kill(const os_process *child) {
    siginfo_t ignored;
    kill((pid_t)child->id, SIGKILL);
    while (waitid(P_PID, (id_t)child->id, &ignored, WEXITED | WNOWAIT) < 0 && errno == EINTR)
        continue;
}

void mote_os_end_input(os_process *child) {
    shutdown((int)child->input, SHUT_WR);
    while (child->log >= 0)
        read_log(child);
}

process_end mote_os_wait(os_process *child) {
    int status = -1;
    while (waitpid((pid_t)child->id, &status, 0) < 0 && errno == EINTR)
        continue;

    close_if_open(child->input);
    close_if_open(child->log);
    child->id = 0;
    if (status == -1)
        return (process_end){PROCESS_LOST, 0};
    return WIFSIGNALED(status) ? (process_end){PROCESS_SIGNALLED, WTERMSIG(status)}
                               : (process_end){PROCESS_EXITED, WEXITSTATUS(status)};
}

// Isolation

static void write_to_parent(void *stream, const void *bytes, size_t size) {
    if (fwrite(bytes, 1, size, stream) != size)
        _exit(1);
}

// The copy must not run the host's handlers, print to its terminal or leave a core file.
static _Noreturn void work_in_copy(os_work *work, const void *job, int result) {
    static const int endings[] = {SIGABRT, SIGALRM, SIGBUS,  SIGFPE,  SIGHUP,
                                  SIGILL,  SIGINT,  SIGPIPE, SIGSEGV, SIGTERM};
    sigset_t none;
    for (int i = 0; i < COUNT_OF(endings); i++)
        signal(endings[i], SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);

    close(STDERR_FILENO);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    alarm(MAX_ISOLATED_SECONDS);

    FILE *stream = fdopen(result, "wb");
    if (stream) {
        work(job, write_to_parent, stream);
        fflush(stream);
    }
    _exit(0);
}

int mote_os_isolate(os_work *work, const void *job, os_writer *receive, void *user) {
    int ends[2] = {-1, -1};
    pid_t id = open_pair(ends) ? fork() : -1;
    int fault = id < 0 ? errno : 0;
    if (id == 0) {
        close(ends[PARENT_END]);
        work_in_copy(work, job, ends[CHILD_END]);
    }

    close_if_open(ends[CHILD_END]);
    if (fault) {
        close_if_open(ends[PARENT_END]);
        return fault;
    }

    char bytes[16 << 10];
    for (ssize_t size; (size = read(ends[PARENT_END], bytes, sizeof bytes)) != 0;) {
        if (size > 0)
            receive(user, bytes, size);
        else if (errno != EINTR)
            break;
    }
    mote_os_wait(&(os_process){.id = id, .input = ends[PARENT_END], .log = -1});
    return 0;
}

long mote_os_process_id(void) {
    return getpid();
}

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

void mote_os_lock(void) {
    pthread_mutex_lock(&lock);
}

void mote_os_unlock(void) {
    pthread_mutex_unlock(&lock);
}

// The program

char **mote_os_begin_program(char **arguments) {
    return arguments;
}

// A signal handler may do almost nothing, so it wakes a thread.
static struct {
    atomic_bool has_come;
    int ends[2]; // for the thread, and for the handler
    int grace;
    void (*stop)(void);
} interrupt;

static void note_interrupt(int number) {
    (void)number;
    int interrupted_errno = errno;
    interrupt.has_come = true;
    send(interrupt.ends[1], "", 1, MSG_NOSIGNAL);
    errno = interrupted_errno;
}

static void *await_interrupts(void *unused) {
    for (struct pollfd end = {interrupt.ends[0], POLLIN, 0};;) {
        if (poll(&end, 1, -1) <= 0)
            continue;

        char notes[256];
        struct timespec left = {interrupt.grace / 1000, interrupt.grace % 1000 * 1000000L};
        while (nanosleep(&left, &left) != 0)
            continue;
        if (read(end.fd, notes, sizeof notes) <= 0)
            return unused;
        interrupt.stop();
    }
}

static void do_nothing(int number) {
    (void)number;
}

void mote_os_catch_interrupts(int grace, void (*stop)(void)) {
    pthread_t thread;
    interrupt.grace = grace;
    interrupt.stop = stop;
    if (!open_pair(interrupt.ends) || pthread_create(&thread, NULL, await_interrupts, NULL) != 0)
        return;
    pthread_detach(thread);

    struct sigaction action = {.sa_handler = note_interrupt, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);

    // Ctrl-C also ends a program that reads this one's messages, and the next message must not end
    // this one before it has tidied up. Unlike SIG_IGN, a handler is not passed on to children.
    sigaction(SIGPIPE, &(struct sigaction){.sa_handler = do_nothing, .sa_flags = SA_RESTART}, NULL);

    // Under nohup, the run must outlive its terminal.
    struct sigaction hang_up;
    if (sigaction(SIGHUP, NULL, &hang_up) == 0 && hang_up.sa_handler != SIG_IGN)
        sigaction(SIGHUP, &action, NULL);
}

bool mote_os_was_interrupted(void) {
    return interrupt.has_come;
}

bool mote_os_is_terminal(FILE *stream) {
    return isatty(fileno(stream));
}

double mote_os_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
