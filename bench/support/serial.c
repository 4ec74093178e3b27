// Measures the share of a step that would not spread over 16 cores.
#include "support/serial.h"

#include "mote/profile.h"
#include "support/engine.h"
#include "support/race.h"

#include <stdio.h>
#include <time.h>

#define MAX_PERCENT 3

static double parallel_seconds;
static long jobs;
static long narrow_jobs; // with fewer chunks than cores

static double thread_clock(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

// It stands still during parallel work.
static double serial_clock(void) {
    return thread_clock() - parallel_seconds;
}

static void run_tasks(void *user, mote_task *task, void *argument, int count) {
    (void)user;
    double start = thread_clock();
    for (int i = 0; i < count; i++)
        task(argument, i);

    double parallel_fraction = (1 - 1.0 / count) / (1 - 1.0 / SERIAL_CORES);
    parallel_seconds += parallel_fraction * (thread_clock() - start);
    jobs++;
    narrow_jobs += count < SERIAL_CORES;
}

void serial_use(mote_context_desc *desc) {
    desc->threads = SERIAL_CORES;
    desc->run_tasks = run_tasks;
}

bool race_serial_share(const char *what, void (*step)(void *state), void *state, int steps) {
    parallel_seconds = 0;
    jobs = narrow_jobs = 0;
    double start = thread_clock();
    for (int i = 0; i < steps; i++)
        step(state);
    double seconds = thread_clock() - start;

    bool met = race_percent_at_most(what, 100 * (1 - parallel_seconds / seconds), MAX_PERCENT);
    printf("    a step takes %.3f ms, in %.1f jobs, of which %.1f have too few chunks\n",
           1e3 * seconds / steps, (double)jobs / steps, (double)narrow_jobs / steps);
    return met;
}

static void print_parts(engine *scene, int steps) {
    mote_error error;
    race_require(mote_sim_profile(scene->sim, serial_clock, &error), &error);
    double start = thread_clock();
    for (int i = 0; i < steps; i++)
        engine_step(scene);
    double seconds = thread_clock() - start;

    const mote_cost *cost;
    for (int i = 0; (cost = mote_sim_cost(scene->sim, i)); i++)
        printf("    %6.2f%%  %s: %s\n", 100 * cost->seconds / seconds, cost->system, cost->name);
}

bool race_serial_scene(const char *what, const char *path, double start, int steps) {
    engine scene;
    mote_error error;
    engine_open(&scene, (engine_options){.path = path, .is_native = true, .times_jobs = true});
    race_require(mote_sim_seek(scene.sim, start, &error), &error);

    bool met = race_serial_share(what, engine_step, &scene, steps);
    print_parts(&scene, steps);
    engine_close(&scene);
    return met;
}
