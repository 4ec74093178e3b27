// An effect with births, deaths, drag and turbulence, in mote, in mote's npm package, and in
// three.quarks.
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

// three.quarks has other random numbers and noises, so it can agree only in its statistics.
static void check(const engine *ours, remote *other, double count_error, double speed_error) {
    double count = remote_ask(other, "count") / mote_sim_points(ours->sim, NULL)->count;
    double speed = remote_ask(other, "speed") / mean_speed(ours);
    race_demand(fabs(count - 1) <= count_error, "a peer in Node has another number of points");
    race_demand(fabs(speed - 1) <= speed_error, "the points of a peer have another mean speed");
}

bool race_embers(void) {
    static const char package[] = PROJECT_ROOT "/bench/peers/package.mjs";
    engine native, interpreter;
    remote alone, threaded, quarks;
    engine_open(&native, (engine_options){.path = EMBERS, .is_native = true});
    engine_open(&interpreter, (engine_options){.path = EMBERS});
    remote_open(&alone, (const char *[]){"node", package, "1", NULL});
    remote_open(&threaded, (const char *[]){"node", package, "2", NULL});
    remote_open(&quarks, (const char *[]){"node", MOTE_PEERS "/quarks/quarks.mjs", NULL});

    contender runners[] = {{"mote, native", engine_step, &native, 0},
                           {"mote, interpreter", engine_step, &interpreter, 0},
                           {"mote in Node", remote_step, &alone, 0},
                           {"mote in Node, 2 threads", remote_step, &threaded, 0},
                           {"three.quarks", remote_step, &quarks, 0}};
    for (int step = 0; step < SETTLING_STEPS; step++)
        for (int i = 0; i < 5; i++)
            runners[i].run(runners[i].state);
    check(&native, &alone, 0, 1e-6);
    check(&native, &threaded, 0, 1e-6);
    check(&native, &quarks, 0.02, 0.1);

    race("Births, deaths, drag and turbulence, 100k points", runners, 5, 25);
    double theirs = runners[4].seconds;
    bool met = race_at_least("native's speed over three.quarks's", theirs / runners[0].seconds, 50);
    met &= race_at_least("the interpreter's speed over three.quarks's", theirs / runners[1].seconds,
                         30);
    met &= race_at_least("the speed in Node over three.quarks's", theirs / runners[2].seconds, 40);
    met &= race_at_least("the same on 2 threads", theirs / runners[3].seconds, 40);

    remote_close(&quarks);
    remote_close(&threaded);
    remote_close(&alone);
    engine_close(&native);
    engine_close(&interpreter);
    return met;
}
