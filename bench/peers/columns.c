// A copy of a sim's positions and velocities, and the ISPC programs that move it.
#include "columns.h"

#include "support/race.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

ispc_kernel orbit_8, orbit_16, orbit_512, curl_8, curl_16;
ispc_kernel curl_plain_8, curl_plain_16, curl_plain_512;
ispc_kernel touch_across_16, touch_along_16;

const ispc_program ispc_orbit = {{orbit_8, orbit_16}, orbit_512};
const ispc_program ispc_curl = {{curl_8, curl_16}, NULL};
const ispc_program ispc_curl_without_fma = {{curl_plain_8, curl_plain_16}, curl_plain_512};
const ispc_program ispc_touch = {{touch_across_16, touch_along_16}, NULL};

static const char *const names[] = {"P.x", "P.y", "P.z", "vel.x", "vel.y", "vel.z"};

columns columns_copy(const engine *from, const ispc_program *program) {
    // Staggered as mote's are, which the cache prefers.
    int count = mote_sim_points(from->sim, NULL)->count;
    columns copy = {
        .stride = (count + 1023) / 1024 * 1024 + 272, .count = count, .program = program};
    copy.words = race_allocate(6 * copy.stride * sizeof(float));

    for (int k = 0; k < 6; k++)
        memcpy(copy.words + k * copy.stride, mote_sim_column(from->sim, NULL, names[k]),
               count * sizeof(float));
    return copy;
}

void columns_step(void *copy) {
    columns *all = copy;
    all->program->variants[all->steps % 2](all->words, all->stride, all->count,
                                           (float)all->steps / 60);
    all->steps++;
}

void columns_step_with_avx512(void *copy) {
    columns *all = copy;
    all->program->with_avx512(all->words, all->stride, all->count, (float)all->steps++ / 60);
}

static void transfer(const columns *copy, const char *path, bool writes) {
    FILE *file = fopen(path, writes ? "wb" : "rb");
    race_demand(file, "cannot open a peer's file of points");

    for (int k = 0; k < 6; k++) {
        float *row = copy->words + k * copy->stride;
        size_t done = writes ? fwrite(row, sizeof *row, copy->count, file)
                             : fread(row, sizeof *row, copy->count, file);
        race_demand(done == (size_t)copy->count, "a peer's file of points is cut short");
    }
    fclose(file);
}

void columns_save(const columns *copy, const char *path) {
    transfer(copy, path, true);
}

void columns_load(columns *copy, const char *path) {
    transfer(copy, path, false);
}

void columns_check(const columns *copy, const engine *ours, const char *peer) {
    double size = 0;
    double difference = 0;
    for (int k = 3; k < 6; k++) {
        const float *expected = mote_sim_column(ours->sim, NULL, names[k]);
        for (int i = 0; i < copy->count; i++) {
            size += fabsf(expected[i]);
            difference += fabsf(expected[i] - copy->words[k * copy->stride + i]);
        }
    }

    char problem[128];
    snprintf(problem, sizeof problem, "%s differs from mote by %g", peer, difference / size);
    race_demand(difference < 1e-3 * size, problem);
}
