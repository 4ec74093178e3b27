// All that mote asks of the operating system, besides threads. posix/ and windows/ implement it.
//
// Paths and arguments are UTF-8. A call that returns an int gives 0, or an errno value.
#pragma once

#include "base/common.h"

#include <stdio.h>

#define OS_PATH_SIZE 4096

// Files

typedef enum file_kind {
    FILE_MISSING,
    FILE_REGULAR,
    FILE_FOLDER,
    FILE_SPECIAL, // a pipe or a device
} file_kind;

typedef struct file_status {
    file_kind kind;
    uint64_t size;
    int64_t modified;       // in the system's own ticks, so only for comparing
    uint64_t device, index; // the same for every name of one file
    bool is_writable;
    bool is_private; // it is this user's, and nobody else may write to it
    int permissions; // for mote_os_create
} file_status;

#define DEFAULT_PERMISSIONS 0666

// Follows symbolic links. On failure, `status` is zeroed.
int mote_os_status(const char *path, file_status *status);

static inline bool is_same_file(const file_status *a, const file_status *b) {
    return a->kind != FILE_MISSING && a->kind == b->kind && a->device == b->device &&
           a->index == b->index;
}

// The absolute path, with "/" between its folders, and with no link, "." or "..". The file and its
// folders need not exist.
int mote_os_resolve(const char *path, char resolved[OS_PATH_SIZE]);

// Whether the path names another computer, to which even a look would send the user's credentials.
bool mote_os_is_remote(const char *path);

// Both are binary, and a child process does not inherit them. The first reads. The second reads and
// writes a new file, and gives EEXIST if the name is taken.
int mote_os_open(const char *path, FILE **stream);
int mote_os_create(const char *path, int permissions, FILE **stream);
int mote_os_seek(FILE *stream, int64_t offset);

// Replaces any file at `to`, in one step.
int mote_os_rename(const char *from, const char *to);
int mote_os_remove(const char *path);

// The folder for this user's caches. ENOENT if the environment names none.
int mote_os_cache_folder(char path[OS_PATH_SIZE]);
int mote_os_make_private_folder(const char *path);

void mote_os_describe_error(int code, char *text, size_t size);

// Memory

// The bytes that this process can still fill. UINT64_MAX where an allocation that cannot be filled
// simply fails, or the system does not say.
uint64_t mote_os_memory_left(void);

// The same on POSIX, for tests: /proc and /sys are in the folder `root`.
uint64_t mote_os_memory_left_under(const char *root);

// Shared libraries

// NULL on failure, with the cause in `fault`.
void *mote_os_load_library(const char *path, char *fault, size_t size);
void *mote_os_find_symbol(void *library, const char *name);
void mote_os_unload_library(void *library);

// What machine code must be built for, such as "Linux x86_64".
void mote_os_describe_machine(char *text, size_t size);

// Processes

typedef struct os_process {
    intptr_t id;        // 0 if it is not running
    intptr_t input;     // our end of its standard input
    intptr_t log;       // its standard output and error
    char log_tail[300]; // the end of what it wrote there
    size_t log_tail_size;
} os_process;

typedef struct process_end {
    enum {
        PROCESS_EXITED,
        PROCESS_SIGNALLED,
        PROCESS_LOST, // the host collected its status first
    } cause;
    int number; // the exit status, or the signal
} process_end;

// Runs a program from the PATH, with no shell. The last argument is NULL.
int mote_os_start(os_process *child, const char *const *arguments);

// False if the program has stopped reading.
bool mote_os_feed(os_process *child, const void *bytes, size_t size);

// Returns once the process has stopped. Any thread may call this; mote_os_wait must still follow.
void mote_os_kill(const os_process *child);

// Ends the program's input, and waits for the end of its log. mote_os_wait follows.
void mote_os_end_input(os_process *child);
process_end mote_os_wait(os_process *child);

// Runs `work`, and passes what it writes to `receive`. Where the system can fork, a crash or a hang
// in `work` ends only a copy of this process, and shows as output that stops early.
typedef void os_writer(void *user, const void *bytes, size_t size);
typedef void os_work(const void *job, os_writer *write, void *user);
int mote_os_isolate(os_work *work, const void *job, os_writer *receive, void *user);

long mote_os_process_id(void);

// One lock for the whole process.
void mote_os_lock(void);
void mote_os_unlock(void);

// For the program. A library must leave these to its host.

// Sets up the console, and returns the arguments of main as UTF-8.
char **mote_os_begin_program(char **arguments);

// Catches Ctrl-C, and the requests to end that the system or a closing terminal sends. `stop` is
// called on another thread, `grace` milliseconds later. Repeats within that time count as one.
void mote_os_catch_interrupts(int grace, void (*stop)(void));
bool mote_os_was_interrupted(void);

bool mote_os_is_terminal(FILE *stream);
double mote_os_seconds(void);
