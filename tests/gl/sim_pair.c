// One scene as two sims, on the CPU and on the device, to be stepped together and compared.
#include "sim_pair.h"

#include "backend/gpu/executor.h"
#include "base/checksum.h"
#include "support/scratch.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

mote_sim *create_on_gpu(const mote_effect *effect, const mote_sim_desc *desc, mote_error *error) {
    return mote_gl_sim_create(gpu, effect, desc, error);
}

void pair_open(sim_pair *pair, const char *text, const run_setup *setup) {
    run_setup own = setup ? *setup : (run_setup){0};
    run_open(&pair->cpu, text, &own);
    own.create = create_on_gpu;
    run_open(&pair->gpu, text, &own);
}

int pair_count_read_backs(sim_pair *pair, int steps) {
    uint64_t before = gpu->downloads;
    run_steps(&pair->cpu, steps);
    run_steps(&pair->gpu, steps);
    return (int)(gpu->downloads - before);
}

void pair_step(sim_pair *pair, int steps) {
    mote_error error;
    pair_count_read_backs(pair, steps);
    require_ok(mote_gl_sim_finish(pair->gpu.sim, &error), error);
}

void pair_step_on_device(sim_pair *pair, int steps) {
    assert_int_equal(pair_count_read_backs(pair, steps), 0);
    pair_step(pair, 0);
}

void pair_close(sim_pair *pair) {
    run_close(&pair->gpu);
    run_close(&pair->cpu);

    check_device();
}

typedef struct comparison {
    double tolerance;
    double worst;
    double floats, beyond;
} comparison;

static void compare(comparison *all, const float *expected, const float *actual, int count) {
    all->floats += count;
    for (int i = 0; i < count; i++) {
        if (bits_of_float(expected[i]) == bits_of_float(actual[i]))
            continue;

        double difference = fabs((double)actual[i] - expected[i]) / fmax(1, fabsf(expected[i]));
        all->worst = isnan(difference) ? INFINITY : fmax(all->worst, difference);
        all->beyond += !(difference <= all->tolerance);
    }
}

static void compare_system(comparison *all, const sim_pair *pair, const particle_system *system) {
    const char *name = system->info.name;
    const mote_points *expected = mote_sim_points(pair->cpu.sim, name);
    const mote_points *actual = mote_sim_points(pair->gpu.sim, name);
    assert_int_equal(actual->count, expected->count);
    assert_int_equal(actual->births, expected->births);
    assert_int_equal(actual->dropped, expected->dropped);
    assert_int_equal(actual->non_finite, expected->non_finite);

    compare(all, expected->x, actual->x, actual->count);
    compare(all, expected->y, actual->y, actual->count);
    compare(all, expected->z, actual->z, actual->count);
    for (int i = 0; i < system->info.column_count; i++) {
        const void *theirs = mote_sim_column(pair->cpu.sim, name, system->info.columns[i]);
        const void *ours = mote_sim_column(pair->gpu.sim, name, system->info.columns[i]);
        if (system->info.column_types[i] == SCALAR_FLOAT)
            compare(all, theirs, ours, actual->count);
        else if (memcmp(ours, theirs, actual->count * sizeof(uint32_t)) != 0)
            fail_test(__FILE__, __LINE__, "%s of %s differs", system->info.columns[i], name);
    }
}

static comparison compare_all(const sim_pair *pair, double tolerance) {
    comparison all = {.tolerance = tolerance};
    for (int i = 0; i < pair->cpu.effect->info.system_count; i++)
        compare_system(&all, pair, &pair->cpu.effect->systems[i]);
    return all;
}

double pair_difference(const sim_pair *pair) {
    return compare_all(pair, 0).worst;
}

void pair_check_agreement(const sim_pair *pair, const char *what, double tolerance) {
    double difference = pair_difference(pair);
    print_message("%s: differs by %.2g\n", what, difference);
    check_range(difference, 0, tolerance, what, __FILE__, __LINE__);
}

double pair_share_beyond(const sim_pair *pair, double tolerance) {
    comparison all = compare_all(pair, tolerance);
    return all.beyond / fmax(all.floats, 1);
}

double pair_event_difference(const sim_pair *pair) {
    comparison all = {0};
    for (int i = 0; i < pair->cpu.effect->info.system_count; i++) {
        const char *name = pair->cpu.effect->systems[i].info.name;
        const mote_points *expected = mote_sim_points(pair->cpu.sim, name);
        const mote_points *actual = mote_sim_points(pair->gpu.sim, name);
        assert_int_equal(actual->event_count, expected->event_count);
        assert_int_equal(actual->dropped_events, expected->dropped_events);

        for (int k = 0; k < actual->event_count; k++) {
            const mote_event *theirs = &expected->events[k];
            const mote_event *ours = &actual->events[k];
            assert_int_equal(ours->number, theirs->number);
            assert_int_equal(ours->id, theirs->id);
            compare(&all, &(float){(float)theirs->time}, &(float){(float)ours->time}, 1);
            compare(&all, theirs->position, ours->position, 3);
            compare(&all, theirs->velocity, ours->velocity, 3);
            compare(&all, theirs->normal, ours->normal, 3);
        }
    }
    return all.worst;
}

moments column_moments(const mote_sim *sim, const char *system, const char *column) {
    const float *values = mote_sim_column(sim, system, column);
    require(values != NULL);

    int count = mote_sim_points(sim, system)->count;
    double sum = 0;
    double squares = 0;
    for (int i = 0; i < count; i++)
        sum += values[i];
    for (int i = 0; i < count; i++)
        squares += pow(values[i] - sum / count, 2);
    return count > 0 ? (moments){sum / count, sqrt(squares / count)} : (moments){0};
}

static bool is_new_text(const char *text) {
    static uint64_t seen[1024];
    static int count;
    uint64_t sum = mote_checksum(0, text, strlen(text));
    for (int i = 0; i < count; i++)
        if (seen[i] == sum)
            return false;

    if (count < COUNT_OF(seen))
        seen[count++] = sum;
    return true;
}

void check_with_glslang(const mote_sim *sim) {
    if (on_webgpu())
        return; // Dawn checks those shaders

    const gpu_heap *heap = &mote_gpu_sim_of(sim, NULL)->heap;
    char line[1024];
    scratch folder;
    scratch_open(&folder);
    for (int i = 0; i < heap->programs.count; i++) {
        snprintf(line, sizeof line, "%d.comp", i);
        const char *text = mote_gpu_program_text(heap->programs.items[i]);
        if (text && (i == 0 || is_new_text(text)))
            scratch_write(&folder, line, text);
    }

    snprintf(line, sizeof line,
             "command -v glslangValidator >/dev/null || "
             "{ echo 'skipped: glslangValidator is not installed'; exit; }; "
             "cd '%s' && { glslangValidator *.comp >log || { cat log; false; }; }",
             folder.path);
    int status = system(line);
    scratch_close(&folder);
    assert_int_equal(status, 0);
}
