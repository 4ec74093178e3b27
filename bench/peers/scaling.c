// How a step's time and memory grow with the points, and how much its time varies.
#include "columns.h"
#include "races.h"
#include "support/race.h"

#include <stdio.h>
#include <stdlib.h>

#define TIMED_STEPS 1000

static void open_orbit(engine *opened, int count, engine_options options) {
    char setting[64];
    snprintf(setting, sizeof setting, "points.sphere.count=%d", count);
    options.path = ORBIT;
    options.setting = setting;
    engine_open(opened, options);
}

bool race_limit(void) {
    engine native;
    open_orbit(&native, 10000000, (engine_options){.is_native = true});
    columns limit = columns_copy(&native, &ispc_touch);
    columns ispc = columns_copy(&native, &ispc_orbit);

    contender runners[] = {{"mote, native", engine_step, &native, 0},
                           {"ISPC", columns_step, &ispc, 0},
                           {"reading and writing alone", columns_step, &limit, 0}};
    race("Orbit shader, 10M points", runners, 3, 20);
    bool met = race_at_most("native's time over the limit's",
                            runners[0].seconds / runners[2].seconds, 1.15);

    free(limit.words);
    free(ispc.words);
    engine_close(&native);
    return met;
}

static void race_size(int count) {
    engine engines[4];
    contender runners[] = {{"interpreter", engine_step, &engines[0], 0},
                           {"interpreter, 2 threads", engine_step, &engines[1], 0},
                           {"native", engine_step, &engines[2], 0},
                           {"native, 2 threads", engine_step, &engines[3], 0}};
    for (int i = 0; i < 4; i++)
        open_orbit(&engines[i], count, (engine_options){.threads = 1 + i % 2, .is_native = i > 1});

    char title[64];
    snprintf(title, sizeof title, "Scaling: %d", count);
    race(title, runners, 4, 4 + 30000000 / (count + 100000));
    race_figure("memory", (double)engines[0].bytes / count, "bytes a point");

    for (int i = 0; i < 4; i++)
        engine_close(&engines[i]);
}

static bool race_tenfold(void) {
    engine few;
    engine many;
    open_orbit(&few, 3000000, (engine_options){.is_native = true});
    open_orbit(&many, 30000000, (engine_options){.is_native = true});

    contender runners[] = {{"3M points", engine_step, &few, 0},
                           {"30M points", engine_step, &many, 0}};
    race("Orbit shader, native, ten times the points", runners, 2, 12);
    bool met = race_at_most("time", runners[1].seconds / runners[0].seconds, 11);
    met &= race_at_most("memory", (double)many.bytes / (double)few.bytes, 11);

    engine_close(&few);
    engine_close(&many);
    return met;
}

bool race_scaling(void) {
    static const int counts[] = {1000, 10000, 100000, 1000000, 3000000, 10000000, 30000000};
    for (size_t i = 0; i < sizeof counts / sizeof *counts; i++)
        race_size(counts[i]);
    return race_tenfold();
}

static int by_value(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void time_steps(const char *title, const char *path, int threads) {
    static double seconds[TIMED_STEPS];
    engine ours;
    mote_error error;
    engine_open(&ours, (engine_options){.path = path, .threads = threads, .is_native = true});
    race_require(mote_sim_seek(ours.sim, 3, &error), &error);

    for (int i = 0; i < TIMED_STEPS; i++) {
        double start = race_clock();
        engine_step(&ours);
        seconds[i] = race_clock() - start;
    }
    qsort(seconds, TIMED_STEPS, sizeof *seconds, by_value);

    race_heading(title);
    race_figure("median", 1e3 * seconds[TIMED_STEPS / 2], "ms");
    race_figure("99th percentile", 1e3 * seconds[TIMED_STEPS * 99 / 100 - 1], "ms");
    engine_close(&ours);
}

bool race_steadiness(void) {
    time_steps("1,000 native steps of the 100k points with births and deaths", EMBERS, 1);
    time_steps("1,000 native steps of the swarm on 2 threads", SWARM, 2);
    return true;
}
