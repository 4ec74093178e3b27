// Races the built-in solvers against kernels that loop over neighbours, on one thread. The boids do
// equal work. The other kernels leave out some of their solver's.
#include "support/engine.h"
#include "support/race.h"

#include <math.h>
#include <stdio.h>

#define SCENES(name) FOLDER "/" name ".yaml", FOLDER "/" name "_kernel.yaml"

typedef struct loop_case {
    const char *title;
    const char *solver;
    const char *kernel;
    bool is_equal_work;
} loop_case;

static const loop_case cases[] = {
    {"Boids as a kernel, 100,000 points", SCENES("flock"), true},
    {"A fluid's density alone as a kernel, 100,000 points", SCENES("fluid"), false},
    {"Grains' contacts as a kernel, 100,000 points", SCENES("grains"), false},
};

static const float *velocities(const engine *of) {
    return mote_sim_column(of->sim, "points", "vel.x");
}

// After a step of each: the root mean square of their difference, over that of what the step did.
static double disagreement(engine *solver, engine *kernel) {
    double change = 0;
    double difference = 0;
    engine_step(solver);
    for (int i = 0; i < mote_sim_points(solver->sim, "points")->count; i++)
        change += pow(velocities(solver)[i] - velocities(kernel)[i], 2);

    engine_step(kernel);
    for (int i = 0; i < mote_sim_points(solver->sim, "points")->count; i++)
        difference += pow(velocities(solver)[i] - velocities(kernel)[i], 2);
    return sqrt(difference / change);
}

static bool run_case(const loop_case *each) {
    engine engines[4];
    for (int i = 0; i < 4; i++)
        engine_open(&engines[i], (engine_options){.path = i % 2 ? each->kernel : each->solver,
                                                  .is_native = i >= 2});
    for (int i = 0; each->is_equal_work && i < 4; i += 2)
        race_demand(disagreement(&engines[i], &engines[i + 1]) < 0.001,
                    "the kernel and the solver disagree");

    contender contenders[] = {{"solver", engine_step, &engines[0], 0},
                              {"kernel", engine_step, &engines[1], 0},
                              {"solver, native", engine_step, &engines[2], 0},
                              {"kernel, native", engine_step, &engines[3], 0}};
    race(each->title, contenders, 4, 8);
    race_figure("time over the solver's", contenders[1].seconds / contenders[0].seconds, "x");

    bool met = true;
    double native = contenders[3].seconds / contenders[2].seconds;
    if (each->is_equal_work)
        met = race_at_most("native time over the solver's", native, 1.5);
    else
        race_figure("native time over the solver's", native, "x");

    for (int i = 0; i < 4; i++)
        engine_close(&engines[i]);
    return met;
}

int main(void) {
    bool met = true;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        met &= run_case(&cases[i]);
    return !met;
}
