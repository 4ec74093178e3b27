// An effect with births, deaths, drag and turbulence, in mote and in three.quarks.
#include "races.h"
#include "remote.h"
#include "support/engine.h"
#include "support/race.h"

#include <math.h>

// Longer than the longest life, so that deaths have caught up with births.
#define SETTLING_STEPS 160

static double mean_speed(const engine *ours) {
    int count = mote_sim_points(ours->sim, NULL)->count;
    const float *x = mote_sim_column(ours->sim, NULL, "vel.x");
    const float *y = mote_sim_column(ours->sim, NULL, "vel.y");
    const float *z = mote_sim_column(ours->sim, NULL, "vel.z");

    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += sqrtf(x[i] * x[i] + y[i] * y[i] + z[i] * z[i]);
    return sum / count;
}

// Their random numbers and noises differ, so the two can agree only in their statistics.
static void check(const engine *ours, remote *quarks) {
    double count = remote_ask(quarks, "count") / mote_sim_points(ours->sim, NULL)->count;
    double speed = remote_ask(quarks, "speed") / mean_speed(ours);
    race_demand(fabs(count - 1) < 0.02, "three.quarks has another number of points");
    race_demand(fabs(speed - 1) < 0.1, "the points of three.quarks have another mean speed");
}

bool race_embers(void) {
    engine native;
    engine interpreter;
    remote quarks;
    engine_open(&native, (engine_options){.path = EMBERS, .is_native = true});
    engine_open(&interpreter, (engine_options){.path = EMBERS});
    remote_open(&quarks, (const char *[]){"node", MOTE_PEERS "/quarks/quarks.mjs", NULL});

    contender runners[] = {{"mote, native", engine_step, &native, 0},
                           {"mote, interpreter", engine_step, &interpreter, 0},
                           {"three.quarks", remote_step, &quarks, 0}};
    for (int step = 0; step < SETTLING_STEPS; step++)
        for (int i = 0; i < 3; i++)
            runners[i].run(runners[i].state);
    check(&native, &quarks);

    race("Births, deaths, drag and turbulence, 100k points", runners, 3, 25);
    bool met = race_at_least("native's speed over three.quarks's",
                             runners[2].seconds / runners[0].seconds, 50);
    met &= race_at_least("the interpreter's speed over three.quarks's",
                         runners[2].seconds / runners[1].seconds, 30);

    remote_close(&quarks);
    engine_close(&native);
    engine_close(&interpreter);
    return met;
}
