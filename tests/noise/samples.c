// Points, and the values of noise at them, for the tests of this folder.
#include "noise/samples.h"

#include <float.h>
#include <stdlib.h>

mote_noise_desc first_noise(void) {
    return mote_noise_defaults(MOTE_NOISE_VALUE, 1);
}

void next_noise(mote_noise_desc *desc) {
    mote_noise_kind kind = desc->kind;
    if (desc->dimensions < (kind <= MOTE_NOISE_SIMPLEX ? 4 : 3))
        *desc = mote_noise_defaults(kind, desc->dimensions + 1);
    else if (kind != MOTE_NOISE_CURL)
        *desc = mote_noise_defaults(kind + 1, kind < MOTE_NOISE_SIMPLEX ? 1 : 2);
    else
        desc->size = 0;
}

bool can_tile(mote_noise_kind kind) {
    return kind != MOTE_NOISE_SIMPLEX && kind != MOTE_NOISE_CURL;
}

samples scatter(int count, float reach) {
    float *memory = calloc((size_t)count * (MAX_AXES + MAX_NOISE_OUTPUTS), sizeof *memory);
    require(memory);

    samples set = {.count = count};
    for (int axis = 0; axis < MAX_AXES; axis++)
        set.point[axis] = memory + axis * count;
    for (int k = 0; k < MAX_NOISE_OUTPUTS; k++)
        set.out[k] = memory + (MAX_AXES + k) * count;

    uint64_t state = 1;
    for (int i = 0; i < MAX_AXES * count; i++)
        memory[i] = (float)(int32_t)(next_random(&state) >> 32) * 0x1p-31f * reach;
    return set;
}

void release_samples(samples *set) {
    free(set->point[0]);
}

void add_hostile_points(samples *set) {
    static const float hostile[] = {NAN,     INFINITY, -INFINITY, 3e10f,    -3e10f,
                                    FLT_MAX, -FLT_MAX, 0x1p31f,   -0x1p31f, 0x1p24f,
                                    -1e-10f, 1e-42f,   0,         -0.0f};

    // Each comes alone on each axis, and then on all at once.
    for (int i = 0; i < COUNT_OF(hostile); i++) {
        for (int axis = 0; axis < MAX_AXES; axis++) {
            set->point[axis][7 * i + axis] = hostile[i];
            set->point[axis][7 * i + MAX_AXES] = hostile[i];
        }
    }
}

int evaluate(const mote_noise_desc *desc, samples *set) {
    mote_error error;
    require_ok(
        mote_noise_batch(desc, (const float *const *)set->point, set->count, set->out[0], &error),
        error);
    return mote_noise_outputs(desc, NULL);
}

void require_same_bits(const mote_noise_desc *desc, const float *actual, const float *expected,
                       int count) {
    for (int i = 0; i < count; i++)
        if (bits_of_float(actual[i]) != bits_of_float(expected[i]))
            fail_test(__FILE__, __LINE__, "%dD %s noise, %d octaves: number %d is %a, not %a",
                      desc->dimensions, mote_noise_kind_name(desc->kind), desc->octaves, i,
                      actual[i], expected[i]);
}
