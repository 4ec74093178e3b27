// What the module and its JavaScript give each other, beyond mote's public API and gpu.h.
#pragma once

#include "mote/base.h"

#define IMPORT(name) __attribute__((import_module("mote"), import_name(#name))) name

// These two are mote_context_desc's `warn` and `read_file`.
void IMPORT(host_warn)(void *user, const mote_error *warning);
int64_t IMPORT(host_read_file)(void *user, const char *path, void *to, size_t room);

typedef struct host_picture {
    int width, height;
    const uint8_t *pixels; // RGBA from the top down, until the load ends; or NULL
    const char *fault;     // if so, why
} host_picture;

void IMPORT(host_decode_picture)(const void *file, size_t size, host_picture *picture);

// The arguments are those of data/lettering.h. `file` is NULL for an installed font.
void IMPORT(host_draw_text)(const char *text, const char *font, const void *file, size_t size,
                            int em, int line_height, float align, host_picture *picture);

double IMPORT(host_seconds)(void);

// Calls mote_web_work, and returns its result; or false, if host_escape is called meanwhile.
bool IMPORT(host_catch)(bool (*work)(void *job), void *job);
_Noreturn void IMPORT(host_escape)(void);
bool mote_web_work(bool (*work)(void *job), void *job);

// context.c

// All threads but the caller's must call mote_web_run_worker, each in an instance of its own.
mote_context *mote_web_create_context(int threads, mote_error *error);

// For mote_sim_profile.
double (*mote_web_clock(void))(void);

// tasks.c

void mote_web_run_tasks(void *user, mote_task *task, void *argument, int count);

// Stops the workers, and returns the number of the team that takes their place.
int mote_web_replace_workers(void);

// Runs tasks until its team is replaced or stopped.
void mote_web_run_worker(int team);

// After this, a call that is waiting for tasks traps. A worker that has trapped calls it
// too.
void mote_web_stop_workers(void);
