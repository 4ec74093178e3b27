// Races a fluid's substep and a flock's step against a plain C cell list, on one thread, and then
// against themselves with ten times the points. An argument, "fluid" or "boids", picks one.
#include "cell_list.h"
#include "support/race.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPACING 0.5f // a boid finds about 33 neighbours, and a point of the fluid 24
#define BOID_RADIUS 1.0f

typedef struct field {
    bool is_fluid;
    mote_cloud cloud;
    float *memory;
    float *ours[3];
    float *theirs[3];
    mote_grid *grid;
    cell_list *list;
} field;

static float draw(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (float)(*state >> 40) * 0x1p-24f;
}

// Boids lie at random, and a fluid on a shaken lattice. The rows are in no order, as after mixing.
static void scatter(float *columns, int count, int width, bool is_fluid) {
    uint64_t state = 1;
    for (int i = 0; i < count; i++) {
        int row = (int)((double)draw(&state) * (i + 1));
        for (int k = 0, site = i; k < 3; k++, site /= width) {
            float *position = columns + k * count;
            position[i] = row < i ? position[row] : 0;
            position[row] = SPACING * (is_fluid ? (float)(site % width) + 0.6f * draw(&state)
                                                : (float)width * draw(&state));
            columns[(3 + k) * count + i] = draw(&state) - 0.5f;
        }
    }
}

static field make_field(mote_context *context, int count, bool is_fluid) {
    mote_error error;
    int width = (int)ceil(cbrt(count));
    float side = (float)width * SPACING;
    field made = {.is_fluid = is_fluid,
                  .cloud.count = count,
                  .memory = race_allocate(count * sizeof(float[12])),
                  .grid = mote_grid_create(context, count, 0, &error),
                  .list = cell_list_create(count, (const float[]){side, side, side},
                                           is_fluid ? FLUID_REACH * SPACING : BOID_RADIUS)};
    race_require(made.grid, &error);

    scatter(made.memory, count, width, is_fluid);
    for (int k = 0; k < 3; k++) {
        made.cloud.position[k] = made.memory + k * count;
        made.cloud.velocity[k] = made.memory + (3 + k) * count;
        made.ours[k] = made.memory + (6 + k) * count;
        made.theirs[k] = made.memory + (9 + k) * count;
    }
    return made;
}

static void free_field(const field *f) {
    mote_grid_destroy(f->grid);
    cell_list_destroy(f->list);
    free(f->memory);
}

static mote_fluid_desc water(void) {
    mote_fluid_desc desc = mote_fluid_defaults();
    desc.spacing = SPACING;
    return desc;
}

static void run_ours(void *state) {
    const field *f = state;
    mote_fluid_desc fluid = water();
    mote_error error;
    race_require(f->is_fluid
                     ? mote_push_fluid(f->grid, &fluid, &f->cloud, 0.01f, f->ours, NULL, &error)
                     : mote_steer_boids(f->grid, NULL, &f->cloud, NULL, f->ours, &error),
                 &error);
}

static void run_theirs(void *state) {
    const field *f = state;
    mote_fluid_desc fluid = water();
    mote_boids_desc rules = mote_boids_defaults();
    if (f->is_fluid)
        cell_list_fluid(f->list, &fluid, &f->cloud, f->theirs);
    else
        cell_list_boids(f->list, &rules, &f->cloud, f->theirs);
}

// The root mean square of the difference, over that of the peer's result.
static double disagreement(const field *f) {
    double difference = 0;
    double size = 0;
    for (int k = 0; k < 3; k++) {
        for (int i = 0; i < f->cloud.count; i++) {
            difference += pow(f->ours[k][i] - f->theirs[k][i], 2);
            size += pow(f->theirs[k][i], 2);
        }
    }
    return sqrt(difference / size);
}

static bool run_race(mote_context *context, const char *title, int count, bool is_fluid) {
    field few = make_field(context, count, is_fluid);
    field many = make_field(context, 10 * count, is_fluid);
    contender contenders[] = {{"mote", run_ours, &few, 0},
                              {"plain C cell list", run_theirs, &few, 0},
                              {"mote, with ten times the points", run_ours, &many, 0}};
    race(title, contenders, 3, 8);

    double ours = contenders[0].seconds;
    bool met = race_at_least("speed over the cell list", contenders[1].seconds / ours, 4);
    met &= race_at_most("time for ten times the points", contenders[2].seconds / ours, 13);
    printf("  the accelerations differ from the cell list's by %.2g\n", disagreement(&few));
    race_demand(disagreement(&few) < 0.005, "mote and the cell list disagree");

    free_field(&few);
    free_field(&many);
    return met;
}

int main(int argc, char **argv) {
    mote_error error;
    mote_context_desc desc = race_context_desc(1);
    mote_context *context = mote_context_create(&desc, &error);
    race_require(context, &error);

    bool met = true;
    if (argc < 2 || strcmp(argv[1], "boids") != 0)
        met &= run_race(context, "A 3D fluid's substep, 50,000 points", 50000, true);
    if (argc < 2 || strcmp(argv[1], "fluid") != 0)
        met &= run_race(context, "A flock's step, 100,000 boids", 100000, false);
    mote_context_destroy(context);
    return !met;
}
