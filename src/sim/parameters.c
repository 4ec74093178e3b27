// Lets the host read and change the constants of a running sim.
#include "base/simd/float_mode.h"
#include "base/suggest.h"
#include "sim/storage.h"

#include <float.h>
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

    // One operator's parameters share a prefix, so among them only the part after it is compared.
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

static bool check_call(const mote_sim *sim, int handle, const void *values, int count,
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

static bool check_float(const live_parameter *parameter, double value, mote_error *error) {
    const mote_live_parameter *info = &parameter->info;
    if (isfinite(value) && fabs(value) > FLT_MAX)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "%s is a float, which cannot hold %g", info->name,
                    value);

    float rounded = (float)value;
    if (!isfinite(rounded) || rounded < (float)info->min || rounded > (float)info->max)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "%s must be finite and from %g to %g, not %g",
                    info->name, info->min, info->max, value);
    if (parameter->is_cost && rounded > 0 && rounded < 1)
        return FAIL(error, MOTE_ERROR_ARGUMENT, "%s must be 0 for a wall, or from 1 to %g, not %g",
                    info->name, info->max, value);
    return true;
}

static bool check_integer(const mote_live_parameter *info, double value, mote_error *error) {
    static const double highest[] = {
        [SCALAR_INT] = INT32_MAX, [SCALAR_UINT] = UINT32_MAX, [SCALAR_BOOL] = 1};

    double min = fmax(info->min, info->scalar_type == SCALAR_INT ? INT32_MIN : 0);
    double max = fmin(info->max, highest[info->scalar_type]);
    return (value >= min && value <= max && value == floor(value)) ||
           FAIL(error, MOTE_ERROR_ARGUMENT,
                "%s must be a whole number from %.0f to %.0f, not %.17g", info->name, min, max,
                value);
}

static bool check_value(const live_parameter *parameter, double value, mote_error *error) {
    return parameter->info.scalar_type == SCALAR_FLOAT
               ? check_float(parameter, value, error)
               : check_integer(&parameter->info, value, error);
}

static uint32_t encode(scalar_type type, double value) {
    if (type == SCALAR_FLOAT)
        return bits_of_float((float)value);
    return (uint32_t)(int64_t)(type == SCALAR_BOOL ? -value : value);
}

static double decode(scalar_type type, uint32_t bits) {
    if (type == SCALAR_FLOAT)
        return float_of_bits(bits);
    if (type == SCALAR_INT)
        return (int32_t)bits;
    return type == SCALAR_BOOL ? bits & 1 : bits;
}

// The type of the elements of a caller's array.
typedef enum precision {
    FLOATS,
    DOUBLES
} precision;

static double load(const void *values, precision given, int index) {
    return given == DOUBLES ? ((const double *)values)[index] : ((const float *)values)[index];
}

static bool set_values(mote_sim *sim, int handle, const void *values, precision given, int count,
                       mote_error *error) {
    if (!check_call(sim, handle, values, count, error))
        return false;

    const live_parameter *found = &sim->effect->parameters.items[handle];
    float_mode host_mode = float_mode_enter();
    bool is_valid = true;
    for (int i = 0; is_valid && i < count; i++)
        is_valid = check_value(found, load(values, given, i), error);
    if (is_valid && sim->motion.is_posed)
        mote_reset_origins(sim, found);

    for (int i = 0; is_valid && i < count; i++) {
        uint32_t bits = encode(found->info.scalar_type, load(values, given, i));
        if (sim->inputs[found->input + i] != bits && !found->info.is_style)
            note_change(sim);
        sim->inputs[found->input + i] = bits;
    }
    if (is_valid)
        mote_review_capacities(sim);
    float_mode_leave(host_mode);
    return is_valid;
}

static bool get_values(const mote_sim *sim, int handle, void *values, precision wanted, int count,
                       mote_error *error) {
    if (!check_call(sim, handle, values, count, error))
        return false;

    const live_parameter *found = &sim->effect->parameters.items[handle];
    float_mode host_mode = float_mode_enter();
    for (int i = 0; i < count; i++) {
        double value = decode(found->info.scalar_type, sim->inputs[found->input + i]);
        if (wanted == DOUBLES)
            ((double *)values)[i] = value;
        else
            ((float *)values)[i] = (float)value;
    }
    float_mode_leave(host_mode);
    return true;
}

bool mote_sim_set_doubles(mote_sim *sim, int handle, const double *values, int count,
                          mote_error *error) {
    return set_values(sim, handle, values, DOUBLES, count, error);
}

bool mote_sim_get_doubles(const mote_sim *sim, int handle, double *values, int count,
                          mote_error *error) {
    return get_values(sim, handle, values, DOUBLES, count, error);
}

bool mote_sim_set_by_handle(mote_sim *sim, int handle, const float *values, int count,
                            mote_error *error) {
    return set_values(sim, handle, values, FLOATS, count, error);
}

bool mote_sim_set(mote_sim *sim, const char *parameter, const float *values, int count,
                  mote_error *error) {
    int handle = find(sim, parameter, error);
    return handle >= 0 && set_values(sim, handle, values, FLOATS, count, error);
}

bool mote_sim_get(const mote_sim *sim, const char *parameter, float *values, int count,
                  mote_error *error) {
    int handle = find(sim, parameter, error);
    return handle >= 0 && get_values(sim, handle, values, FLOATS, count, error);
}
