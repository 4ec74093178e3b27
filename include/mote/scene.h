// Loads an effect from a YAML scene file. Part of libmote_io.
#ifndef MOTE_SCENE_H
#define MOTE_SCENE_H

#include "mote/sim.h"

typedef struct mote_scene_desc {
    size_t size;

    // If not NULL, the scene's YAML, used instead of reading the file. The path is still used in
    // error messages, and to find the files that the scene names.
    const char *text;

    // Overrides, as `--set` takes them: "system.operator.parameter=value", with any value that the
    // scene could hold. Paths such as "system.capacity", "camera.fov" and "seed" work too, as do
    // the names in the scene's `parameters`.
    const char *const *settings;
    int setting_count;

    // Compile the kernels to machine code with the system's C compiler, and cache the result in the
    // user's cache folder. Results are bit-identical to the interpreter's.
    bool native;

    // A scene reads only files inside its own folder. If this is not NULL, it may also read inside
    // this one. A file that `settings` names may be anywhere.
    const char *folder;

    // If not NULL, a scene built with mote/draft.h, used instead of reading the file. The path is
    // still used to find the files that the scene names.
    const struct mote_draft *draft;

    // Use only the calling thread, and nothing of the context but its callbacks, which must then be
    // thread-safe. Other threads may go on using the context, and load in this way too.
    bool in_background;

    // Keep track of how kernels move particles, for MOTE_PASS_MOTION. A scene with `motion_blur`
    // always does. It changes no result.
    bool tracks_motion;
} mote_scene_desc;

MOTE_API void mote_scene_desc_init(mote_scene_desc *desc, size_t size);

static inline mote_scene_desc mote_scene_defaults(void) {
    mote_scene_desc desc;
    mote_scene_desc_init(&desc, sizeof desc);
    return desc;
}

// Reads, checks and compiles a scene. A NULL `desc` gives the defaults. Free the result with
// mote_effect_destroy.
MOTE_API mote_effect *mote_effect_load(mote_context *context, const char *path,
                                       const mote_scene_desc *desc, mote_error *error);

#endif
