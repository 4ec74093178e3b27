// Races slime mould against plain C, and a reaction-diffusion step against ISPC and against itself
// with ten times the cells.
#include "plain_slime.h"
#include "support/engine.h"
#include "support/race.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SLIME PROJECT_ROOT "/bench/grids/slime.yaml"
#define GRAY_SCOTT PROJECT_ROOT "/bench/grids/gray_scott.yaml"
#define WARM_STEPS 60 // after which the agents have made their first veins
#define SIDE 1024

static float *copy_column(const engine *from, const char *system, const char *column) {
    size_t bytes = (size_t)mote_sim_points(from->sim, system)->count * sizeof(float);
    return memcpy(race_allocate(bytes), mote_sim_column(from->sim, system, column), bytes);
}

// The sum of the differences, over the sum of mote's values.
static double difference(const engine *from, const char *system, const char *column,
                         const float *peers) {
    const float *own = mote_sim_column(from->sim, system, column);
    double apart = 0;
    double sum = 0;
    for (int i = 0, count = mote_sim_points(from->sim, system)->count; i < count; i++) {
        apart += fabsf(own[i] - peers[i]);
        sum += own[i];
    }
    return apart / sum;
}

static plain_slime copy_slime(const engine *from) {
    const mote_points *points = mote_sim_points(from->sim, "mould");
    const float *headings = mote_sim_column(from->sim, "mould", "heading");
    plain_slime slime = {.agents = race_allocate((size_t)points->count * sizeof(agent)),
                         .count = points->count,
                         .scent = copy_column(from, "trail", "scent"),
                         .spare = copy_column(from, "trail", "scent")};
    for (int i = 0; i < slime.count; i++)
        slime.agents[i] = (agent){points->x[i], points->y[i], headings[i]};
    return slime;
}

static bool race_slime(void) {
    engine native, interpreter, threaded;
    engine_open(&native, (engine_options){.path = SLIME, .is_native = true});
    engine_open(&interpreter, (engine_options){.path = SLIME});
    engine_open(&threaded, (engine_options){.path = SLIME, .is_native = true, .threads = 2});
    for (int i = 0; i < WARM_STEPS; i++) {
        engine_step(&native);
        engine_step(&interpreter);
        engine_step(&threaded);
    }

    // Only their random turns differ.
    plain_slime plain = copy_slime(&native);
    engine_step(&native);
    plain_slime_step(&plain);
    race_demand(difference(&native, "trail", "scent", plain.scent) < 0.005, "the trails differ");

    contender runners[] = {{"mote, native", engine_step, &native, 0},
                           {"mote, interpreter", engine_step, &interpreter, 0},
                           {"mote, native, 2 threads", engine_step, &threaded, 0},
                           {"plain C", plain_slime_step, &plain, 0}};
    race("Slime mould, 1M agents on 1024 x 576", runners, 4, 5);
    bool met =
        race_at_least("native's speed over plain C's", runners[3].seconds / runners[0].seconds, 3);
    met &= race_at_least("the interpreter's speed over plain C's",
                         runners[3].seconds / runners[1].seconds, 3);

    free(plain.agents);
    free(plain.scent);
    free(plain.spare);
    engine_close(&native);
    engine_close(&interpreter);
    engine_close(&threaded);
    return met;
}

#ifdef HAS_ISPC
typedef void ispc_step(int side, float feed, float removal, const float *u, const float *v,
                       float *next_u, float *next_v);
ispc_step ispc_gray_scott_8, ispc_gray_scott_16;

typedef struct dish {
    ispc_step *step;
    float *columns[4]; // u and v, and then their spares
} dish;

static void step_dish(void *state) {
    dish *peer = state;
    float **at = peer->columns;
    peer->step(SIDE, 0.037f, 0.06f, at[0], at[1], at[2], at[3]);
    *peer = (dish){peer->step, {at[2], at[3], at[0], at[1]}};
}

static bool race_ispc(void) {
    engine native, interpreter;
    engine_open(&native, (engine_options){.path = GRAY_SCOTT, .is_native = true});
    engine_open(&interpreter, (engine_options){.path = GRAY_SCOTT});
    dish peers[] = {{ispc_gray_scott_8, {0}}, {ispc_gray_scott_16, {0}}};
    for (int i = 0; i < 8; i++)
        peers[i / 4].columns[i % 4] = copy_column(&native, NULL, i % 2 ? "v" : "u");

    engine_step(&native);
    for (int i = 0; i < 2; i++) {
        step_dish(&peers[i]);
        race_demand(difference(&native, NULL, "v", peers[i].columns[1]) < 1e-6,
                    "the dishes differ");
    }

    contender runners[] = {{"mote, native", engine_step, &native, 0},
                           {"mote, interpreter", engine_step, &interpreter, 0},
                           {"ISPC, 8 lanes", step_dish, &peers[0], 0},
                           {"ISPC, 16 lanes", step_dish, &peers[1], 0}};
    race("A Gray-Scott step on 1024 x 1024", runners, 4, 60);
    for (int i = 0; i < 8; i++)
        free(peers[i / 4].columns[i % 4]);
    engine_close(&native);
    engine_close(&interpreter);
    return race_at_most("native's time over ISPC's best",
                        runners[0].seconds / fmin(runners[2].seconds, runners[3].seconds), 1.2);
}
#else
static bool race_ispc(void) {
    race_heading("ISPC is not installed, so Gray-Scott is not raced against it");
    return true;
}
#endif

// Neither fits in a cache.
static bool race_sizes(void) {
    engine small, large;
    engine_open(&small, (engine_options){.path = GRAY_SCOTT,
                                         .is_native = true,
                                         .setting = "dish.grid.cells=[2000, 2000]"});
    engine_open(&large, (engine_options){.path = GRAY_SCOTT,
                                         .is_native = true,
                                         .setting = "dish.grid.cells=[8000, 5000]"});
    contender runners[] = {{"4M cells", engine_step, &small, 0},
                           {"40M cells", engine_step, &large, 0}};
    race("Gray-Scott, native, ten times the cells", runners, 2, 5);

    bool met = race_at_most("time", runners[1].seconds / runners[0].seconds, 12);
    met &= race_at_most("memory", (double)large.bytes / (double)small.bytes, 11);
    engine_close(&small);
    engine_close(&large);
    return met;
}

int main(void) {
    bool met = race_slime();
    met &= race_ispc();
    met &= race_sizes();
    return !met;
}
