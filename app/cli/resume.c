// `mote run --resume`: restores a snapshot, and chooses between its constants and the scene's.
#include "resume.h"

#include "mote/live.h"
#include "mote/snapshot.h"

#include <stdlib.h>

// Whether --set names this parameter, or the operator or list that holds it.
static bool is_set(const char *name, const text_list *settings) {
    for (int i = 0; i < settings->count; i++) {
        const char *path = settings->items[i];
        size_t length = strcspn(path, "=");
        if (strncmp(name, path, length) == 0 && (name[length] == 0 || name[length] == '.'))
            return true;
    }
    return false;
}

static size_t count_components(const mote_effect *effect) {
    size_t count = 0;
    for (int i = 0; mote_effect_parameter(effect, i); i++)
        count += (size_t)mote_effect_parameter(effect, i)->count;
    return count;
}

static void get_constants(const session *s, double *values) {
    const mote_live_parameter *each;
    for (int i = 0; (each = mote_effect_parameter(s->effect, i)); i++, values += each->count)
        mote_sim_get_doubles(s->sim, i, values, each->count, NULL);
}

static int merge_constants(const session *s, const text_list *settings, const double *from_scene,
                           const double *saved) {
    const mote_live_parameter *each;
    for (int i = 0, at = 0; (each = mote_effect_parameter(s->effect, i)); i++, at += each->count) {
        mote_error error;
        if (memcmp(from_scene + at, saved + at, (size_t)each->count * sizeof *saved) == 0)
            continue;

        if (!is_set(each->name, settings))
            print_cli_warning(
                "%s keeps the snapshot's value, and not the scene's; to change it, give "
                "--set %s=VALUE",
                each->name, each->name);
        else if (!mote_sim_set_doubles(s->sim, i, from_scene + at, each->count, &error))
            return report(&error);
    }
    return EXIT_OK;
}

int resume(const session *s, const char *path, const text_list *settings) {
    size_t count = count_components(s->effect);
    double *constants = calloc(2 * count + 1, sizeof *constants);
    if (!constants)
        return fail("out of memory");

    mote_error error;
    get_constants(s, constants);
    int status = mote_sim_restore_file(s->sim, path, &error) ? EXIT_OK : report(&error);
    if (status == EXIT_OK) {
        get_constants(s, constants + count);
        status = merge_constants(s, settings, constants, constants + count);
    }
    free(constants);
    return status;
}
