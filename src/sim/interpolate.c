// Computes the positions to show: interpolates between two steps, and transforms a local-space
// system's points to world space.
#include "base/threads/parallel.h"
#include "sim/sim.h"

#define CHUNK 16384 // rows

typedef struct blend_job {
    const system_state *state;
    int first;
    float blend;
    sim_pose pose;
    float **local;
} blend_job;

static int chunk_count(const blend_job *job) {
    return DIVIDE_UP(job->state->points.count - job->first, CHUNK);
}

static void save_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const blend_job *job = argument;
    int first = job->first + chunk * CHUNK;
    int count = MIN(CHUNK, job->state->points.count - first);

    for (int k = 0; k < 3; k++)
        memcpy(previous_positions(job->state)[k] + first,
               (float *)job->state->columns[COLUMN_P + k] + first, count * sizeof(float));
}

void mote_save_previous_positions(const mote_sim *sim, system_state *state, int first) {
    blend_job job = {.state = state, .first = first};
    if (sim->interpolates)
        mote_parallel_for(sim->context, chunk_count(&job), save_chunk, &job);
}

static float **shown_positions(const system_state *state) {
    return previous_positions(state) + 3;
}

static void blend_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const blend_job *job = argument;
    const float blend = job->blend;
    int end = MIN((chunk + 1) * CHUNK, job->state->points.count);

    for (int k = 0; k < 3; k++) {
        const float *before = previous_positions(job->state)[k];
        const float *after = job->state->columns[COLUMN_P + k];
        float *shown = shown_positions(job->state)[k];
        for (int row = chunk * CHUNK; row < end; row++)
            shown[row] = before[row] + (after[row] - before[row]) * blend;
    }
}

static void transform_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const blend_job *job = argument;
    const mote_mat3 rotation = mote_mat3_from_quat(job->pose.rotation);
    const mote_vec3 origin = job->pose.position;
    float **from = job->local;
    float **shown = shown_positions(job->state);
    int end = MIN((chunk + 1) * CHUNK, job->state->points.count);

    for (int row = chunk * CHUNK; row < end; row++) {
        mote_vec3 local = mote_vec3_make(from[0][row], from[1][row], from[2][row]);
        mote_vec3 world = mote_vec3_add(mote_mat3_mul_vec3(rotation, local), origin);
        shown[0][row] = world.x;
        shown[1][row] = world.y;
        shown[2][row] = world.z;
    }
}

// Local points are shown at the host's latest pose, so that they never lag behind the object that
// they are attached to.
void mote_show(mote_sim *sim, float blend) {
    sim->blend = blend;
    for (int i = 0; i < sim->effect->info.system_count; i++) {
        system_state *state = &sim->systems[i];
        float **positions = (float **)state->columns + COLUMN_P;

        if (sim->interpolates && blend < 1.0f) {
            blend_job job = {.state = state, .blend = blend};
            mote_parallel_for(sim->context, chunk_count(&job), blend_chunk, &job);
            positions = shown_positions(state);
        }

        if (state->system->is_local && sim->motion.is_posed) {
            blend_job job = {.state = state, .pose = sim->motion.goal, .local = positions};
            mote_parallel_for(sim->context, chunk_count(&job), transform_chunk, &job);
            positions = shown_positions(state);
        }

        state->points.id = state->columns[COLUMN_ID];
        state->points.x = positions[0];
        state->points.y = positions[1];
        state->points.z = positions[2];
    }
}
