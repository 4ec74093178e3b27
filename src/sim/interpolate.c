// Computes the values to show: interpolates between two steps, and transforms a local-space
// system's positions to world space.
#include "base/threads/parallel.h"
#include "sim/sim.h"

#define CHUNK 16384 // rows

typedef struct blend_job {
    const mote_sim *sim;
    const system_state *state;
    int first_row;
    int first_blended;
    float **local;
} blend_job;

static int chunk_count(const blend_job *job) {
    return DIVIDE_UP(job->state->points.count - job->first_row, CHUNK);
}

static void save_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const blend_job *job = argument;
    const system_state *state = job->state;
    int first = job->first_row + chunk * CHUNK;
    int count = MIN(CHUNK, state->points.count - first);

    for (int k = job->first_blended; k < state->system->blended.count; k++)
        memcpy(previous_columns(state)[k] + first,
               (float *)state->columns[state->system->blended.items[k].column] + first,
               count * sizeof(float));
}

void mote_save_previous(const mote_sim *sim, system_state *state, int first_row,
                        int first_blended) {
    blend_job job = {.state = state, .first_row = first_row, .first_blended = first_blended};
    if (sim->interpolates)
        mote_parallel_for(sim->context, chunk_count(&job), save_chunk, &job);
}

static float **shown_columns(const blend_job *job) {
    return previous_columns(job->state) + previous_count(job->sim, job->state->system);
}

// Each of these blends the rows from `first` up to `end`, the shorter way round if it can choose.

static void blend_linear(const float *before, const float *after, float *shown, float blend,
                         int first, int end) {
    for (int row = first; row < end; row++)
        shown[row] = before[row] + (after[row] - before[row]) * blend;
}

static void blend_degrees(const float *before, const float *after, float *shown, float blend,
                          float period, int first, int end) {
    for (int row = first; row < end; row++) {
        float turn = after[row] - before[row];
        shown[row] = after[row] - (turn - period * floorf(turn / period + 0.5f)) * (1 - blend);
    }
}

// The result is not normalised.
static void blend_rotations(float *const *before, float *const *after, float *const *shown,
                            float blend, int first, int end) {
    for (int row = first; row < end; row++) {
        float agreement = 0;
        for (int k = 0; k < 4; k++)
            agreement += before[k][row] * after[k][row];

        float share = agreement < 0 ? blend - 1 : 1 - blend;
        for (int k = 0; k < 4; k++)
            shown[k][row] = before[k][row] * share + after[k][row] * blend;
    }
}

static void blend_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const blend_job *job = argument;
    const particle_system *system = job->state->system;
    int first = chunk * CHUNK;
    int end = MIN(first + CHUNK, job->state->points.count);

    for (int k = 0; k < system->blended.count; k++) {
        blended_column blended = system->blended.items[k];
        float **before = previous_columns(job->state) + k;
        float **after = (float **)job->state->columns + blended.column;
        float **shown = shown_columns(job) + k;
        if (blended.kind == BLEND_LINEAR) {
            blend_linear(*before, *after, *shown, job->sim->blend, first, end);
        } else if (blended.kind != BLEND_ROTATION) {
            blend_degrees(*before, *after, *shown, job->sim->blend, (float)blended.kind, first,
                          end);
        } else {
            blend_rotations(before, after, shown, job->sim->blend, first, end);
            k += 3;
        }
    }
}

static void transform_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const blend_job *job = argument;
    const sim_pose pose = system_pose(job->sim, job->state->system);
    const mote_mat3 rotation = mote_mat3_from_quat(pose.rotation);
    const mote_vec3 scale = system_scale(job->sim, job->state->system);
    float **from = job->local;
    float **shown = shown_columns(job);
    int end = MIN((chunk + 1) * CHUNK, job->state->points.count);

    for (int row = chunk * CHUNK; row < end; row++) {
        mote_vec3 local = mote_vec3_make(from[0][row], from[1][row], from[2][row]);
        mote_vec3 world =
            mote_vec3_add(mote_mat3_mul_vec3(rotation, mote_vec3_mul(local, scale)), pose.position);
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
        blend_job job = {.sim = sim, .state = state, .local = (float **)state->columns + COLUMN_P};
        if (is_between_steps(sim)) {
            mote_parallel_for(sim->context, chunk_count(&job), blend_chunk, &job);
            job.local = shown_columns(&job);
        }
        if (is_carried(sim, state->system))
            mote_parallel_for(sim->context, chunk_count(&job), transform_chunk, &job);

        void **positions = state->columns + shown_column(sim, state->system, COLUMN_P);
        state->points.id = state->columns[COLUMN_ID];
        state->points.x = positions[0];
        state->points.y = positions[1];
        state->points.z = positions[2];
        mote_follow_rows(state);
    }
}

void mote_reset_headings(system_state *state, int first) {
    const int starts[] = {state->system->heading_column, state->system->motion_column};
    size_t bytes = (size_t)(state->points.count - first) * sizeof(float);
    for (int i = 0; i < COUNT_OF(starts); i++)
        for (int k = 0; starts[i] != NO_COLUMN && k < 3; k++)
            memcpy((float *)state->columns[starts[i] + k] + first,
                   (float *)state->columns[COLUMN_VEL + k] + first, bytes);
    if (starts[1] != NO_COLUMN)
        memset((float *)state->columns[starts[1] + 3] + first, 0, bytes);
}
