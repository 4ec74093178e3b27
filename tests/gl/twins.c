// One effect as two sims, on the CPU and on the device, to be moved on together and compared.
#include "twins.h"

#include "sim/sim.h"

#include <epoxy/gl.h>
#include <math.h>

void twins_open(twins *pair, const char *text, const run_setup *setup) {
    static const run_setup plain = {0};
    setup = setup ? setup : &plain;

    mote_error error;
    mote_scene_desc desc = mote_scene_defaults();
    desc.text = text;
    desc.settings = setup->settings;
    while (desc.setting_count < COUNT_OF(setup->settings) && setup->settings[desc.setting_count])
        desc.setting_count++;

    const char *path = setup->path ? setup->path : "scene.yaml";
    require_ok(pair->effect = mote_effect_load(gpu_host.context, path, &desc, &error), error);
    require_ok(pair->cpu = mote_sim_create(pair->effect, setup->sim, &error), error);
    require_ok(pair->gpu = mote_gl_sim_create(gpu, pair->effect, setup->sim, &error), error);
}

void twins_step(const twins *pair, int steps) {
    mote_error error;
    for (int i = 0; i < steps; i++)
        require_ok(mote_sim_step(pair->cpu, &error) && mote_sim_step(pair->gpu, &error), error);
    require_ok(mote_gl_sim_finish(pair->gpu, &error), error);
}

void twins_close(twins *pair) {
    mote_sim_destroy(pair->gpu);
    mote_sim_destroy(pair->cpu);
    mote_effect_destroy(pair->effect);

    gpu_scope scope;
    require(mote_gpu_enter(gpu, &scope, NULL));
    GLenum error = glGetError();
    mote_gpu_leave(&scope);
    assert_int_equal(error, GL_NO_ERROR);
}

static double worst_of(double worst, const float *expected, const float *actual, int count) {
    for (int i = 0; i < count; i++) {
        if (bits_of_float(expected[i]) == bits_of_float(actual[i]))
            continue;

        double difference = fabs((double)actual[i] - expected[i]) / fmax(1, fabsf(expected[i]));
        worst = isnan(difference) ? INFINITY : fmax(worst, difference);
    }
    return worst;
}

static double compare_system(const twins *pair, const particle_system *system, double worst) {
    const mote_points *expected = mote_sim_points(pair->cpu, system->info.name);
    const mote_points *actual = mote_sim_points(pair->gpu, system->info.name);
    assert_int_equal(actual->count, expected->count);
    assert_int_equal(actual->births, expected->births);
    assert_int_equal(actual->dropped, expected->dropped);
    assert_int_equal(actual->non_finite, expected->non_finite);

    worst = worst_of(worst, expected->x, actual->x, actual->count);
    worst = worst_of(worst, expected->y, actual->y, actual->count);
    worst = worst_of(worst, expected->z, actual->z, actual->count);
    for (int i = 0; i < system->info.column_count; i++) {
        const void *theirs = mote_sim_column(pair->cpu, system->info.name, system->info.columns[i]);
        const void *ours = mote_sim_column(pair->gpu, system->info.name, system->info.columns[i]);
        if (system->column_types[i] == SCALAR_FLOAT)
            worst = worst_of(worst, theirs, ours, actual->count);
        else if (memcmp(ours, theirs, actual->count * sizeof(uint32_t)) != 0)
            fail_test(__FILE__, __LINE__, "%s of %s differs", system->info.columns[i],
                      system->info.name);
    }
    return worst;
}

double twins_difference(const twins *pair) {
    double worst = 0;
    for (int i = 0; i < pair->effect->info.system_count; i++)
        worst = compare_system(pair, &pair->effect->systems[i], worst);
    return worst;
}

double twins_event_difference(const twins *pair) {
    double worst = 0;
    for (int i = 0; i < pair->effect->info.system_count; i++) {
        const mote_points *expected =
            mote_sim_points(pair->cpu, pair->effect->systems[i].info.name);
        const mote_points *actual = mote_sim_points(pair->gpu, pair->effect->systems[i].info.name);
        assert_int_equal(actual->event_count, expected->event_count);
        assert_int_equal(actual->dropped_events, expected->dropped_events);

        for (int k = 0; k < actual->event_count; k++) {
            const mote_event *theirs = &expected->events[k];
            const mote_event *ours = &actual->events[k];
            assert_int_equal(ours->number, theirs->number);
            assert_int_equal(ours->id, theirs->id);
            worst = worst_of(worst, &(float){(float)theirs->time}, &(float){(float)ours->time}, 1);
            worst = worst_of(worst, theirs->position, ours->position, 3);
            worst = worst_of(worst, theirs->velocity, ours->velocity, 3);
            worst = worst_of(worst, theirs->normal, ours->normal, 3);
        }
    }
    return worst;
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
