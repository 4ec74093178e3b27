// Keeps the positions from before a step, and blends them with those after it.
#include "base/parallel.h"
#include "sim/sim.h"

#define CHUNK 16384 // rows

typedef struct blend_job {
    const population *group;
    int first;
    float blend;
} blend_job;

static int chunk_count(const blend_job *job) {
    return DIVIDE_UP(job->group->points.count - job->first, CHUNK);
}

static void remember_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const blend_job *job = argument;
    int first = job->first + chunk * CHUNK;
    int count = MIN(CHUNK, job->group->points.count - first);

    for (int k = 0; k < 3; k++)
        memcpy(previous_positions(job->group)[k] + first,
               (float *)job->group->columns[COLUMN_P + k] + first, count * sizeof(float));
}

void mote_remember_positions(const mote_sim *sim, population *group, int first) {
    blend_job job = {.group = group, .first = first};
    if (sim->interpolates)
        mote_parallel_for(sim->effect->context, chunk_count(&job), remember_chunk, &job);
}

static float **shown_positions(const population *group) {
    return previous_positions(group) + 3;
}

static void blend_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const blend_job *job = argument;
    const float blend = job->blend;
    int end = MIN((chunk + 1) * CHUNK, job->group->points.count);

    for (int k = 0; k < 3; k++) {
        const float *before = previous_positions(job->group)[k];
        const float *after = job->group->columns[COLUMN_P + k];
        float *shown = shown_positions(job->group)[k];
        for (int row = chunk * CHUNK; row < end; row++)
            shown[row] = before[row] + (after[row] - before[row]) * blend;
    }
}

void mote_show(mote_sim *sim, float blend) {
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        population *group = &sim->populations[i];
        float **positions = (float **)group->columns + COLUMN_P;

        if (sim->interpolates && blend < 1.0f) {
            blend_job job = {.group = group, .blend = blend};
            mote_parallel_for(sim->effect->context, chunk_count(&job), blend_chunk, &job);
            positions = shown_positions(group);
        }

        group->points.id = group->columns[COLUMN_ID];
        group->points.x = positions[0];
        group->points.y = positions[1];
        group->points.z = positions[2];
    }
}
