// Times a step of examples/dam_break.yaml against the plain C cell list, and measures how far its
// water is compressed.
#include "neighbours/cell_list.h"
#include "support/engine.h"
#include "support/race.h"

#include "mote/snapshot.h"

#include <math.h>
#include <stdlib.h>

#define SCENE PROJECT_ROOT "/examples/dam_break.yaml"
#define STEPS 180
#define TIMED_STEP 60 // the water is climbing the far wall

// A moment of the scene, and a substep of the cell list on the same points.
typedef struct moment {
    engine *dam;
    void *snapshot;
    size_t size;

    mote_fluid_desc fluid;
    mote_cloud cloud;
    float *memory;
    float *acceleration[3];
    cell_list *list;
} moment;

static const float *column(const engine *dam, const char *name) {
    return mote_sim_column(dam->sim, "water", name);
}

static double mean_compression(const engine *dam) {
    int count = mote_sim_points(dam->sim, "water")->count;
    const float *density = column(dam, "density");
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += fmaxf(density[i] - 1, 0);
    return sum / count;
}

static void read_parameter(const engine *dam, const char *name, float *values, int count) {
    mote_error error;
    race_require(mote_sim_get(dam->sim, name, values, count, &error), &error);
}

// The cell list's box starts at 0.
static moment capture(engine *dam) {
    static const char *const names[] = {"P.x", "P.y", "P.z", "vel.x", "vel.y", "vel.z"};
    int count = mote_sim_points(dam->sim, "water")->count;
    size_t room = mote_sim_snapshot_limit(dam->sim);
    moment now = {.dam = dam,
                  .snapshot = race_allocate(room),
                  .fluid = mote_fluid_defaults(),
                  .cloud.count = count,
                  .memory = race_allocate(count * sizeof(float[9]))};

    mote_error error;
    now.size = mote_sim_save(dam->sim, now.snapshot, room, &error);
    race_require(now.size > 0, &error);
    read_parameter(dam, "water.fluid.spacing", &now.fluid.spacing, 1);
    read_parameter(dam, "water.fluid.sound_speed", &now.fluid.sound_speed, 1);
    read_parameter(dam, "water.fluid.tank_min", now.fluid.tank_min, 3);

    float size[3] = {0};
    for (int k = 0; k < 3; k++) {
        float *position = now.memory + k * count;
        float *velocity = now.memory + (3 + k) * count;
        const float *own_position = column(dam, names[k]);
        const float *own_velocity = column(dam, names[3 + k]);
        for (int i = 0; i < count; i++) {
            position[i] = own_position[i] - now.fluid.tank_min[k];
            velocity[i] = own_velocity[i];
            size[k] = fmaxf(size[k], position[i]);
        }
        now.cloud.position[k] = position;
        now.cloud.velocity[k] = velocity;
        now.acceleration[k] = now.memory + (6 + k) * count;
    }
    now.list = cell_list_create(count, size, FLUID_REACH * now.fluid.spacing);
    return now;
}

static void step_again(void *state) {
    const moment *now = state;
    mote_error error;
    race_require(mote_sim_restore(now->dam->sim, now->snapshot, now->size, &error), &error);

    double start = race_clock();
    engine_step(now->dam);
    race_own_time(race_clock() - start);
}

static void run_cell_list(void *state) {
    const moment *now = state;
    cell_list_fluid(now->list, &now->fluid, &now->cloud, now->acceleration);
}

int main(void) {
    engine dam;
    engine_open(&dam, (engine_options){.path = SCENE, .threads = 2});
    moment timed = {0};
    double compression = 0;
    for (int step = 1; step <= STEPS; step++) {
        engine_step(&dam);
        compression += mean_compression(&dam) / STEPS;
        if (step == TIMED_STEP)
            timed = capture(&dam);
    }

    contender contenders[] = {{"mote, a step on two threads", step_again, &timed, 0},
                              {"plain C cell list, one substep", run_cell_list, &timed, 0}};
    race("The dam break, 42,240 points", contenders, 2, 20);
    bool met = race_at_most("a step's time over the cell list's substep",
                            contenders[0].seconds / contenders[1].seconds, 1.0);
    met &= race_percent_at_most("mean compression over 3 s", 100 * compression, 0.955);

    cell_list_destroy(timed.list);
    free(timed.memory);
    free(timed.snapshot);
    engine_close(&dam);
    return !met;
}
