// Races both N-body methods on one thread: the direct sum against ISPC, the tree against REBOUND.
#include "peer.h"
#include "support/race.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SAMPLES 2000 // of the bodies, for the error

typedef struct cluster {
    mote_nbody *solver;
    mote_nbody_desc desc;
    float *arrays;
    double exact[SAMPLES][3];
} cluster;

static float draw(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (float)(*state >> 40) * 0x1p-23f - 1;
}

static int sample_row(const cluster *stars, int sample) {
    return sample * (stars->desc.count / SAMPLES);
}

static void sum_exactly(const mote_nbody_desc *desc, int row, double sum[3]) {
    sum[0] = sum[1] = sum[2] = 0;
    for (int j = 0; j < desc->count; j++) {
        double d[3];
        double squared = (double)desc->softening * desc->softening;
        for (int k = 0; k < 3; k++) {
            d[k] = (double)desc->position[k][j] - desc->position[k][row];
            squared += d[k] * d[k];
        }

        double pull = desc->strength[j] / (squared * sqrt(squared));
        for (int k = 0; k < 3; k++)
            sum[k] += d[k] * pull;
    }
}

// Equal masses throughout the unit ball.
static cluster *make_cluster(mote_context *context, int count) {
    mote_error error;
    cluster *stars = race_allocate(sizeof *stars);
    float *arrays = stars->arrays = race_allocate(sizeof(float) * 7 * count);
    stars->solver = mote_nbody_create(context, count, 0, &error);
    race_require(stars->solver, &error);

    uint64_t state = 1;
    for (int i = 0; i < count;) {
        float squared = 0;
        for (int k = 0; k < 3; k++) {
            arrays[k * count + i] = draw(&state);
            squared += arrays[k * count + i] * arrays[k * count + i];
        }
        arrays[3 * count + i] = 1.0f / (float)count;
        i += squared <= 1;
    }

    stars->desc = mote_nbody_defaults();
    stars->desc.count = count;
    stars->desc.strength = arrays + 3 * count;
    for (int k = 0; k < 3; k++) {
        stars->desc.position[k] = arrays + k * count;
        stars->desc.field[k] = arrays + (4 + k) * count;
    }
    for (int i = 0; i < SAMPLES; i++)
        sum_exactly(&stars->desc, sample_row(stars, i), stars->exact[i]);
    return stars;
}

static void free_cluster(cluster *stars) {
    mote_nbody_destroy(stars->solver);
    free(stars->arrays);
    free(stars);
}

// The root mean square of each body's relative error, in the field that was last written.
static double percent_error(const cluster *stars) {
    double sum = 0;
    for (int i = 0; i < SAMPLES; i++) {
        double miss = 0;
        double size = 0;
        for (int k = 0; k < 3; k++) {
            miss += pow(stars->desc.field[k][sample_row(stars, i)] - stars->exact[i][k], 2);
            size += pow(stars->exact[i][k], 2);
        }
        sum += miss / size;
    }
    return 100 * sqrt(sum / SAMPLES);
}

static void solve(void *state) {
    const cluster *stars = state;
    mote_error error;
    race_require(mote_nbody_solve(stars->solver, &stars->desc, &error), &error);
}

#ifdef HAS_ISPC
typedef void ispc_direct(int count, float softening, const float *x, const float *y, const float *z,
                         const float *mass, float *ax, float *ay, float *az);
ispc_direct ispc_direct_8, ispc_direct_16;

static void run_ispc(ispc_direct *kernel, const mote_nbody_desc *desc) {
    kernel(desc->count, desc->softening, desc->position[0], desc->position[1], desc->position[2],
           desc->strength, desc->field[0], desc->field[1], desc->field[2]);
}

static void narrow_ispc(void *stars) {
    run_ispc(ispc_direct_8, &((cluster *)stars)->desc);
}

static void wide_ispc(void *stars) {
    run_ispc(ispc_direct_16, &((cluster *)stars)->desc);
}
#endif

static bool race_direct(mote_context *context) {
    cluster *stars = make_cluster(context, 16384);
    stars->desc.method = MOTE_NBODY_DIRECT;
    contender runners[] = {
        {"mote", solve, stars, 0},
#ifdef HAS_ISPC
        {"ISPC, 8 lanes", narrow_ispc, stars, 0},
        {"ISPC, 16 lanes", wide_ispc, stars, 0},
#endif
    };

    int count = mote_simd_available(MOTE_SIMD_AVX2) ? sizeof runners / sizeof runners[0] : 1;
    race("Direct sum, 16,384 bodies", runners, count, 8);
    double fastest_peer = INFINITY;
    for (int i = 0; i < count; i++) {
        runners[i].run(stars);
        printf("  %s has an RMS error of %.5f%%\n", runners[i].name, percent_error(stars));
        fastest_peer = i > 0 ? fmin(fastest_peer, runners[i].seconds) : fastest_peer;
    }

    free_cluster(stars);
    if (count > 1)
        return race_at_most("mote's time over ISPC's best", runners[0].seconds / fastest_peer,
                            1.15);
    printf("  skipped ISPC: it needs AVX2, and the peers that scripts/bench installs\n");
    return true;
}

// The same theta means different errors in different trees, so mote's is found from the error.
static void match_error(cluster *stars, double percent) {
    for (int hundredths = 150; hundredths > 0; hundredths -= 2) {
        stars->desc.theta = (float)hundredths / 100;
        solve(stars);
        if (percent_error(stars) <= percent)
            return;
    }
}

static bool race_rebound(cluster *stars, void *peer) {
    contender theirs = {"REBOUND, in double precision, at theta 0.5", rebound_solve, peer, 0};
    race("Tree, 100,000 bodies, at equal error", &theirs, 1, 1);
    rebound_close(peer, &stars->desc);
    double percent = percent_error(stars);
    printf("  its RMS error is %.3f%%\n", percent);

    contender ours = {"mote, in single precision, at its widest such theta", solve, stars, 0};
    match_error(stars, percent);
    race("Tree, 100,000 bodies, at equal error", &ours, 1, 3);
    printf("  at theta %.2f its RMS error is %.3f%%\n", stars->desc.theta, percent_error(stars));
    return race_at_least("mote's speed over REBOUND's", theirs.seconds / ours.seconds, 20);
}

static bool race_tree(mote_context *context) {
    cluster *stars = make_cluster(context, 100000);
    contender ours = {"mote", solve, stars, 0};
    race("Tree, 100,000 bodies, at the default theta", &ours, 1, 3);
    printf("  its RMS error is %.3f%%\n", percent_error(stars));

    void *peer = rebound_open(&stars->desc);
    if (!peer)
        printf("  skipped REBOUND: it needs the peers that scripts/bench installs\n");

    bool met = !peer || race_rebound(stars, peer);
    free_cluster(stars);
    return met;
}

int main(void) {
    mote_error error;
    mote_context_desc desc = race_context_desc(1);
    mote_context *context = mote_context_create(&desc, &error);
    race_require(context, &error);

    bool met = race_direct(context);
    met &= race_tree(context);
    mote_context_destroy(context);
    return !met;
}
