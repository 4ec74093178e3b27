// Reads knobs from a sim, turns them, and writes them as settings.
#include "knobs.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A declared range up to this wide is a slider's span; a wider one is only a safeguard.
#define WIDEST_RANGE 360
#define SPAN_AT_ZERO 5
#define STEPS_IN_SPAN 200

static bool has_knob(const mote_live_parameter *parameter) {
    return parameter->count <= MAX_COMPONENTS && !strchr(parameter->type, '[') &&
           !strstr(parameter->type, "mat") && strcmp(parameter->name, MOUSE_NAME) != 0 &&
           strcmp(parameter->name, MOUSE_DOWN_NAME) != 0;
}

bool is_switch(const knob *k) {
    return k->parameter->scalar_type == MOTE_SCALAR_BOOL;
}

bool is_whole(const knob *k) {
    return k->parameter->scalar_type != MOTE_SCALAR_FLOAT;
}

static double lowest(const knob *k) {
    static const double of_type[] = {[MOTE_SCALAR_FLOAT] = -FLT_MAX,
                                     [MOTE_SCALAR_INT] = INT32_MIN,
                                     [MOTE_SCALAR_UINT] = 0,
                                     [MOTE_SCALAR_BOOL] = 0};
    return fmax(k->parameter->min, of_type[k->parameter->scalar_type]);
}

static double highest(const knob *k) {
    static const double of_type[] = {[MOTE_SCALAR_FLOAT] = FLT_MAX,
                                     [MOTE_SCALAR_INT] = INT32_MAX,
                                     [MOTE_SCALAR_UINT] = UINT32_MAX,
                                     [MOTE_SCALAR_BOOL] = 1};
    return fmin(k->parameter->max, of_type[k->parameter->scalar_type]);
}

// The first of 1, 2, 5, 10, 20 and so on, or of their tenths, that reaches `value`.
static double round_up(double value) {
    double unit = pow(10, floor(log10(value)));
    float leading = (float)(value / unit); // 0.1f is a little above 0.1
    return unit * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

void fit_span(knob *k) {
    const mote_live_parameter *parameter = k->parameter;
    double largest = 0;
    for (int i = 0; i < parameter->count; i++)
        largest = fmax(largest, fmax(fabs(k->values[i]), fabs(k->written[i])));

    double reach = largest > 1e-30 ? round_up(2 * fmin(largest, 1e30)) : SPAN_AT_ZERO;
    double range = parameter->max - parameter->min;
    if (range <= WIDEST_RANGE && (largest == 0 || largest > range / 100))
        reach = WIDEST_RANGE + largest;
    if (is_whole(k))
        reach = fmax(reach, 10);

    k->low = fmax(-reach, lowest(k));
    k->high = fmin(reach, highest(k));
    if (is_switch(k) || strcmp(parameter->type, "color") == 0) {
        k->low = 0;
        k->high = largest > 1 ? reach : 1;
    }
}

bool read_knobs(knob_set *set, const mote_effect *effect, const mote_sim *sim) {
    int count = 0;
    while (mote_effect_parameter(effect, count))
        count++;

    *set = (knob_set){calloc((size_t)count + 1, sizeof(knob)), 0};
    for (int i = 0; set->items && i < count; i++) {
        knob *k = &set->items[set->count];
        k->parameter = mote_effect_parameter(effect, i);
        if (!has_knob(k->parameter))
            continue;

        k->handle = i;
        mote_sim_get_doubles(sim, i, k->values, k->parameter->count, NULL);
        memcpy(k->written, k->values, sizeof k->written);
        fit_span(k);
        set->count++;
    }
    return set->items != NULL;
}

void release_knobs(knob_set *set) {
    free(set->items);
    *set = (knob_set){0};
}

static const knob *find_twin(const knob_set *set, const knob *k) {
    for (int i = 0; i < set->count; i++)
        if (strcmp(set->items[i].parameter->name, k->parameter->name) == 0 &&
            set->items[i].parameter->count == k->parameter->count)
            return &set->items[i];
    return NULL;
}

static bool are_equal(const double *a, const double *b) {
    for (int i = 0; i < MAX_COMPONENTS; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

void keep_turned_values(knob_set *set, const knob_set *earlier) {
    for (knob *k = set->items; k < set->items + set->count; k++) {
        const knob *twin = find_twin(earlier, k);
        k->is_folded = twin && twin->is_folded;
        if (twin && are_equal(twin->written, k->written))
            memcpy(k->values, twin->values, sizeof k->values);
        fit_span(k);
    }
}

void keep_written_values(knob_set *set, const knob_set *plain) {
    for (knob *k = set->items; k < set->items + set->count; k++) {
        const knob *twin = find_twin(plain, k);
        knob own = *k;
        *k = twin ? *twin : own;
        k->parameter = own.parameter;
        k->handle = own.handle;
    }
}

void apply_knobs(const knob_set *set, mote_sim *sim) {
    for (const knob *k = set->items; k < set->items + set->count; k++)
        mote_sim_set_doubles(sim, k->handle, k->values, k->parameter->count, NULL);
}

void turn_knob(knob *k, int component, double value) {
    double step = is_whole(k) ? 1 : pow(10, floor(log10((k->high - k->low) / STEPS_IN_SPAN)));
    double rounded = round(value / step) * step + 0.0;
    double held = fmin(fmax(rounded, lowest(k)), highest(k));
    k->values[component] = is_whole(k) ? held : (float)held;
}

bool is_turned(const knob *k) {
    return !are_equal(k->values, k->written);
}

int owner_length(const knob *k) {
    const char *dot = strrchr(k->parameter->name, '.');
    return dot ? (int)(dot - k->parameter->name) : 0;
}

static void append(char *text, const char *more) {
    snprintf(text + strlen(text), SETTING_SIZE - strlen(text), "%s", more);
}

// With the fewest digits, from six, that read back as the same float.
static void append_value(char *text, const knob *k, double value) {
    char number[48];
    snprintf(number, sizeof number, "%.0f", value);
    for (int digits = 6; !is_whole(k) && digits <= 9; digits++) {
        snprintf(number, sizeof number, "%.*g", digits, value);
        if (strtof(number, NULL) == value)
            break;
    }
    append(text, !is_switch(k) ? number : value != 0 ? "true" : "false");
}

// A bare number would make a float of an integer whose type comes from its value.
void format_setting(const knob *k, char text[SETTING_SIZE]) {
    const mote_live_parameter *parameter = k->parameter;
    bool is_typed = is_whole(k) && !is_switch(k);
    snprintf(text, SETTING_SIZE, is_typed ? "%s={type: %s, value: " : "%s=", parameter->name,
             parameter->type);

    for (int i = 0; i < parameter->count; i++) {
        append(text, i > 0 ? ", " : parameter->count > 1 ? "[" : "");
        append_value(text, k, k->values[i]);
    }
    append(text, parameter->count > 1 ? "]" : "");
    append(text, is_typed ? "}" : "");
}
