// Reads controls from a sim, edits them, and formats them as `--set` flags.
#include "controls.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// A declared range up to this wide becomes the slider's range; a wider one is only a safeguard.
#define WIDEST_RANGE 360
#define RANGE_AT_ZERO 5
#define STEPS_IN_RANGE 200

bool is_number_or_vector(const mote_live_parameter *parameter) {
    return parameter->count <= MAX_COMPONENTS && !strchr(parameter->type, '[') &&
           !strstr(parameter->type, "mat");
}

static bool has_control(const mote_live_parameter *parameter) {
    return parameter->is_used && is_number_or_vector(parameter) &&
           strcmp(parameter->name, MOUSE_NAME) != 0 &&
           strcmp(parameter->name, MOUSE_DOWN_NAME) != 0;
}

bool is_toggle(const control *c) {
    return c->parameter->scalar_type == MOTE_SCALAR_BOOL;
}

bool is_integer(const control *c) {
    return c->parameter->scalar_type != MOTE_SCALAR_FLOAT;
}

static double lowest(const control *c) {
    static const double of_type[] = {[MOTE_SCALAR_FLOAT] = -FLT_MAX,
                                     [MOTE_SCALAR_INT] = INT32_MIN,
                                     [MOTE_SCALAR_UINT] = 0,
                                     [MOTE_SCALAR_BOOL] = 0};
    return fmax(c->parameter->min, of_type[c->parameter->scalar_type]);
}

static double highest(const control *c) {
    static const double of_type[] = {[MOTE_SCALAR_FLOAT] = FLT_MAX,
                                     [MOTE_SCALAR_INT] = INT32_MAX,
                                     [MOTE_SCALAR_UINT] = UINT32_MAX,
                                     [MOTE_SCALAR_BOOL] = 1};
    return fmin(c->parameter->max, of_type[c->parameter->scalar_type]);
}

// The first of 1, 2, 5, 10, 20 and so on, or of their tenths, that reaches `value`.
static double round_up(double value) {
    double unit = pow(10, floor(log10(value)));
    float leading = (float)(value / unit); // 0.1f is a little above 0.1
    return unit * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

void fit_range(control *c) {
    const mote_live_parameter *parameter = c->parameter;
    double largest = 0;
    for (int i = 0; i < parameter->count; i++)
        largest = fmax(largest, fmax(fabs(c->values[i]), fabs(c->defaults[i])));

    double reach = largest > 1e-30 ? round_up(2 * fmin(largest, 1e30)) : RANGE_AT_ZERO;
    double range = parameter->max - parameter->min;
    if (range <= WIDEST_RANGE && (largest == 0 || largest > range / 100))
        reach = WIDEST_RANGE + largest;
    if (is_integer(c))
        reach = fmax(reach, 10);

    c->low = fmax(-reach, lowest(c));
    c->high = fmin(reach, highest(c));
    if (is_toggle(c) || strcmp(parameter->type, "color") == 0) {
        c->low = 0;
        c->high = largest > 1 ? reach : 1;
    }
}

bool read_controls(control_set *set, const mote_effect *effect, const mote_sim *sim) {
    int count = 0;
    while (mote_effect_parameter(effect, count))
        count++;

    *set = (control_set){calloc((size_t)count + 1, sizeof(control)), 0};
    for (int i = 0; set->items && i < count; i++) {
        control *c = &set->items[set->count];
        c->parameter = mote_effect_parameter(effect, i);
        if (!has_control(c->parameter))
            continue;

        c->handle = i;
        mote_sim_get_doubles(sim, i, c->values, c->parameter->count, NULL);
        memcpy(c->defaults, c->values, sizeof c->defaults);
        fit_range(c);
        set->count++;
    }
    return set->items != NULL;
}

void release_controls(control_set *set) {
    free(set->items);
    *set = (control_set){0};
}

static const control *find_match(const control_set *set, const control *c) {
    for (int i = 0; i < set->count; i++)
        if (strcmp(set->items[i].parameter->name, c->parameter->name) == 0 &&
            set->items[i].parameter->count == c->parameter->count)
            return &set->items[i];
    return NULL;
}

static bool are_equal(const double *a, const double *b) {
    for (int i = 0; i < MAX_COMPONENTS; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

void keep_modified_values(control_set *set, const control_set *earlier) {
    for (control *c = set->items; c < set->items + set->count; c++) {
        const control *match = find_match(earlier, c);
        c->is_folded = match && match->is_folded;
        if (match && are_equal(match->defaults, c->defaults))
            memcpy(c->values, match->values, sizeof c->values);
        fit_range(c);
    }
}

void keep_default_values(control_set *set, const control_set *plain) {
    for (control *c = set->items; c < set->items + set->count; c++) {
        const control *match = find_match(plain, c);
        control reloaded = *c;
        *c = match ? *match : reloaded;
        c->parameter = reloaded.parameter;
        c->handle = reloaded.handle;
    }
}

void apply_controls(const control_set *set, mote_sim *sim) {
    for (const control *c = set->items; c < set->items + set->count; c++)
        mote_sim_set_doubles(sim, c->handle, c->values, c->parameter->count, NULL);
}

void clamp_control_value(control *c, int component, double value) {
    double clamped = fmin(fmax(is_integer(c) ? round(value) : value, lowest(c)), highest(c));
    c->values[component] = is_integer(c) ? clamped : (float)clamped;
}

void set_control_value(control *c, int component, double value) {
    double step = is_integer(c) ? 1 : pow(10, floor(log10((c->high - c->low) / STEPS_IN_RANGE)));
    clamp_control_value(c, component, round(value / step) * step + 0.0);
}

bool is_modified(const control *c) {
    return !are_equal(c->values, c->defaults);
}

int owner_length(const control *c) {
    const char *dot = strrchr(c->parameter->name, '.');
    return dot ? (int)(dot - c->parameter->name) : 0;
}

static void append(char *text, const char *more) {
    snprintf(text + strlen(text), SETTING_SIZE - strlen(text), "%s", more);
}

void append_float(char text[SETTING_SIZE], double value) {
    char number[48];
    for (int digits = 6; digits <= 9; digits++) {
        snprintf(number, sizeof number, "%.*g", digits, value);
        if (strtof(number, NULL) == value)
            break;
    }
    append(text, number);
}

static void append_value(char *text, const control *c, double value) {
    if (!is_integer(c)) {
        append_float(text, value);
        return;
    }

    char number[48];
    snprintf(number, sizeof number, "%.0f", value);
    append(text, !is_toggle(c) ? number : value != 0 ? "true" : "false");
}

// A bare number would make a float of an integer whose type comes from its value.
void format_setting(const control *c, char text[SETTING_SIZE]) {
    const mote_live_parameter *parameter = c->parameter;
    bool is_typed = is_integer(c) && !is_toggle(c);
    snprintf(text, SETTING_SIZE, is_typed ? "%s={type: %s, value: " : "%s=", parameter->name,
             parameter->type);

    for (int i = 0; i < parameter->count; i++) {
        append(text, i > 0 ? ", " : parameter->count > 1 ? "[" : "");
        append_value(text, c, c->values[i]);
    }
    append(text, parameter->count > 1 ? "]" : "");
    append(text, is_typed ? "}" : "");
}
