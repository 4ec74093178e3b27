// Races a million points in mote against plain C and hand-written AVX2, and weighs their memory.
#include "peers.h"
#include "support/engine.h"
#include "support/race.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define ORBIT PROJECT_ROOT "/bench/particles/orbit.yaml"
#define SWARM PROJECT_ROOT "/examples/swarm.yaml"

static const float *positions(const engine *e, int axis) {
    const mote_points *points = mote_sim_points(e->sim, NULL);
    return axis == 0 ? points->x : axis == 1 ? points->y : points->z;
}

static bool weigh(const engine *e) {
    double columns_in_use = 4.0 * POINTS * mote_effect_system(e->effect, 0)->column_count;
    return race_at_most("memory against the columns in use", (double)e->bytes / columns_in_use,
                        1.25);
}

// All have taken the same number of steps. Rounding parts the few that passed close to the origin.
static bool agree(const engine *e, const particle *structs, const columns *by_hand) {
    int apart = 0;
    for (int k = 0; k < 3; k++)
        for (int i = 0; i < POINTS; i++)
            apart += !(fabsf(structs[i].position[k] - positions(e, k)[i]) < 1e-3f &&
                       fabsf(by_hand->position[k][i] - positions(e, k)[i]) < 1e-3f);

    printf("  %d of %d coordinates differ by more than 1 mm\n", apart, 3 * POINTS);
    return apart < POINTS / 1000;
}

static bool race_orbit(void) {
    // Staggered as mote's are, which the cache prefers.
    const size_t stride = POINTS + 720;
    float *storage = race_allocate(6 * stride * sizeof(float));
    particle *structs = race_allocate(POINTS * sizeof *structs);
    columns by_hand;
    engine e;
    engine_open(&e, (engine_options){.path = ORBIT, .threads = 1});

    for (int k = 0; k < 3; k++) {
        by_hand.position[k] = storage + k * stride;
        by_hand.velocity[k] = storage + (k + 3) * stride;
        for (int i = 0; i < POINTS; i++) {
            structs[i].position[k] = by_hand.position[k][i] = positions(&e, k)[i];
            structs[i].velocity[k] = by_hand.velocity[k][i] = 0;
        }
    }

    contender field[] = {{"mote", engine_step, &e, 0},
                         {"plain C over structs", orbit_in_plain_c, structs, 0},
                         {"hand-written AVX2 with FMA", orbit_by_hand, &by_hand, 0}};
    race("Orbit, 1M points, one thread", field, 3, 60);
    bool met = agree(&e, structs, &by_hand);
    met &= race_at_least("mote's speed against plain C", field[1].seconds / field[0].seconds, 3);
    met &= race_at_most("mote's time against hand-written AVX2",
                        field[0].seconds / field[2].seconds, 2);
    met &= weigh(&e);

    engine_close(&e);
    free(structs);
    free(storage);
    return met;
}

static void start_plain_swarm(plain_swarm *swarm, const engine *like) {
    *swarm = (plain_swarm){.particles = race_allocate(POINTS * sizeof *swarm->particles)};
    for (int i = 0; i < POINTS; i++)
        swarm->particles[i] =
            (colored_particle){.motion.position = {positions(like, 0)[i], positions(like, 1)[i],
                                                   positions(like, 2)[i]}};

    // A quadratic with an odd linear and an even square term permutes the bytes.
    for (int i = 0; i < 512; i++)
        swarm->shuffle[i] = (unsigned char)(34 * i * i + 167 * i + 13);
}

static bool race_swarm(void) {
    engine one;
    engine two;
    plain_swarm plain;
    engine_open(&one, (engine_options){.path = SWARM, .threads = 1});
    engine_open(&two, (engine_options){.path = SWARM, .threads = 2});
    start_plain_swarm(&plain, &one);

    contender field[] = {{"mote, true 3D curl", engine_step, &one, 0},
                         {"mote, two threads", engine_step, &two, 0},
                         {"plain C, six-sample curl", swarm_in_plain_c, &plain, 0}};
    race("Swarm, 1M points", field, 3, 8);
    bool met = race_at_least("mote's speed against plain C, one thread",
                             field[2].seconds / field[0].seconds, 12);
    met &= race_at_least("two threads against one", field[0].seconds / field[1].seconds, 1.7);
    met &= weigh(&two);

    engine_close(&one);
    engine_close(&two);
    free(plain.particles);
    return met;
}

int main(void) {
    if (!mote_simd_available(MOTE_SIMD_AVX2)) {
        printf("Skipped: this benchmark needs AVX2.\n");
        return 0;
    }

    bool met = race_orbit();
    met &= race_swarm();
    return !met;
}
