// What the commands share: exit statuses, messages and options.
#pragma once

#include "io/os/path.h"
#include "io/os/system.h"
#include "mote/catalog.h"
#include "mote/scene.h"

enum {
    EXIT_OK,
    EXIT_FAILED,
    EXIT_USAGE
};

// messages.c

// Each prints to standard error, and returns the exit status.
int report(const mote_error *error);
int fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
int misuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

// A warning from the program itself, not from the library.
void print_cli_warning(const char *format, ...) __attribute__((format(printf, 1, 2)));

// Shows a bar, if standard error is a terminal. Messages clear it before they print.
void show_progress(long long done, long long total, double elapsed_seconds);
void clear_progress(void);

// interrupts.c

// After Ctrl-C, a run that is between frames has a moment to stop by itself. Then the program
// removes its temporary files and ends, wherever it is.
void catch_interrupts(void);

// From now on, the first interrupt leaves the run as long as it needs to save its checkpoint.
void await_checkpoint(void);

// options.c

#define MAX_REPEATS 64

typedef struct text_list {
    const char *items[MAX_REPEATS];
    int count;
} text_list;

typedef enum option_kind {
    OPTION_FLAG,    // bool
    OPTION_TEXT,    // const char *
    OPTION_TEXTS,   // text_list
    OPTION_INTEGER, // long long
    OPTION_NUMBER,  // double
    OPTION_SIZE,    // int[2], written WxH
} option_kind;

typedef struct option {
    const char *name; // "--steps"
    const char *value_name;
    const char *help;
    option_kind kind;
    void *target;
    double min;
    double max;
} option;

typedef struct command command;

// Reads the arguments after a command's name. `options` ends with a zeroed one, and there may be
// one operand. Returns false when the program should exit with `*status`: after --help, or a usage
// error.
bool read_options(const command *self, char **arguments, const option *options,
                  const char **operand, int *status);

// The name nearest to a mistyped one, as `; did you mean NAME?`, or "". `names` has a stride of
// `size` bytes, and ends with NULL.
const char *suggest_name(const char *wrong, const void *names, size_t size);

// session.c

// The options that say what to load, and what to run it on.
typedef struct scene_options {
    const char *path;
    const char *folder;
    text_list settings;
    long long seed;
    long long threads;
    const char *simd;
    const char *backend;
    bool tracks_motion;
} scene_options;

#define SCENE_OPTIONS_DEFAULT \
    { .seed = MOTE_SCENE_SEED, .simd = "best", .backend = "cpu" }

// clang-format off
#define LOAD_OPTIONS(o) \
    {"--set", "PATH=VALUE", "change the scene; PATH is SYSTEM.OPERATOR.PARAMETER", OPTION_TEXTS, &(o).settings, 0, 0}, \
    {"--folder", "DIR", "a folder that the scene may read, besides its own", OPTION_TEXT, &(o).folder, 0, 0}

#define SCENE_OPTIONS(o) \
    LOAD_OPTIONS(o), \
    {"--seed", "S", "use this seed in place of the scene's", OPTION_INTEGER, &(o).seed, 0, UINT32_MAX}, \
    {"--threads", "N", "default: one for each core", OPTION_INTEGER, &(o).threads, 1, 256}, \
    {"--simd", "SET", "scalar, sse2, avx2, avx512 or neon; all give the same result", OPTION_TEXT, &(o).simd, 0, 0}, \
    {"--backend", "NAME", "cpu; native, to use the C compiler; gpu, gl or webgpu", OPTION_TEXT, &(o).backend, 0, 0}
// clang-format on

typedef struct session {
    mote_context *context;
    mote_effect *effect;
    mote_sim *sim;
    struct mote_gl *gl; // for --backend gpu; made with the first sim, unless it is set before

    // For the context, and all optional. Without `warn`, warnings are printed.
    void *user;
    void (*warn)(void *user, const mote_error *warning);
    void (*reading)(void *user, const char *path);
} session;

// Each returns an exit status. Close the session even after a failure.
int open_context(session *s, long long threads, mote_simd simd);
int open_scene(session *s, const scene_options *options);
int open_sim(session *s, const scene_options *options, bool interpolate);
void close_session(session *s);

// Calls `use` with the built-in operators, and returns its exit status.
int with_catalog(int (*use)(const mote_catalog *catalog, const void *argument),
                 const void *argument);

// For a command that loads more than once, in a context that is open.
bool load_scene(session *s, const scene_options *options, mote_error *error);
bool create_sim(session *s, const scene_options *options, bool interpolate, mote_error *error);
void close_scene(session *s);

// gpu.c

static inline bool wants_gpu(const scene_options *options) {
    const char *name = options->backend;
    return strcmp(name, "gpu") == 0 || strcmp(name, "gl") == 0 || strcmp(name, "webgpu") == 0;
}

mote_sim *create_gpu_sim(session *s, const char *backend, const mote_sim_desc *desc,
                         mote_error *error);
void close_gpu(session *s);

// Reports what went wrong on the device, if anything did.
int finish_on_gpu(const session *s);

// After that: a system's count and totals, with no read-back of its particles.
int read_gpu_totals(const session *s, const char *system, mote_points *counted);
void print_gpu_plan(const mote_effect *effect, int system);

// Prints the steps' times, and returns their sum.
int bench_on_gpu(const session *s, long long steps, double *seconds);

// The commands, each in a file of its name.

struct command {
    const char *name;
    const char *operand;
    const char *help;
    int (*run)(const command *self, char **arguments);
};

int run_command(const command *self, char **arguments);
int view_command(const command *self, char **arguments); // in app/viewer
int new_command(const command *self, char **arguments);
int check_command(const command *self, char **arguments);
int schema_command(const command *self, char **arguments);
int ops_command(const command *self, char **arguments);
int bake_command(const command *self, char **arguments);
int bench_command(const command *self, char **arguments);
int noise_command(const command *self, char **arguments);
