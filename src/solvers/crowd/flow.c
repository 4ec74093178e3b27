// The density, pressure and velocity grids of mote/flow.h.
#include "solvers/crowd/flow.h"

#include "base/context.h"
#include "base/error.h"
#include "base/simd/float_mode.h"
#include "base/threads/parallel.h"

#define MAX_SIDE 4096
#define CHUNK 16384

bool mote_flow_check(const mote_flow_grid *grid, mote_error *error) {
    if (!grid || !grid->density || !grid->excess || !grid->pressure || !grid->velocity)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the grid, or one of its arrays, is NULL");
    if (MIN(grid->width, grid->height) < 2 || MAX(grid->width, grid->height) > MAX_SIDE)
        return FAIL(error, MOTE_ERROR_ARGUMENT,
                    "the grid is %d x %d, but each side must be from 2 to %d", grid->width,
                    grid->height, MAX_SIDE);
    if (!(grid->cell > 0 && isfinite(grid->cell)))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "cell is %g, but must be finite and above 0",
                    grid->cell);
    return true;
}

bool mote_flow_clear(const mote_flow_grid *grid) {
    if (!mote_flow_check(grid, NULL))
        return false;

    size_t bytes = (size_t)grid->width * (size_t)grid->height * sizeof(float);
    memset(grid->density, 0, bytes);
    memset(grid->pressure, 0, bytes);
    return true;
}

bool mote_flow_splat(const mote_flow_grid *grid, mote_vec2 position, float amount) {
    if (!mote_flow_check(grid, NULL) || !isfinite(amount))
        return false;

    grid->density[flow_cell(grid, (vpoint){position.x, position.y})] += amount;
    return true;
}

bool mote_flow_excess(const mote_flow_grid *grid, float limit) {
    if (!mote_flow_check(grid, NULL) || !isfinite(limit))
        return false;

    float_mode host_mode = float_mode_enter();
    for (int i = 0; i < grid->width * grid->height; i++)
        grid->excess[i] = vf_max(grid->density[i] - limit, 0);
    float_mode_leave(host_mode);
    return true;
}

bool mote_flow_solve(const mote_flow_grid *grid, int iterations) {
    if (!mote_flow_check(grid, NULL) || iterations < 0)
        return false;

    float_mode host_mode = float_mode_enter();
    int width = grid->width;

    for (int iteration = 0; iteration < iterations; iteration++)
        for (int row = 1; row < grid->height - 1; row++) {
            float *values = grid->pressure + row * width;
            const float *excess = grid->excess + row * width;

            // Each cell waits for the one on its left, so that is added last.
            float left = values[0];
            for (int i = 1; i < width - 1; i++) {
                float others =
                    (values[i - width] + values[i + width]) + (values[i + 1] + excess[i]);
                values[i] = left = (others + left) * 0.25f;
            }
        }
    float_mode_leave(host_mode);
    return true;
}

bool mote_flow_steer(const mote_flow_grid *shared, const float *base_x, const float *base_y,
                     float speed, float pressure_weight) {
    if (!mote_flow_check(shared, NULL) || !base_x || !base_y || !isfinite(speed) ||
        !isfinite(pressure_weight))
        return false;

    float_mode host_mode = float_mode_enter();
    const mote_flow_grid grid = *shared;

    for (int row = 0; row < grid.height; row++)
        for (int column = 0; column < grid.width; column++) {
            int cell = row * grid.width + column;
            vpoint gradient = flow_gradient(&grid, (vint)column, (vint)row);
            vpoint way = vp_sub(vp_load(base_x, base_y, cell), vp_scale(gradient, pressure_weight));
            float length = vp_length(way);
            way = vp_scale(way, length > 0 ? speed / length : 0);
            grid.velocity[cell] = (mote_vec2){way.x, way.y};
        }
    float_mode_leave(host_mode);
    return true;
}

mote_vec2 mote_flow_sample(const mote_flow_grid *grid, mote_flow_reading reading,
                           mote_vec2 position) {
    mote_vec2 result = {0, 0};
    if (!mote_flow_check(grid, NULL) || (unsigned)reading > MOTE_FLOW_GRADIENT)
        return result;

    flow_batch one = {*grid, reading, &position.x, &position.y, NULL, &result.x, &result.y, 0, 1};
    mote_flow_sweeps_scalar.tasks[FLOW_SAMPLE](&one, 0, 1);
    return result;
}

typedef struct batch_job {
    const flow_batch *batch;
    flow_sweep *wide, *narrow;
    int chunk_size;
} batch_job;

static void run_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const batch_job *job = argument;
    int start = chunk * job->chunk_size;
    int count = MIN(job->batch->count - start, job->chunk_size);
    int whole = count - count % MAX_LANES;

    job->wide(job->batch, start, start + whole);
    job->narrow(job->batch, start + whole, start + count);
}

static bool run(const mote_context *context, const mote_flow_grid *grid, flow_task task,
                flow_batch batch, mote_error *error) {
    if (!mote_flow_check(grid, error))
        return false;
    if (batch.count < 0)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the count is %d", batch.count);

    bool has_arrays = batch.x && batch.y && (task == FLOW_SPLAT || (batch.out_x && batch.out_y));
    if (!context || (batch.count > 0 && !has_arrays))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the context, or one of the arrays, is NULL");
    if (batch.count == 0)
        return true;

    // Splats add floats, whose order must not change, so they are one chunk.
    batch.grid = *grid;
    batch_job job = {&batch, LANES_CHOOSE(context->desc.simd, mote_flow_sweeps)->tasks[task],
                     mote_flow_sweeps_scalar.tasks[task], task == FLOW_SPLAT ? batch.count : CHUNK};
    mote_parallel_for(context, 1 + (batch.count - 1) / job.chunk_size, run_chunk, &job);
    return true;
}

bool mote_flow_splat_many(const mote_context *context, const mote_flow_grid *grid, const float *x,
                          const float *y, const float *amounts, int count, mote_error *error) {
    return run(context, grid, FLOW_SPLAT,
               (flow_batch){.x = x, .y = y, .amounts = amounts, .count = count}, error);
}

bool mote_flow_sample_many(const mote_context *context, const mote_flow_grid *grid,
                           mote_flow_reading reading, const float *x, const float *y, int count,
                           float *out_x, float *out_y, mote_error *error) {
    if ((unsigned)reading > MOTE_FLOW_GRADIENT)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "there is no reading %d", (int)reading);

    flow_batch batch = {.reading = reading, .x = x, .y = y, .count = count};
    batch.out_x = out_x;
    batch.out_y = out_y;
    return run(context, grid, FLOW_SAMPLE, batch, error);
}

bool mote_flow_advance(const mote_context *context, const mote_flow_grid *grid, float *x, float *y,
                       int count, float seconds, mote_error *error) {
    if (!isfinite(seconds))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the time step is %g", seconds);

    flow_batch batch = {.x = x, .y = y, .seconds = seconds, .count = count};
    batch.out_x = x;
    batch.out_y = y;
    return run(context, grid, FLOW_ADVANCE, batch, error);
}
