// Builds octaves, ridges and warps out of the basis sweeps, a block at a time.
#include "noise/fractal.h"

#include "noise/lattice.h"

// Each octave, and each axis of a warp, has a seed of its own, far from those that people choose.
#define OCTAVE_SEED_STEP 0x632be5abu
#define WARP_SEED_STEP 0x85157af5u

// Each octave's lattice is moved by this from the last one's, or their zeros would coincide.
static const float octave_shift[MAX_AXES] = {0.3828125f, 0.7265625f, 0.2734375f, 0.5859375f};

typedef float block[NOISE_BLOCK];

// The current octave. Its settings have the job's stride.
typedef struct octave {
    int number;
    uint32_t seeds[NOISE_BLOCK];
    block period[MAX_AXES];
    block frequency;
    block weight;
    block total_weight;
    block point[MAX_AXES];
    block out[MAX_NOISE_OUTPUTS];
} octave;

static basis_sweep *sweep_in(const basis_table *bases, const noise_job *job) {
    const basis *forms = &bases->of[job->kind][job->axes - 1];
    if (job->gradient)
        return forms->with_gradient;
    return job->along_row && forms->along_row ? forms->along_row : forms->plain;
}

static basis_sweep *sweep_of(const noise_job *job) {
    basis_sweep *wide = job->widest ? sweep_in(job->widest, job) : NULL;
    return wide ? wide : sweep_in(&LANES_NAME(mote_noise_bases), job);
}

// Works out the settings of the next octave. False if no point has that many.
static bool begin_octave(const noise_job *job, uint32_t seed_step, octave *next, int count) {
    uint32_t wanted = 0;
    for (int i = 0; i < (job->arrays.stride ? count : LANE_COUNT); i += LANE_COUNT) {
        vfloat frequency = vf_set(1);
        vfloat weight = vf_set(1);
        vfloat total = weight;
        vint active = vi_set(0xffffffff);

        if (next->number > 0) {
            vfloat lacunarity = vf_clamp(vf_load(job->lacunarity + i), vf_set(1),
                                         vf_set(MOTE_NOISE_MAX_LACUNARITY));
            vfloat gain = vf_clamp(vf_load(job->gain + i), vf_set(0), vf_set(1));
            active = vi_less(vi_set(next->number), vi_load(job->octaves + i));
            frequency = vf_mul(vf_load(next->frequency + i), lacunarity);
            weight = vf_keep(active, vf_mul(vf_load(next->weight + i), gain));
            total = vf_add(vf_load(next->total_weight + i), weight);
        }

        wanted |= vi_lane_bits(active);
        vf_store(next->frequency + i, frequency);
        vf_store(next->weight + i, weight);
        vf_store(next->total_weight + i, total);

        vint step = vi_set(seed_step + OCTAVE_SEED_STEP * next->number);
        vi_store(next->seeds + i, vi_add(vi_load(job->arrays.seeds + i), step));
        for (int axis = 0; axis < job->axes && job->arrays.period[0]; axis++)
            vf_store(next->period[axis] + i,
                     vf_mul(vf_load(job->arrays.period[axis] + i), frequency));
    }
    return wanted != 0;
}

static void sweep_octave(const noise_job *job, octave *current, int count) {
    int stride = job->arrays.stride;
    noise_arrays arrays = {.stride = stride, .seeds = current->seeds};
    if (current->number == 0)
        arrays.next = job->arrays.next;
    for (int k = 0; k < MAX_NOISE_OUTPUTS; k++)
        arrays.out[k] = current->out[k];

    for (int axis = 0; axis < job->axes; axis++) {
        arrays.period[axis] = job->arrays.period[0] ? current->period[axis] : NULL;
        arrays.point[axis] = current->number ? current->point[axis] : job->arrays.point[axis];

        const float *from = job->arrays.point[axis];
        vfloat shift = vf_set(octave_shift[axis] * (float)current->number);
        for (int i = 0; i < count && current->number; i += LANE_COUNT) {
            vfloat frequency = vf_load(current->frequency + i * stride);
            vf_store(current->point[axis] + i, vf_mul_add(vf_load(from + i), frequency, shift));
        }
    }
    sweep_of(job)(&arrays, count);
}

static void fold_into_ridges(octave *current, int outputs, int count) {
    for (int i = 0; i < count; i += LANE_COUNT) {
        vfloat value = vf_load(current->out[0] + i);
        vf_store(current->out[0] + i, vf_mul_add(vf_abs(value), vf_set(-2), vf_set(1)));

        vfloat slope = vf_flip(vf_set(-2), vf_bits(value));
        for (int k = 1; k < outputs; k++)
            vf_store(current->out[k] + i, vf_mul(vf_load(current->out[k] + i), slope));
    }
}

static void add_octave(const noise_job *job, const octave *current, int output, int count) {
    float *sum = job->arrays.out[output];
    if (current->number == 0) {
        memcpy(sum, current->out[output], count * sizeof *sum);
        return;
    }

    int stride = job->arrays.stride;
    bool derivative = job->gradient && output > 0;
    for (int i = 0; i < count; i += LANE_COUNT) {
        vfloat weight = vf_load(current->weight + i * stride);
        if (derivative)
            weight = vf_mul(weight, vf_load(current->frequency + i * stride));

        // Adding 0 could turn a -0 into 0, in a point that is only here for its neighbours' sake.
        vfloat before = vf_load(sum + i);
        vfloat after = vf_mul_add(vf_load(current->out[output] + i), weight, before);
        vf_store(sum + i, vf_select(vf_equal(weight, vf_set(0)), before, after));
    }
}

static void sum_octaves(const noise_job *job, uint32_t seed_step, int count) {
    int outputs = output_count(job->kind, job->axes, job->gradient);
    octave current;
    for (current.number = 0; current.number < MOTE_NOISE_MAX_OCTAVES; current.number++) {
        if (!begin_octave(job, seed_step, &current, count))
            break;

        sweep_octave(job, &current, count);
        if (job->ridged)
            fold_into_ridges(&current, outputs, count);
        for (int k = 0; k < outputs; k++)
            add_octave(job, &current, k, count);
    }

    for (int k = 0; k < outputs; k++) {
        float *sum = job->arrays.out[k];
        for (int i = 0; i < count; i += LANE_COUNT) {
            vfloat total = vf_load(current.total_weight + i * job->arrays.stride);
            vf_store(sum + i, vf_div(vf_load(sum + i), total));
        }
    }
}

// The field that moves points along one axis: the job's own octaves, from another seed.
static void sweep_warp_field(const noise_job *job, int axis, bool gradient, block *out, int count) {
    noise_job field = *job;
    field.ridged = false;
    field.gradient = gradient;
    for (int k = 0; k < MAX_NOISE_OUTPUTS; k++)
        field.arrays.out[k] = out[k];
    sum_octaves(&field, WARP_SEED_STEP * (axis + 1), count);
}

// to = from + warp * a * b, where a NULL `b` is 1.
static void add_warp(const noise_job *job, float *to, const float *from, const float *a,
                     const float *b, int count) {
    for (int i = 0; i < count; i += LANE_COUNT) {
        vfloat push = vf_mul(vf_load(job->warp + i * job->arrays.stride), vf_load(a + i));
        vf_store(to + i, vf_add(vf_load(from + i), b ? vf_mul(push, vf_load(b + i)) : push));
    }
}

static void sum_warped_octaves(const noise_job *job, int count) {
    block field[MAX_NOISE_OUTPUTS];
    block vectors[MAX_AXES];

    noise_job moved = *job;
    moved.along_row = false;
    for (int axis = 0; axis < job->axes; axis++) {
        sweep_warp_field(job, axis, false, field, count);
        add_warp(job, vectors[axis], job->arrays.point[axis], field[0], NULL, count);
        moved.arrays.point[axis] = vectors[axis];
    }

    sum_octaves(&moved, 0, count);
    if (!job->gradient)
        return;

    // The chain rule. Sweeping the fields again saves keeping all of their derivatives.
    float *const *gradient = job->arrays.out + 1;
    for (int axis = 0; axis < job->axes; axis++)
        memcpy(vectors[axis], gradient[axis], count * sizeof(float));

    for (int axis = 0; axis < job->axes; axis++) {
        sweep_warp_field(job, axis, true, field, count);
        for (int k = 0; k < job->axes; k++)
            add_warp(job, gradient[k], gradient[k], field[1 + k], vectors[axis], count);
    }
}

static void map_to_zero_to_one(const noise_job *job, int count) {
    for (int k = 0; k < output_count(job->kind, job->axes, job->gradient); k++) {
        float *out = job->arrays.out[k];
        for (int i = 0; i < count; i += LANE_COUNT)
            vf_store(out + i, vf_mul_add(vf_load(out + i), vf_set(0.5f), vf_set(k ? 0 : 0.5f)));
    }
}

void LANES_NAME(mote_noise_run)(const noise_job *job, int count) {
    if (!job->octaves)
        sweep_of(job)(&job->arrays, count);
    else if (job->warp)
        sum_warped_octaves(job, count);
    else
        sum_octaves(job, 0, count);

    if (job->zero_to_one)
        map_to_zero_to_one(job, count);
}
