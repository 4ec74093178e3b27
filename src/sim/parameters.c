// Lets the host read and change the constants of a running sim.
#include "base/suggest.h"
#include "sim/sim.h"

#include <math.h>

static const live_parameter *find(const mote_sim *sim, const char *name, const float *values,
                                  int count, mote_error *error) {
    if (!sim || !name || !values) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the sim, the name or the values are NULL");
        return NULL;
    }

    const live_parameter *parameters = sim->effect->parameters.items;
    for (int i = 0; i < sim->effect->parameters.count; i++) {
        if (!same_text(parameters[i].info.name, name))
            continue;
        if (parameters[i].info.count == count)
            return &parameters[i];

        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "%s has %d components, not %d", name,
                   parameters[i].info.count, count);
        return NULL;
    }

    suggestion search = {.wrong = name};
    for (int i = 0; i < sim->effect->parameters.count; i++)
        mote_suggest(&search, parameters[i].info.name);
    (void)FAIL(error, MOTE_ERROR_ARGUMENT, "no constant parameter \"%s\"%s", name,
               mote_suggestion_hint(&search));
    return NULL;
}

static bool check(const live_parameter *parameter, float value, mote_error *error) {
    static const double lowest[] = {
        [SCALAR_FLOAT] = -INFINITY, [SCALAR_INT] = INT32_MIN, [SCALAR_UINT] = 0, [SCALAR_BOOL] = 0};
    static const double highest[] = {[SCALAR_FLOAT] = INFINITY,
                                     [SCALAR_INT] = INT32_MAX,
                                     [SCALAR_UINT] = UINT32_MAX,
                                     [SCALAR_BOOL] = 1};

    double min = fmax(parameter->info.min, lowest[parameter->type]);
    double max = fmin(parameter->info.max, highest[parameter->type]);
    if (!isfinite(value) || value < (float)min ||
        value > (parameter->type == SCALAR_FLOAT ? (float)max : max))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "%s must be finite and from %g to %g, not %g",
                    parameter->info.name, min, max, value);
    if (parameter->type != SCALAR_FLOAT && value != floorf(value))
        return FAIL(error, MOTE_ERROR_ARGUMENT, "%s must be a whole number, not %g",
                    parameter->info.name, value);
    return true;
}

bool mote_sim_set(mote_sim *sim, const char *parameter, const float *values, int count,
                  mote_error *error) {
    const live_parameter *found = find(sim, parameter, values, count, error);
    if (!found)
        return false;

    for (int i = 0; i < count; i++)
        if (!check(found, values[i], error))
            return false;

    for (int i = 0; i < count; i++) {
        uint32_t *input = &sim->inputs[found->input + i];
        if (found->type == SCALAR_FLOAT)
            *input = bits_of_float(values[i]);
        else
            *input = (uint32_t)(int64_t)(found->type == SCALAR_BOOL ? -values[i] : values[i]);
    }
    return true;
}

bool mote_sim_get(const mote_sim *sim, const char *parameter, float *values, int count,
                  mote_error *error) {
    const live_parameter *found = find(sim, parameter, values, count, error);
    for (int i = 0; found && i < count; i++) {
        uint32_t bits = sim->inputs[found->input + i];
        if (found->type == SCALAR_FLOAT)
            values[i] = float_of_bits(bits);
        else if (found->type == SCALAR_INT)
            values[i] = (float)(int32_t)bits;
        else
            values[i] = (float)(found->type == SCALAR_BOOL ? bits & 1 : bits);
    }
    return found != NULL;
}
