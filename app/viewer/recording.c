// Records how the parameters change while the scene plays, and saves that as CSV keys.
#include "recording.h"

#include "viewer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// A reload may renumber the parameters, so they go by name. `likely` is tried first. Returns -1 if
// memory runs out.
static int find_parameter(recording *take, const mote_live_parameter *wanted, int likely) {
    for (int i = 0; i < take->parameter_count; i++) {
        int index = (likely + i) % take->parameter_count;
        const recorded_parameter *known = &take->parameters[index];
        if (known->count == wanted->count && strcmp(known->name, wanted->name) == 0)
            return index;
    }

    recorded_parameter *all = realloc(take->parameters, (take->parameter_count + 1) * sizeof *all);
    char *name = all ? SDL_strdup(wanted->name) : NULL;
    take->parameters = all ? all : take->parameters;
    if (!name)
        return -1;

    all[take->parameter_count] = (recorded_parameter){name, .count = wanted->count};
    return take->parameter_count++;
}

static void replay(recording *take, const recorded_change *change) {
    recorded_parameter *changed = &take->parameters[change->parameter];
    memcpy(changed->latest, change->values, sizeof changed->latest);
    changed->changes++;
}

static bool differs(const recorded_parameter *known, const float *values) {
    for (int k = 0; k < known->count; k++)
        if (known->latest[k] != values[k])
            return true;
    return known->changes == 0;
}

static bool add_change(recording *take, recorded_change change) {
    if (take->change_count == take->change_capacity) {
        int capacity = 2 * take->change_capacity + 256;
        recorded_change *all = realloc(take->changes, capacity * sizeof *all);
        if (!all)
            return false;
        take->changes = all;
        take->change_capacity = capacity;
    }
    take->changes[take->change_count++] = change;
    replay(take, &change);
    return true;
}

static void forget_from(recording *take, double time) {
    while (take->change_count > 0 && take->changes[take->change_count - 1].time >= time)
        take->change_count--;
    for (int i = 0; i < take->parameter_count; i++)
        take->parameters[i].changes = 0;
    for (int i = 0; i < take->change_count; i++)
        replay(take, &take->changes[i]);
}

int start_recording(const recording *take) {
    if (take->path && strchr(take->path, '\''))
        return misuse("--record takes a name with no ' in it");

    FILE *file = take->path ? fopen(take->path, "wx") : NULL;
    if (take->path && !file)
        return fail("cannot record to \"%s\": %s", take->path, strerror(errno));
    if (file) {
        fclose(file);
        remove(take->path);
    }
    return EXIT_OK;
}

void record_step(recording *take, const mote_effect *effect, const mote_sim *sim) {
    double time = mote_sim_time(sim);
    if (!take->path)
        return;
    if (time <= take->end)
        forget_from(take, time);
    take->end = time;

    const mote_live_parameter *each;
    for (int i = 0, index = -1; (each = mote_effect_parameter(effect, i)); i++) {
        recorded_change change = {.time = time};
        if (each->scalar_type != MOTE_SCALAR_FLOAT || !is_number_or_vector(each) ||
            !mote_sim_get(sim, each->name, change.values, each->count, NULL))
            continue;

        change.parameter = index = find_parameter(take, each, index + 1);
        take->is_short_of_memory |=
            index < 0 ||
            (differs(&take->parameters[index], change.values) && !add_change(take, change));
    }
}

// With nothing that CSV or YAML would need quotes for.
static void name_column(const recorded_parameter *known, int component, char name[SETTING_SIZE]) {
    snprintf(name, SETTING_SIZE, known->count > 1 ? "%s.%c" : "%s", known->name, "xyzw"[component]);
    for (char *at = name; (at = strpbrk(at, ",;:#'\"[]{}\t\n"));)
        *at = '_';
}

// Only the parameters that changed have columns.
static int column_count(const recorded_parameter *known) {
    return known->changes > 1 ? known->count : 0;
}

static void write_header(const recording *take, FILE *file) {
    fprintf(file, "time");
    for (int i = 0; i < take->parameter_count; i++)
        for (int k = 0; k < column_count(&take->parameters[i]); k++) {
            char name[SETTING_SIZE];
            name_column(&take->parameters[i], k, name);
            fprintf(file, ",%s", name);
        }
}

// Until a parameter's first change, its column has that change's values.
static void write_rows(recording *take, FILE *file) {
    for (int i = take->change_count; i-- > 0;)
        memcpy(take->parameters[take->changes[i].parameter].latest, take->changes[i].values,
               sizeof take->changes[i].values);

    for (int i = 0; i < take->change_count; i++) {
        const recorded_change *change = &take->changes[i];
        memcpy(take->parameters[change->parameter].latest, change->values, sizeof change->values);
        if (i + 1 < take->change_count && change[1].time == change->time)
            continue;

        fprintf(file, "\n%.9g", change->time);
        for (int n = 0; n < take->parameter_count; n++)
            for (int k = 0; k < column_count(&take->parameters[n]); k++)
                fprintf(file, ",%.9g", take->parameters[n].latest[k]);
    }
    fprintf(file, "\n");
}

static void print_setting(const recording *take, const recorded_parameter *known, int *count) {
    char setting[OS_PATH_SIZE + 6 * SETTING_SIZE];
    snprintf(setting, sizeof setting, "%s={keys: '%s', ease: step, column: %s", known->name,
             take->path, known->count > 1 ? "[" : "");
    for (int k = 0; k < known->count; k++) {
        char name[SETTING_SIZE];
        name_column(known, k, name);
        SDL_strlcat(setting, name, sizeof setting);
        SDL_strlcat(setting, k + 1 < known->count ? ", " : k > 0 ? "]}" : "}", sizeof setting);
    }
    print_flag("--set", setting, count);
}

static int save(recording *take) {
    int changed = 0;
    for (int i = 0; i < take->parameter_count; i++)
        changed += column_count(&take->parameters[i]);
    if (changed == 0) {
        print_cli_warning("no parameter changed while the scene played, so there is no \"%s\"",
                          take->path);
        return EXIT_OK;
    }

    FILE *file = fopen(take->path, "wx");
    if (file) {
        write_header(take, file);
        write_rows(take, file);
    }
    if (!file || (ferror(file) | fclose(file)))
        return fail("cannot write \"%s\": %s", take->path, strerror(errno));

    int count = 0;
    for (int i = 0; i < take->parameter_count; i++)
        if (column_count(&take->parameters[i]) > 0)
            print_setting(take, &take->parameters[i], &count);
    printf("\n");
    return take->is_short_of_memory ? fail("memory ran out, so the recording has gaps") : EXIT_OK;
}

int finish_recording(recording *take) {
    int status = take->path && take->parameter_count > 0 ? save(take) : EXIT_OK;
    for (int i = 0; i < take->parameter_count; i++)
        SDL_free(take->parameters[i].name);
    free(take->parameters);
    free(take->changes);
    return status;
}
