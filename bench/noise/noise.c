// Races the noise against stb_perlin on one thread. Every job has a million samples, so its
// milliseconds are also nanoseconds a sample.
#include "mote/noise.h"
#include "mote/math/random.h"

#include "stb_peer.h"
#include "support/race.h"

#include <stdio.h>

#define SIDE 1000
#define COUNT (SIDE * SIDE)
#define GRID_STEP (1.0f / 20)
#define GRID_Z 0.37f
#define ROUNDS 5

static float coordinates[4][COUNT];
static float results[4 * COUNT];

static void run_stb_scattered(void *unused) {
    (void)unused;
    stb_scattered(coordinates[0], coordinates[1], coordinates[2], COUNT, results);
}

static void run_stb_grid(void *unused) {
    (void)unused;
    stb_grid(SIDE, GRID_STEP, GRID_Z, results);
}

static void run_batch(void *desc) {
    const float *arrays[] = {coordinates[0], coordinates[1], coordinates[2], coordinates[3]};
    mote_error error;
    race_require(mote_noise_batch(desc, arrays, COUNT, results, &error), &error);
}

static void run_grid(void *desc) {
    mote_noise_grid grid = {{SIDE, SIDE, 1}, {0, 0, GRID_Z}, {GRID_STEP, GRID_STEP}};
    mote_error error;
    race_require(mote_noise_fill(desc, &grid, results, &error), &error);
}

static void run_single_samples(void *unused) {
    (void)unused;
    for (int i = 0; i < COUNT; i++) {
        mote_vec3 p = {coordinates[0][i], coordinates[1][i], coordinates[2][i]};
        results[i] = mote_perlin_noise3(p, 0);
    }
}

static bool race_scattered(void) {
    mote_noise_desc perlin = mote_noise_defaults(MOTE_NOISE_PERLIN, 3);
    mote_noise_desc simplex = mote_noise_defaults(MOTE_NOISE_SIMPLEX, 3);
    mote_noise_desc curl = mote_noise_defaults(MOTE_NOISE_CURL, 3);
    contender field[] = {
        {"stb_perlin, clang -O2", run_stb_scattered, NULL, 0},
        {"Perlin", run_batch, &perlin, 0},
        {"simplex", run_batch, &simplex, 0},
        {"curl", run_batch, &curl, 0},
        {"Perlin, a call for each sample", run_single_samples, NULL, 0},
    };
    race("A million scattered points in 3D", field, 5, ROUNDS);

    bool met =
        race_at_least("Perlin's speed over stb_perlin's", field[0].seconds / field[1].seconds, 2.5);
    met &= race_at_least("simplex's speed over stb_perlin's", field[0].seconds / field[2].seconds,
                         2.5);
    met &= race_at_most("a call's time over stb_perlin's", field[4].seconds / field[0].seconds, 1);
    return met;
}

static bool race_grids(void) {
    mote_noise_desc perlin = mote_noise_defaults(MOTE_NOISE_PERLIN, 3);
    mote_noise_desc octaves = perlin;
    octaves.octaves = 4;
    contender field[] = {
        {"stb_perlin, clang -O2", run_stb_grid, NULL, 0},
        {"Perlin", run_grid, &perlin, 0},
        {"Perlin, 4 octaves", run_grid, &octaves, 0},
    };
    race("A 1000 x 1000 slice of 3D noise, 20 samples a cell", field, 3, ROUNDS);
    return race_at_least("Perlin's speed over stb_perlin's", field[0].seconds / field[1].seconds,
                         8);
}

static void time_every_kind(void) {
    for (int dimensions = 2; dimensions <= 4; dimensions++) {
        mote_noise_desc descs[MOTE_NOISE_CURL + 1];
        contender field[MOTE_NOISE_CURL + 1];
        int count = 0;
        for (mote_noise_kind kind = 0; kind <= MOTE_NOISE_CURL; kind++) {
            descs[kind] = mote_noise_defaults(kind, dimensions);
            if (mote_noise_outputs(&descs[kind], NULL))
                field[count++] =
                    (contender){mote_noise_kind_name(kind), run_batch, &descs[kind], 0};
        }

        char title[64];
        snprintf(title, sizeof title, "Each kind at a million scattered points in %dD", dimensions);
        race(title, field, count, 2);
    }
}

int main(void) {
    mote_random random = mote_random_make(1, 0);
    for (int axis = 0; axis < 4; axis++)
        for (int i = 0; i < COUNT; i++)
            coordinates[axis][i] = mote_random_between(&random, -100, 100);

    bool met = race_scattered();
    met = race_grids() && met;
    time_every_kind();
    return met ? 0 : 1;
}
