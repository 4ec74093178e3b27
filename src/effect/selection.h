// The systems that a descriptor picks to draw or export.
#pragma once

#include "effect/effect.h"

// Returns a flag for each system of the effect: set for `name` and for each of `names`, or for all
// systems if there is no name.
static inline const bool *select_systems(arena *memory, const mote_effect *effect, const char *name,
                                         const char *const *names, int count, mote_error *error) {
    if (count < 0 || (count > 0 && !names)) {
        (void)FAIL(error, MOTE_ERROR_ARGUMENT, "`systems` is not a list of %d names", count);
        return NULL;
    }

    bool *is_selected = NEW_ARRAY(memory, bool, effect->info.system_count + 1);
    if (!is_selected) {
        (void)FAIL_MEMORY(error);
        return NULL;
    }

    for (int i = 0; i < effect->info.system_count; i++)
        is_selected[i] = !name && count == 0;
    for (int i = 0; i < count + (name != NULL); i++) {
        int system = mote_effect_find_system(effect, i < count ? names[i] : name, error);
        if (system < 0)
            return NULL;
        is_selected[system] = true;
    }
    return is_selected;
}
