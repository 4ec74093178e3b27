// Races a million points in mote against plain C and hand-written AVX2, and weighs their memory.
#include "peers.h"
#include "support/engine.h"
#include "support/race.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ORBIT PROJECT_ROOT "/bench/particles/orbit.yaml"
#define SWARM PROJECT_ROOT "/examples/swarm.yaml"

// Before a race, all take this many steps from the same start, and must then agree.
#define CHECKED_STEPS 60
#define TOLERANCE 1e-4f // in metres, or of a colour's range

#define FLOATS_IN(type) (sizeof(type) / sizeof(float))

static const char *const position_columns[] = {"P.x", "P.y", "P.z"};
static const char *const color_columns[] = {"Cd.r", "Cd.g", "Cd.b", "Cd.a"};

static const float *positions(const engine *e, int axis) {
    const mote_points *points = mote_sim_points(e->sim, NULL);
    return axis == 0 ? points->x : axis == 1 ? points->y : points->z;
}

static bool weigh(const engine *e) {
    double columns_in_use = 4.0 * POINTS * mote_effect_system(e->effect, 0)->column_count;
    return race_at_most("memory against the columns in use", (double)e->bytes / columns_in_use,
                        1.25);
}

// Ends the program unless all of a peer's values are within TOLERANCE of mote's column. They lie
// `stride` floats apart.
static void demand_same(const engine *e, const char *column, const float *theirs, size_t stride,
                        const char *peer) {
    const float *ours = mote_sim_column(e->sim, NULL, column);
    int apart = 0;
    for (int i = 0; i < POINTS; i++)
        apart += !(fabsf(theirs[i * stride] - ours[i]) < TOLERANCE);

    char problem[128];
    snprintf(problem, sizeof problem, "%s disagrees with mote on %s, for %d of %d particles", peer,
             column, apart, POINTS);
    race_demand(apart == 0, problem);
}

static void warm_up(const contender *field, int count) {
    for (int i = 0; i < count; i++)
        for (int step = 0; step < CHECKED_STEPS; step++)
            field[i].run(field[i].state);
}

// Free its first column with free.
static columns columns_at_rest(const engine *like) {
    // Staggered as mote's are, which the cache prefers.
    const size_t stride = POINTS + 720;
    float *storage = race_allocate(6 * stride * sizeof(float));
    columns copy;
    for (int k = 0; k < 3; k++) {
        copy.position[k] = memcpy(storage + k * stride, positions(like, k), POINTS * sizeof(float));
        copy.velocity[k] = memset(storage + (k + 3) * stride, 0, POINTS * sizeof(float));
    }
    return copy;
}

static bool race_orbit(void) {
    enum {
        NATIVE,
        INTERPRETER,
        PLAIN,
        BY_HAND,
        WITH_FMA,
        COUNT
    };
    engine native;
    engine e;
    engine_open(&native, (engine_options){.path = ORBIT, .is_native = true});
    engine_open(&e, (engine_options){.path = ORBIT});
    columns by_hand[] = {columns_at_rest(&e), columns_at_rest(&e)};
    particle *structs = race_allocate(POINTS * sizeof *structs);
    for (int i = 0; i < POINTS; i++)
        structs[i] =
            (particle){.position = {positions(&e, 0)[i], positions(&e, 1)[i], positions(&e, 2)[i]}};

    contender field[COUNT] = {
        {"mote, native", engine_step, &native, 0},
        {"mote, interpreter", engine_step, &e, 0},
        {"plain C over structs", orbit_in_plain_c, structs, 0},
        {"hand-written AVX2", orbit_by_hand, &by_hand[0], 0},
        {"hand-written AVX2 with FMA", orbit_by_hand_with_fma, &by_hand[1], 0}};
    warm_up(field, COUNT);
    for (int k = 0; k < 3; k++) {
        demand_same(&e, position_columns[k], positions(&native, k), 1, "native code");
        demand_same(&e, position_columns[k], &structs->position[k], FLOATS_IN(particle), "plain C");
        demand_same(&e, position_columns[k], by_hand[0].position[k], 1, "AVX2");
        demand_same(&e, position_columns[k], by_hand[1].position[k], 1, "AVX2 with FMA");
    }

    race("Orbit, 1M points, one thread", field, COUNT, 60);
    engine_race_with_avx512(field[NATIVE].name, (engine_options){.path = ORBIT, .is_native = true});
    engine_race_with_avx512(field[INTERPRETER].name, (engine_options){.path = ORBIT});
    bool met = race_at_most("native's time over hand-written AVX2's",
                            field[NATIVE].seconds / field[BY_HAND].seconds, 1.05);
    met &= race_at_most("the interpreter's time over hand-written AVX2's",
                        field[INTERPRETER].seconds / field[BY_HAND].seconds, 1.4);
    met &= race_at_least("the interpreter's speed over plain C's",
                         field[PLAIN].seconds / field[INTERPRETER].seconds, 3);
    met &= weigh(&e);

    engine_close(&native);
    engine_close(&e);
    free(structs);
    free(by_hand[0].position[0]);
    free(by_hand[1].position[0]);
    return met;
}

static void start_plain_swarm(plain_swarm *swarm, const engine *like) {
    *swarm = (plain_swarm){.particles = race_allocate(POINTS * sizeof *swarm->particles)};
    for (int i = 0; i < POINTS; i++)
        swarm->particles[i] =
            (colored_particle){.motion.position = {positions(like, 0)[i], positions(like, 1)[i],
                                                   positions(like, 2)[i]}};
}

static void check_plain_swarm(const plain_swarm *swarm, const engine *e) {
    const colored_particle *first = swarm->particles;
    size_t stride = FLOATS_IN(colored_particle);
    for (int k = 0; k < 3; k++)
        demand_same(e, position_columns[k], &first->motion.position[k], stride, "plain C");
    for (int k = 0; k < 4; k++)
        demand_same(e, color_columns[k], &first->color[k], stride, "plain C");
}

static bool race_swarm(void) {
    engine one;
    engine two;
    plain_swarm plain;
    engine_open(&one, (engine_options){.path = SWARM, .threads = 1});
    engine_open(&two, (engine_options){.path = SWARM, .threads = 2});
    start_plain_swarm(&plain, &one);

    contender field[] = {{"mote", engine_step, &one, 0},
                         {"mote, two threads", engine_step, &two, 0},
                         {"plain C over structs", swarm_in_plain_c, &plain, 0}};
    warm_up(field, 3);
    check_plain_swarm(&plain, &one);

    race("Swarm, 1M points", field, 3, 8);
    bool met = race_at_least("mote's speed against plain C, one thread",
                             field[2].seconds / field[0].seconds, 9);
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
