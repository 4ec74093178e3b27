// Evaluates a validated mote_noise_desc over a caller's points or grid, a block at a time.
#include "noise/fill.h"

#include "base/simd/lanes.h"
#include "noise/fractal.h"

// A job whose settings are the same for all points, with room for a block's coordinates.
typedef struct filler {
    noise_job job;
    float frequency;
    size_t total; // points, and so the distance from one output's array to the next

    uint32_t seed[LANE_COUNT];
    int32_t octaves[LANE_COUNT];
    float lacunarity[LANE_COUNT];
    float gain[LANE_COUNT];
    float warp[LANE_COUNT];
    float period[MAX_AXES][LANE_COUNT];

    float point[MAX_AXES][NOISE_BLOCK];
    float padded_out[MAX_NOISE_OUTPUTS][NOISE_BLOCK];
} filler;

static void prepare(filler *work, const mote_noise_desc *desc, size_t total) {
    vi_store(work->seed, vi_set(desc->seed));
    vi_store(work->octaves, vi_set(desc->octaves));
    vf_store(work->lacunarity, vf_set(desc->lacunarity));
    vf_store(work->gain, vf_set(desc->gain));
    vf_store(work->warp, vf_set(desc->warp));

    bool fractal = desc->octaves > 1 || desc->ridged || desc->warp != 0;
    work->frequency = desc->frequency;
    work->total = total;
    work->job = (noise_job){
        .kind = desc->kind,
        .axes = desc->dimensions,
        .gradient = desc->gradient,
        .ridged = desc->ridged,
        .zero_to_one = desc->zero_to_one,
        .arrays = {.seeds = work->seed},
        .octaves = fractal ? work->octaves : NULL,
        .lacunarity = work->lacunarity,
        .gain = work->gain,
        .warp = desc->warp != 0 ? work->warp : NULL,
    };

    for (int axis = 0; axis < desc->dimensions; axis++) {
        vf_store(work->period[axis], vf_set((float)desc->period[axis]));
        work->job.arrays.period[axis] = noise_tiles(desc) ? work->period[axis] : NULL;
        work->job.arrays.point[axis] = work->point[axis];
    }
}

static void scale(float *to, const float *from, float factor, int count) {
    for (int i = 0; i < count; i += LANE_COUNT)
        vf_store(to + i, vf_mul(vf_load(from + i), vf_set(factor)));
}

// The job's points are padded to whole vectors, but `out` has room for only `count`.
static void run_block(filler *work, float *out, int count) {
    noise_job *job = &work->job;
    int outputs = output_count(job->kind, job->axes, job->gradient);
    int padded = ROUND_UP(count, LANE_COUNT);
    for (int k = 0; k < outputs; k++)
        job->arrays.out[k] = padded == count ? out + k * work->total : work->padded_out[k];

    LANES_NAME(mote_noise_run)(job, padded);

    for (int k = 1; k < outputs && job->gradient; k++)
        scale(job->arrays.out[k], job->arrays.out[k], work->frequency, padded);
    for (int k = 0; k < outputs && padded != count; k++)
        memcpy(out + k * work->total, work->padded_out[k], count * sizeof *out);
}

static void fill_batch(const mote_noise_desc *desc, const float *const *coordinates, size_t total,
                       float *out) {
    filler work;
    prepare(&work, desc, total);

    for (size_t first = 0; first < total; first += NOISE_BLOCK) {
        int count = (int)MIN(NOISE_BLOCK, total - first);
        int padded = ROUND_UP(count, LANE_COUNT);

        for (int axis = 0; axis < desc->dimensions; axis++) {
            const float *from = coordinates[axis] + first;
            if (padded != count) {
                vf_store(work.point[axis] + padded - LANE_COUNT, vf_set(0));
                from = memcpy(work.point[axis], from, count * sizeof *from);
            }
            if (desc->frequency != 1) {
                scale(work.point[axis], from, desc->frequency, padded);
                from = work.point[axis];
            }
            work.job.arrays.point[axis] = from;
        }
        run_block(&work, out + first, count);
    }
}

static vfloat grid_coordinate(const filler *work, const mote_noise_grid *grid, int axis,
                              vint index) {
    vfloat at =
        vf_mul_add(vf_from_int(index), vf_set(grid->step[axis]), vf_set(grid->origin[axis]));
    return vf_mul(at, vf_set(work->frequency));
}

// Fills `count` columns of every row, whose x are in place already.
static void fill_columns(filler *work, const mote_noise_grid *grid, float *out, int count) {
    int index[MAX_AXES] = {0};
    int moved = work->job.axes - 1; // the axes up to this one have a new coordinate

    for (size_t first = 0; first < work->total; first += grid->counts[0]) {
        for (int axis = 1; axis <= moved; axis++) {
            vfloat at = grid_coordinate(work, grid, axis, vi_set(index[axis]));
            for (int i = 0; i < count; i += LANE_COUNT)
                vf_store(work->point[axis] + i, at);
        }
        run_block(work, out + first, count);

        for (moved = 1; ++index[moved] == grid->counts[moved] && moved < MAX_AXES - 1; moved++)
            index[moved] = 0;
    }
}

static void fill_grid(const mote_noise_desc *desc, const mote_noise_grid *grid, size_t total,
                      float *out) {
    filler work;
    prepare(&work, desc, total);
    work.job.along_row = grid->step[0] > 0;

    for (int left = grid->counts[0]; left > 0; left -= NOISE_BLOCK) {
        int first = grid->counts[0] - left;
        int count = MIN(NOISE_BLOCK, left);
        for (int i = 0; i < count; i += LANE_COUNT) {
            vint index = vi_add(vi_lane_numbers(), vi_set(first + i));
            vf_store(work.point[0] + i, grid_coordinate(&work, grid, 0, index));
        }
        fill_columns(&work, grid, out + first, count);
    }
}

const noise_fillers LANES_NAME(mote_noise_fillers) = {fill_batch, fill_grid};
