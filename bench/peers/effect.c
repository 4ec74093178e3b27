// Effects with births and deaths, in mote, in mote's npm package, and in three.quarks.
#include "races.h"
#include "remote.h"
#include "support/engine.h"
#include "support/race.h"

#include <math.h>

// Longer than the longest life, so that deaths have caught up with births.
#define SETTLING_STEPS 190

static const char package[] = HERE "package.mjs";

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

static void open_package(remote *peer, const char *scene, const char *system, const char *threads) {
    remote_open(peer, (const char *[]){"node", package, scene, system, threads, NULL});
}

static void settle(const contender *runners, int count) {
    for (int step = 0; step < SETTLING_STEPS; step++)
        for (int i = 0; i < count; i++)
            runners[i].run(runners[i].state);
}

bool race_embers(void) {
    engine native, interpreter;
    remote alone, threaded, quarks;
    engine_open(&native, (engine_options){.path = EMBERS, .is_native = true});
    engine_open(&interpreter, (engine_options){.path = EMBERS});
    open_package(&alone, EMBERS, "embers", "1");
    open_package(&threaded, EMBERS, "embers", "2");
    remote_open(&quarks, (const char *[]){"node", MOTE_PEERS "/quarks/quarks.mjs", NULL});

    contender runners[] = {{"mote, native", engine_step, &native, 0},
                           {"mote, interpreter", engine_step, &interpreter, 0},
                           {"mote in Node", remote_step, &alone, 0},
                           {"mote in Node, 2 threads", remote_step, &threaded, 0},
                           {"three.quarks", remote_step, &quarks, 0}};
    settle(runners, 5);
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

// Phones, Macs and browsers have four lanes, as SSE2 does.
bool race_fountain(void) {
    enum {
        NATIVE,
        INTERPRETER,
        NARROW_NATIVE,
        NARROW_INTERPRETER,
        WASM,
        COUNT
    };
    engine engines[WASM];
    for (int i = 0; i < WASM; i++)
        engine_open(&engines[i],
                    (engine_options){.path = FOUNTAIN,
                                     .is_native = i == NATIVE || i == NARROW_NATIVE,
                                     .simd = i < NARROW_NATIVE ? MOTE_SIMD_AVX2 : MOTE_SIMD_SSE2});
    remote wasm;
    open_package(&wasm, FOUNTAIN, "sparks", "1");

    contender runners[COUNT] = {{"native", engine_step, &engines[NATIVE], 0},
                                {"interpreter", engine_step, &engines[INTERPRETER], 0},
                                {"native, SSE2", engine_step, &engines[NARROW_NATIVE], 0},
                                {"interpreter, SSE2", engine_step, &engines[NARROW_INTERPRETER], 0},
                                {"WebAssembly in Node", remote_step, &wasm, 0}};
    settle(runners, COUNT);
    check(&engines[NATIVE], &wasm, 0, 1e-6);

    race("The fountain, 112,000 sparks", runners, COUNT, 25);
    bool met = race_at_most("WebAssembly's time over native code's",
                            runners[WASM].seconds / runners[NATIVE].seconds, 2);
    race_figure("WebAssembly's time over the interpreter's",
                runners[WASM].seconds / runners[INTERPRETER].seconds, "x");
    met &= race_at_most("SSE2's time over AVX2's, as native code",
                        runners[NARROW_NATIVE].seconds / runners[NATIVE].seconds, 2);
    met &= race_at_most("the same in the interpreter",
                        runners[NARROW_INTERPRETER].seconds / runners[INTERPRETER].seconds, 2);

    remote_close(&wasm);
    for (int i = 0; i < WASM; i++)
        engine_close(&engines[i]);
    return met;
}
