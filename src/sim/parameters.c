// Lets the host read and change the constants of a running sim.
#include "base/suggest.h"
#include "sim/sim.h"

#include <math.h>

int mote_effect_find_parameter(const mote_effect *effect, const char *name, mote_error *error) {
    if (!effect || !name) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the effect or the name is NULL");
        return -1;
    }

    const live_parameter *parameters = effect->parameters.items;
    for (int i = 0; i < effect->parameters.count; i++)
        if (same_text(parameters[i].info.name, name))
            return i;

    // Siblings share most of their letters, so among them only the last part is compared.
    const char *dot = strrchr(name, '.');
    size_t shared = dot ? (size_t)(dot + 1 - name) : 0;
    suggestion search = {.wrong = name + shared};
    for (int i = 0; i < effect->parameters.count; i++)
        if (strncmp(parameters[i].info.name, name, shared) == 0)
            mote_suggest(&search, parameters[i].info.name + shared);

    if (search.nearest) {
        search.nearest -= shared;
    } else if (search.offers == 0) {
        search.wrong = name;
        for (int i = 0; i < effect->parameters.count; i++)
            mote_suggest(&search, parameters[i].info.name);
    }
    (void)FAIL(error, MOTE_ERROR_ARGUMENT, "no constant parameter \"%s\"%s", name,
               mote_suggestion_hint(&search));
    return -1;
}

static bool check_call(const mote_sim *sim, int handle, const float *values, int count,
                       mote_error *error) {
    if (!sim || !values)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "the sim or the values are NULL");
    if (handle < 0 || handle >= sim->effect->parameters.count)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "%d is the handle of no parameter", handle);

    const mote_live_parameter *info = &sim->effect->parameters.items[handle].info;
    return info->count == count || FAIL(error, MOTE_ERROR_ARGUMENT, "%s has %d components, not %d",
                                        info->name, info->count, count);
}

static int find(const mote_sim *sim, const char *name, mote_error *error) {
    if (sim)
        return mote_effect_find_parameter(sim->effect, name, error);

    (void)FAIL(error, MOTE_ERROR_ARGUMENT, "the sim is NULL");
    return -1;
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
    if (parameter->is_cost && value > 0 && value < 1)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "%s must be 0 for a wall, or from 1 to %g, not %g",
                    parameter->info.name, max, value);
    return true;
}

bool mote_sim_set_by_handle(mote_sim *sim, int handle, const float *values, int count,
                            mote_error *error) {
    if (!check_call(sim, handle, values, count, error))
        return false;

    const live_parameter *found = &sim->effect->parameters.items[handle];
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

bool mote_sim_set(mote_sim *sim, const char *parameter, const float *values, int count,
                  mote_error *error) {
    int handle = find(sim, parameter, error);
    return handle >= 0 && mote_sim_set_by_handle(sim, handle, values, count, error);
}

bool mote_sim_get(const mote_sim *sim, const char *parameter, float *values, int count,
                  mote_error *error) {
    int handle = find(sim, parameter, error);
    if (handle < 0 || !check_call(sim, handle, values, count, error))
        return false;

    const live_parameter *found = &sim->effect->parameters.items[handle];
    for (int i = 0; i < count; i++) {
        uint32_t bits = sim->inputs[found->input + i];
        if (found->type == SCALAR_FLOAT)
            values[i] = float_of_bits(bits);
        else if (found->type == SCALAR_INT)
            values[i] = (float)(int32_t)bits;
        else
            values[i] = (float)(found->type == SCALAR_BOOL ? bits & 1 : bits);
    }
    return true;
}
